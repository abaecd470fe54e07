import { join } from 'node:path';
import type { SessionContext } from '../../archive/context.ts';
import { openSession } from '../../archive/open.ts';
import { sessionOutput } from '../../emit/pages/session.ts';
import type { Page } from '../../emit/pages/types.ts';
import { fileOf, routes } from '../../model/routes.ts';
import { sessionFiles, storedNames } from '../../store/layout.ts';
import { copyFile } from '../../util/files.ts';
import type { Written } from './units.ts';
import { writeOutput, type Destination } from './write-output.ts';

/** Copies a session's images to where its pages and its Markdown look for them. */
function copyImages(store: string, id: string, place: (name: string) => string): string[] {
  const { images } = sessionFiles(store, id);
  // The store comes through git, so a file there may be anything.
  const names = storedNames(images).filter((name) => /\.(?:png|jpg|gif|webp)$/.test(name));
  for (const name of names) copyFile(join(images, name), place(name));
  return names;
}

/** With `defers`, the pages of its threads are given back, to be rendered from their MDX later. */
export async function writeSession(
  destination: Destination,
  context: SessionContext,
  defers: boolean,
): Promise<{ written: Written; later: Page[] }> {
  const { store, config } = destination.workspace;
  const { id } = context.session;
  const output = sessionOutput(openSession(store, context), config.search);
  const later = output.pages.filter(({ kind }) => defers && kind === 'thread');
  const written = await writeOutput(destination, output, new Set(later));
  const fileOfImage = (name: string) => fileOf(routes.sessionFile(id, name));
  const images = copyImages(store, id, (name) => join(destination.site, fileOfImage(name)));
  return { written: { ...written, files: [...written.files, ...images.map(fileOfImage)] }, later };
}

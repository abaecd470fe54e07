import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionContext } from '../../archive/context.ts';
import { openSession } from '../../archive/open.ts';
import { sessionOutput } from '../../emit/pages/session.ts';
import type { Page } from '../../emit/pages/types.ts';
import { fileOf, routes } from '../../model/routes.ts';
import { sessionFiles, storedNames } from '../../store/layout.ts';
import { writeSiteFile } from './site-writer.ts';
import type { Written } from './units.ts';
import { writeOutput, type Destination } from './write-output.ts';

/** Copies a session's images to where its pages and its Markdown look for them. */
function writeImages({ workspace, site }: Destination, id: string): string[] {
  const { images } = sessionFiles(workspace.store, id);
  // The store comes through git, so a file there may be anything.
  const names = storedNames(images).filter((name) => /\.(?:png|jpg|gif|webp)$/.test(name));
  return names.map((name) =>
    writeSiteFile(site, fileOf(routes.sessionFile(id, name)), readFileSync(join(images, name))),
  );
}

export interface WrittenSession {
  written: Written;
  /** Pages whose MDX is written, and which have yet to be rendered. */
  deferred: Page[];
}

export async function writeSession(
  destination: Destination,
  context: SessionContext,
  defersThreads: boolean,
): Promise<WrittenSession> {
  const { workspace, settings } = destination;
  const output = sessionOutput(openSession(workspace.store, context), settings);
  const deferred = output.pages.filter(({ kind }) => defersThreads && kind === 'thread');
  const written = await writeOutput(destination, output, deferred);
  written.files.push(...writeImages(destination, context.session.id));
  return { written, deferred };
}

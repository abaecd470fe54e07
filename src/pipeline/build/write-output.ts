import { join, relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { withDownloads } from '../../emit/lineage/downloads.ts';
import type { Output, Page, SiteSettings } from '../../emit/pages/types.ts';
import { fileOf } from '../../model/routes.ts';
import { recordFiles } from '../../search/pagefind/shards.ts';
import { devInputFile, NOTES_FOLDER } from '../../site/locals.ts';
import { readText, writeFile } from '../../util/files.ts';
import { hash } from '../../util/ids.ts';
import type { Workspace } from '../workspace.ts';
import { renderPage } from './render.ts';
import { writeSiteFile, type SiteTarget } from './site-writer.ts';
import { searchFolder, type Written } from './units.ts';

/** Where one build writes, and with what. */
export interface Destination {
  workspace: Workspace;
  settings: SiteSettings;
  site: SiteTarget;
  /** Astro's working folder. */
  work: string;
  /** Renders the pages. Without one, their inputs are saved in `work` for the development server. */
  bundle: string | undefined;
}

/** Copies the output's `.mdx` notes to where the content collection finds them, and says if it has any. */
export function writeMdxNotes(work: string, { pages }: Output): boolean {
  const notes = pages.flatMap((page) =>
    page.kind === 'note' && 'mdx' in page.body ? { route: page.route, ...page.body } : [],
  );
  // The comment keeps a `---` at the top of the note from being read as frontmatter.
  for (const { route, mdx } of notes)
    writeFile(join(work, NOTES_FOLDER, `${hash(route)}.mdx`), `{/* A copy. */}\n\n${mdx}`);
  return notes.length > 0;
}

/** Returns the paths of the files. Each page's MDX must be in `content/` already. */
export async function writePages(destination: Destination, pages: Page[]): Promise<string[]> {
  const { workspace, settings, site, work, bundle } = destination;
  const files: string[] = [];
  for (const page of pages) {
    // It is read only now, so that pages waiting to be rendered hold no text in memory.
    const mdx = 'mdx' in page ? readText(join(workspace.content, page.mdx)) : '';
    const input = { page, settings, mdx };
    if (bundle === undefined)
      writeFile(join(work, devInputFile(page.route)), JSON.stringify(input));
    else files.push(writeSiteFile(site, fileOf(page.route), await renderPage(input, bundle)));
    // The event loop has to turn for the parser's memory to be freed and Pagefind to get its input.
    await setImmediate();
  }
  return files;
}

/** Writes all of an output but its `deferred` pages, which the caller gives to `writePages`. */
export async function writeOutput(
  destination: Destination,
  output: Output,
  deferred: Page[] = [],
): Promise<Written> {
  const { workspace, settings, site } = destination;
  const { pages, files = [], content = [], search = [] } = await withDownloads(output, settings);
  const local: string[] = [];
  const writeLocal = (path: string, text: string) => {
    writeFile(path, text);
    local.push(relative(workspace.root, path));
  };
  for (const [path, text] of content) writeLocal(join(workspace.content, path), text);
  for (const { name, text } of recordFiles(search))
    writeLocal(join(searchFolder(workspace), name), text);
  const names = [...files].map(([route, text]) => writeSiteFile(site, fileOf(route), text));
  const immediate = pages.filter((page) => !deferred.includes(page));
  const rendered = await writePages(destination, immediate);
  return { routes: pages.map(({ route }) => route), files: [...rendered, ...names], local };
}

export async function writeOutputs(
  destination: Destination,
  outputs: Output[],
): Promise<Written[]> {
  const written: Written[] = [];
  for (const output of outputs) written.push(await writeOutput(destination, output));
  return written;
}

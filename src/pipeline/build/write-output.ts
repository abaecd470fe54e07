import { join, relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { withDownloads } from '../../emit/lineage/downloads.ts';
import type { Output, Page, SiteSettings } from '../../emit/pages/types.ts';
import { fileOf } from '../../model/routes.ts';
import { recordsFile } from '../../search/pagefind/indexer.ts';
import { NOTES_FOLDER, type Renderer } from '../../site/manifest.ts';
import { chunks } from '../../util/collections.ts';
import { writeFile } from '../../util/files.ts';
import { hash } from '../../util/ids.ts';
import type { Workspace } from '../workspace.ts';
import { searchFolder, type Written } from './units.ts';

/** About a megabyte, so that even one session's records spread over the index's shards. */
const RECORDS_A_FILE = 32;

/** Where one build writes, and with what. */
export interface Destination {
  workspace: Workspace;
  settings: SiteSettings;
  /** The site that is being put together. */
  site: string;
  /** Astro's working folder. */
  work: string;
  /** The bundled site. Without one, pages are left in `work` for the development server. */
  renderer: string | undefined;
}

/** Copies the output's `.mdx` notes to where the content collection finds them, and says if it has any. */
export function writeMdxNotes(work: string, { pages }: Output): boolean {
  const notes = pages.flatMap((page) =>
    page.kind === 'note' && 'mdx' in page.body ? { route: page.route, ...page.body } : [],
  );
  // After a comment, a rule at the top is not taken for frontmatter.
  for (const { route, mdx } of notes)
    writeFile(join(work, NOTES_FOLDER, `${hash(route)}.mdx`), `{/* A copy. */}\n\n${mdx}`);
  return notes.length > 0;
}

async function writePage(
  { workspace, settings, site, work, renderer }: Destination,
  page: Page,
): Promise<void> {
  const file = fileOf(page.route);
  if (renderer === undefined) {
    writeFile(join(work, 'pages', `${hash(file)}.json`), JSON.stringify(page));
    return;
  }
  const { render } = (await import(
    pathToFileURL(join(renderer, 'server', 'entry.mjs')).href
  )) as Renderer;
  writeFile(join(site, file), await render(page, { settings, content: workspace.content }));
}

export async function writePages(destination: Destination, pages: Page[]): Promise<void> {
  for (const page of pages) {
    await writePage(destination, page);
    // Only between turns of the event loop is the parser's memory freed, and Pagefind fed.
    await setImmediate();
  }
}

/** The pages in `later` count as written, and are left for the caller to give to `writePages`. */
export async function writeOutput(
  destination: Destination,
  bare: Output,
  later = new Set<Page>(),
): Promise<Written> {
  const { workspace, site } = destination;
  const {
    pages,
    files = new Map<string, string>(),
    content = [],
    search = [],
  } = await withDownloads(bare, destination.settings);
  const local: string[] = [];
  const writeLocal = (path: string, text: string) => {
    writeFile(path, text);
    local.push(relative(workspace.root, path));
  };
  for (const [path, text] of content) writeLocal(join(workspace.content, path), text);
  for (const records of chunks(search, RECORDS_A_FILE)) {
    const { name, text } = recordsFile(records);
    writeLocal(join(searchFolder(workspace), name), text);
  }
  for (const [route, text] of files) writeFile(join(site, fileOf(route)), text);
  await writePages(
    destination,
    pages.filter((page) => !later.has(page)),
  );
  const routes = pages.map(({ route }) => route);
  return { routes, files: [...routes, ...files.keys()].map(fileOf), local };
}

export async function writeOutputs(
  destination: Destination,
  outputs: Output[],
): Promise<Written[]> {
  const written: Written[] = [];
  for (const output of outputs) written.push(await writeOutput(destination, output));
  return written;
}

// Deletes everything that was made from text which has left the store.
import { join } from 'node:path';
import { entriesOf, filesBelow, remove } from '../../util/files.ts';
import {
  baseOfSite,
  emptySite,
  lockCheckOf,
  originOfSite,
  restoreSite,
} from '../build/output-folder.ts';
import { SCANNED } from '../ingest/store-state.ts';
import { DevFolder } from '../serve/dev-folder.ts';
import { generatedFolders, outputPath, type Workspace } from '../workspace.ts';

export interface BuiltSite {
  out: string;
  base: string;
  site: string | undefined;
  /** A locked site is locked again, whatever the config says. */
  lock: true | undefined;
}

function sitesBelow(folder: string, content: string): string[] {
  if (baseOfSite(folder) !== undefined) return [folder];
  const folders = entriesOf(folder).filter(
    (entry) => entry.isDirectory() && !['node_modules', '.git'].includes(entry.name),
  );
  return folders.flatMap(({ name }) =>
    join(folder, name) === content ? [] : sitesBelow(join(folder, name), content),
  );
}

/** Deletes the caches, generated content and sites. Returns the sites to build again. */
export function purge(workspace: Workspace): BuiltSite[] {
  const { root, scratch, cache, content, locks } = workspace;
  const dev = new DevFolder(workspace);
  dev.purge();
  for (const entry of entriesOf(scratch)) {
    if (entry.isDirectory() && ![locks, cache, dev.path].includes(join(scratch, entry.name)))
      remove(join(scratch, entry.name));
  }
  // The list of checked sessions holds no text, and takes long to make again.
  for (const { name } of entriesOf(cache)) if (name !== SCANNED) remove(join(cache, name));
  for (const folder of generatedFolders(workspace)) {
    const files = filesBelow(folder);
    if (!files.includes('.gitignore')) continue;
    for (const file of files) if (file !== '.gitignore') remove(join(folder, file));
  }
  const sites = [outputPath(workspace), ...sitesBelow(root, content)].map(restoreSite);
  return [...new Set(sites)].flatMap((out) => {
    const [base, site] = [baseOfSite(out), originOfSite(out)];
    if (base === undefined) return [];
    // What an interrupted build left beside its site is not built again.
    if (/[\\/]\.[^\\/]+\.(?:next|previous)$/.test(out)) remove(out);
    else emptySite(out);
    return baseOfSite(out) === undefined
      ? []
      : { out, base, site, lock: lockCheckOf(out) === undefined ? undefined : true };
  });
}

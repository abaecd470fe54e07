import { join } from 'node:path';
import { entriesOf, filesBelow, remove } from '../../util/files.ts';
import { baseOfSite, emptySite, originOfSite, restoreSite } from '../build/output-folder.ts';
import { generatedFolders } from '../own-folders.ts';
import { outputPath, type Workspace } from '../workspace.ts';

export interface BuiltSite {
  out: string;
  base: string;
  site: string | undefined;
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

/** Deletes all that was made from the store: caches, generated content and sites. Names the sites. */
export function purge(workspace: Workspace): BuiltSite[] {
  const { root, scratch, content, locks } = workspace;
  for (const entry of entriesOf(scratch)) {
    if (entry.isDirectory() && join(scratch, entry.name) !== locks)
      remove(join(scratch, entry.name));
  }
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
    return baseOfSite(out) === undefined ? [] : { out, base, site };
  });
}

// What the store has that the team does not have yet.
import { storedIds } from '../../store/layout.ts';
import { DRAFT_SUFFIX } from '../../util/files.ts';
import type { Workspace } from '../workspace.ts';
import { Repository, STORE_PATH } from './repository.ts';

export interface Unpushed {
  /** The sessions with a file that differs from the pushed one. Outside git, that is all of them. */
  ids: string[];
  /** The last pushed commit. */
  base: string | undefined;
}

export function sessionOfPath(path: string): string {
  return path.slice(STORE_PATH.length + 1).split('/')[0] ?? '';
}

export function findUnpushed(
  { root, store }: Workspace,
  repository = Repository.around(root),
): Unpushed {
  const base = repository?.shared;
  if (!repository || base === undefined) return { ids: storedIds(store), base };
  // What others have pushed since the last pull is no change of ours.
  const shared = repository.ask('merge-base', 'HEAD', base) ?? base;
  const paths = repository.changedSince(shared);
  const changed = new Set(paths.filter((path) => !path.endsWith(DRAFT_SUFFIX)).map(sessionOfPath));
  return { ids: storedIds(store).filter((id) => changed.has(id)), base };
}

/** The pushed text of a session's records and outputs, by each file's path in its folder. */
export function pushedFiles(
  root: string,
  base: string | undefined,
  id: string,
): Map<string, string> {
  if (base === undefined) return new Map();
  const repository = new Repository(root);
  const folder = `${STORE_PATH}/${id}/`;
  const paths = repository.list('ls-tree', '-r', '--name-only', '-z', base, '--', folder);
  const textOf = (path: string) =>
    path.startsWith(`${folder}images/`) ? '' : String(repository.fileAt(base, path) ?? '');
  return new Map(paths.map((path) => [path.slice(folder.length), textOf(path)]));
}

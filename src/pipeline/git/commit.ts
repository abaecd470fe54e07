// Commits the store, and nothing else that is changed or staged.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { copyFile, DRAFT_SUFFIX, remove } from '../../util/files.ts';
import type { Workspace } from '../workspace.ts';
import { STORE_PATH, type Repository } from './repository.ts';

/** Makes the index agree with the last commit about the store. */
export function unstageStore(repository: Repository): void {
  repository.run(['reset', '--quiet', '--', STORE_PATH]);
}

/**
 * `isAsChecked` is asked once the files are staged, since the hook may store a session at any time.
 * The staging is done in an index of its own, which leaves the user's alone.
 */
export function commitStore(
  repository: Repository,
  { scratch, store }: Workspace,
  message: string,
  isAsChecked: () => boolean,
): 'committed' | 'unchanged' | 'overtaken' {
  if (!existsSync(store)) return 'unchanged';
  const index = join(scratch, 'sync', `index-${process.pid}`);
  const options = { env: { GIT_INDEX_FILE: index } };
  const usual = resolve(repository.root, repository.run(['rev-parse', '--git-path', 'index']));
  try {
    // The copy knows the files' times, so git need not read the whole store.
    if (existsSync(usual)) copyFile(usual, index);
    else mkdirSync(dirname(index), { recursive: true });
    const start = repository.commitOf('HEAD') ? ['--reset', 'HEAD'] : ['--empty'];
    repository.run(['read-tree', ...start], options);
    // A global ignore file could otherwise leave out a session's images or outputs.
    repository.run(['add', '--all', '--force', '--', STORE_PATH, `:!*${DRAFT_SUFFIX}`, ':!*.DS_Store'], options);
    if (!isAsChecked()) return 'overtaken';
    const hasChanges = repository.attempt(['diff', '--cached', '--quiet'], options).status !== 0;
    if (hasChanges) repository.run(['commit', '--quiet', '--message', message], options);
    unstageStore(repository);
    return hasChanges ? 'committed' : 'unchanged';
  } finally {
    remove(dirname(index));
  }
}

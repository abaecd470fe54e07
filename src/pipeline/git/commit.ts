// Commits the store, and nothing else that is changed or staged.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LOCAL_FILE } from '../../config/local.ts';
import { isStored } from '../../store/layout.ts';
import { distinct } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { copyFile, remove } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import type { Workspace } from '../workspace.ts';
import { STORE_PATH, type Repository } from './repository.ts';
import { sessionOfPath } from './unpushed.ts';

/** The store's own files. An editor's backup beside them has been through no rule and no review. */
const OWN_FILE = new RegExp(
  String.raw`^${STORE_PATH}/\w[^/]*/(?:(?:meta|main|withdrawn|agents/\w[^/]*)\.jsonl|(?:images|outputs)/[\w-]+\.\w+)$`,
);

/** Unstages the store and the file of one's own settings. */
export function unstageStore(repository: Repository): void {
  repository.run(['reset', '--quiet', '--', STORE_PATH, LOCAL_FILE]);
}

/** Deleting a folder withdraws nothing, and a teammate's session would be lost to all. */
function refuseDeletions(repository: Repository, store: string, paths: string[]): void {
  const { shared } = repository;
  const gone = distinct(paths.map(sessionOfPath)).filter(
    (id) =>
      !isStored(store, id) && shared && repository.fileAt(shared, `${STORE_PATH}/${id}/meta.jsonl`),
  );
  if (gone.length === 0) return;
  throw new StemmaError(
    `Nothing was committed. The store has lost ${plural(gone.length, 'session')} that the team has, such as ${gone[0] ?? ''}.`,
    {
      hint: `Run \`git restore ${STORE_PATH}/${gone[0] ?? ''}\`, and so for any other. To take a session out for everyone, use \`stemma remove ID\`.`,
    },
  );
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
  const index = join(scratch, 'sync', `index-${process.pid}`);
  const options = { env: { GIT_INDEX_FILE: index } };
  const usual = resolve(repository.root, repository.run(['rev-parse', '--git-path', 'index']));
  try {
    // The copy knows the files' times, so git need not read the whole store.
    if (existsSync(usual)) copyFile(usual, index);
    else mkdirSync(dirname(index), { recursive: true });
    const start = repository.commitOf('HEAD') ? ['--reset', 'HEAD'] : ['--empty'];
    repository.run(['read-tree', ...start], options);
    // Ignored files are listed too: a global rule could otherwise leave out a session's images.
    const changed = repository.run(
      ['ls-files', '--modified', '--others', '-z', '--', STORE_PATH],
      options,
    );
    const paths = changed.split('\0').filter((path) => OWN_FILE.test(path));
    if (paths.length === 0) return 'unchanged';
    refuseDeletions(repository, store, paths);
    const input = paths.map((path) => `${path}\0`).join('');
    repository.run(['update-index', '--add', '--remove', '-z', '--stdin'], { ...options, input });
    if (!isAsChecked()) return 'overtaken';
    repository.run(['commit', '--quiet', '--message', message], options);
    unstageStore(repository);
    return 'committed';
  } finally {
    remove(dirname(index));
  }
}

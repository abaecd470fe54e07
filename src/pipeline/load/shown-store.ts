// The store as it may be shown. Where today's rules or withdrawals would take something out of it,
// they are applied to a copy, so that reading never writes.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../../store/lock.ts';
import { findWithdrawals } from '../../store/tombstones.ts';
import { StemmaError } from '../../util/errors.ts';
import { copyFile, entriesOf, filesBelow, remove } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import {
  areSettled,
  passagesFolder,
  scannedDigests,
  shownDigests,
  StoreDigests,
} from '../ingest/store-state.ts';
import type { Run } from '../run.ts';
import { prepareScratch, refuseLinkedFolders, type Workspace } from '../workspace.ts';

type Digests = Map<string, string>;

export interface ShownStore {
  /** Its workspace names the store to read. */
  run: Run;
  digests: Digests;
}

/** Builds and readers hold different locks, so each has a copy of its own. */
type User = 'build' | 'reader';

/** It lies in the passages folder, so it is deleted whenever text leaves the store. */
function copyFolder(workspace: Workspace, user: User): string {
  return join(passagesFolder(workspace), `.${user}`);
}

function uncheckedIds(workspace: Workspace, digests: Digests): string[] {
  const { entries } = scannedDigests(workspace);
  return [...digests.keys()].filter((id) => entries.get(id) !== digests.get(id));
}

function copiedDigests(workspace: Workspace, user: User): Cache<string> {
  return new Cache(join(copyFolder(workspace, user), 'copied'), workspace.rules.key);
}

/** Brings a copy of the store up to today's rules, whatever they take. */
export async function showCopy(run: Run, user: User): Promise<ShownStore> {
  const { workspace: original } = run;
  const folder = copyFolder(original, user);
  const copy = { ...original, store: join(folder, 'transcripts'), cache: join(folder, 'cache') };
  const digests = new StoreDigests(original).byId;
  const unchecked = new Set(uncheckedIds(original, digests));
  const [copied, scanned] = [copiedDigests(original, user), scannedDigests(copy)];
  const present = new Set(entriesOf(copy.store).map(({ name }) => name));
  for (const id of present) if (!digests.has(id)) remove(join(copy.store, id));
  for (const [id, digest] of digests) {
    if (present.has(id) && copied.entries.get(id) === digest) continue;
    remove(join(copy.store, id));
    for (const file of filesBelow(join(original.store, id)))
      copyFile(join(original.store, id, file), join(copy.store, id, file));
    if (!unchecked.has(id)) scanned.entries.set(id, digest);
  }
  scanned.save();
  copied.save(digests);

  const { checkStore } = await import('../ingest/ingest.ts');
  const onCopy = { ...run, workspace: copy };
  try {
    return { run: onCopy, digests: (await checkStore(onCopy, 'rewrite')).digests };
  } catch (error) {
    if (error instanceof StemmaError)
      error.message = error.message.replace(copy.store, () => original.store);
    throw error;
  }
}

export function removeCopy(workspace: Workspace, user: User): void {
  remove(copyFolder(workspace, user));
}

/** Runs `work` on the store as it may be shown, and changes nothing in content/. */
export async function withShownStore<T>(
  run: Run,
  work: (shown: ShownStore) => T | Promise<T>,
): Promise<T> {
  const { workspace } = run;
  refuseLinkedFolders(workspace);
  prepareScratch(workspace);
  const locked = <R>(step: () => R | Promise<R>) => withLock(workspace.locks, '~copy', step);
  const digests = new StoreDigests(workspace).byId;
  const isChecked =
    uncheckedIds(workspace, digests).length === 0 &&
    areSettled(workspace, findWithdrawals(workspace.store));
  const isBehind = async () => {
    const { entries } = copiedDigests(workspace, 'reader');
    if ([...digests].every(([id, own]) => entries.get(id) === own)) return true;
    return (await import('../ingest/ingest.ts')).isStoreBehind(run);
  };
  if (!isChecked && (await isBehind()))
    return locked(async () => work(await showCopy(run, 'reader')));
  if (existsSync(copyFolder(workspace, 'reader')))
    await locked(() => removeCopy(workspace, 'reader'));
  return work({ run, digests: shownDigests(workspace, digests) });
}

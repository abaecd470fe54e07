// The caches that record the store's state between commands, shared so that all read them alike.
import { join } from 'node:path';
import { isMemoryId } from '../../model/records.ts';
import { holdsRecords, storedIds } from '../../store/layout.ts';
import { findWithdrawals, type Withdrawals } from '../../store/tombstones.ts';
import { remove } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import { inStage, type Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import type { StoreChange } from './group.ts';

export const SCANNED = 'scanned';

/** The fingerprint that each session had when it was last known to meet the redaction rules. */
export function scannedFingerprints({ cache, rules }: Workspace): Cache<string> {
  return new Cache(join(cache, SCANNED), rules.key);
}

/** The fingerprint of the withdrawals that have reached every session. */
function settledWithdrawals({ cache }: Workspace): Cache<true> {
  return new Cache(join(cache, 'withdrawals'));
}

export function areSettled(workspace: Workspace, { sessions, fingerprint }: Withdrawals): boolean {
  return sessions.length === 0 || settledWithdrawals(workspace).entries.has(fingerprint);
}

/** Notes that the withdrawals have reached every session, and deletes the caches of text. */
export function markSettled(workspace: Workspace, { fingerprint }: Withdrawals): void {
  remove(passagesFolder(workspace));
  for (const name of ['titles', 'labels', 'sources']) remove(join(workspace.cache, name));
  settledWithdrawals(workspace).save(new Map([[fingerprint, true]]));
}

/** The search cache. It holds sessions' text, so it is deleted whenever text leaves the store. */
export function passagesFolder({ cache }: Workspace): string {
  return join(cache, 'passages');
}

/** Leaves out sessions with no records, and stored memory unless the config asks for it. */
export function shownFingerprints(
  { store, config }: Workspace,
  fingerprints: Map<string, string>,
): Map<string, string> {
  const isShown = (id: string) =>
    (config.artefacts.memory || !isMemoryId(id)) && holdsRecords(store, id);
  return new Map([...fingerprints].filter(([id]) => isShown(id)));
}

/** Applies the withdrawals to every session, and repeats while that adds further tombstones. */
export async function propagateWithdrawals(
  run: Run,
  onChange: (change: StoreChange) => void,
): Promise<void> {
  const { workspace, workers } = run;
  const { store } = workspace;
  let applied: Withdrawals;
  do {
    applied = findWithdrawals(store);
    await inStage(run, 'Applying withdrawals', storedIds(store), async (id) => {
      onChange(await workers.run('applyWithdrawals', workspace, id, applied));
    });
  } while (applied.fingerprint !== findWithdrawals(store).fingerprint);

  markSettled(workspace, applied);
}

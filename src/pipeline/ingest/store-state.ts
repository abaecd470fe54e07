// What one command leaves for the next about the store, so that each reads it alike.
import { join } from 'node:path';
import { isMemoryId } from '../../model/records.ts';
import { holdsRecords, storedIds } from '../../store/layout.ts';
import { findWithdrawals, type Withdrawals } from '../../store/tombstones.ts';
import { remove } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import { inStage, type Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import type { StoreChange } from './store-group.ts';

/** The fingerprint that each session had when it was last known to meet the redaction rules. */
export function scannedFingerprints({ cache, config }: Workspace): Cache<string> {
  return new Cache(join(cache, 'scanned'), config.redact);
}

/** The fingerprint of the withdrawals that have reached every session. */
export function settledWithdrawals({ cache }: Workspace): Cache<true> {
  return new Cache(join(cache, 'withdrawals'));
}

/** It holds sessions' text, so it is deleted whenever text is taken out of the store. */
export function passagesFolder({ cache }: Workspace): string {
  return join(cache, 'passages');
}

/** Without what holds no records, and without stored memory unless the config asks for it. */
export function shownFingerprints(
  { store, config }: Workspace,
  fingerprints: Map<string, string>,
): Map<string, string> {
  const isShown = (id: string) =>
    (config.artefacts.memory || !isMemoryId(id)) && holdsRecords(store, id);
  return new Map([...fingerprints].filter(([id]) => isShown(id)));
}

/** Applies the withdrawals to every session, where each can lead to further ones, until none does. */
export async function propagateWithdrawals(
  run: Run,
  onChange: (change: StoreChange) => void,
): Promise<void> {
  const { workspace, workers } = run;
  const { store, cache } = workspace;
  let applied: Withdrawals;
  do {
    applied = findWithdrawals(store);
    await inStage(run, 'Applying withdrawals', storedIds(store), async (id) => {
      onChange(await workers.run('applyWithdrawals', workspace, id, applied));
    });
  } while (applied.fingerprint !== findWithdrawals(store).fingerprint);

  remove(passagesFolder(workspace));
  for (const name of ['titles', 'sources']) remove(join(cache, name));
  settledWithdrawals(workspace).save(new Map([[applied.fingerprint, true]]));
}

// What one command leaves for the next about the store, so that each reads it alike.
import { join } from 'node:path';
import { isMemoryId } from '../../model/memory.ts';
import { holdsRecords } from '../../store/layout.ts';
import { Cache } from '../cache.ts';
import type { Workspace } from '../workspace.ts';

/** The stamp that each session had when it was last known to meet the redaction rules. */
export function scannedStamps({ cache, config }: Workspace): Cache<string> {
  return new Cache(join(cache, 'scanned'), config.redact);
}

/** The stamp of the withdrawals that have reached every session. */
export function settledWithdrawals({ cache }: Workspace): Cache<true> {
  return new Cache(join(cache, 'withdrawals'));
}

/** It holds sessions' text, so it is deleted whenever text is taken out of the store. */
export function passagesFolder({ cache }: Workspace): string {
  return join(cache, 'passages');
}

/** Without what holds no records, and without stored memory unless the config asks for it. */
export function shownStamps(
  { store, config }: Workspace,
  stamps: Map<string, string>,
): Map<string, string> {
  const isShown = (id: string) =>
    (config.artefacts.memory || !isMemoryId(id)) && holdsRecords(store, id);
  return new Map([...stamps].filter(([id]) => isShown(id)));
}

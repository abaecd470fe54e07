// The caches that record the store's state between commands, shared so that all read them alike.
import { join } from 'node:path';
import { isMemoryId } from '../../model/records.ts';
import {
  holdsRecords,
  sessionState,
  storedIds,
  storeFingerprints,
  type SessionState,
} from '../../store/layout.ts';
import { findWithdrawals, type Withdrawals } from '../../store/tombstones.ts';
import { remove } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import { forgetSessions } from '../load/session-cache.ts';
import { inStage, type Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import type { StoreChange } from './group.ts';

export const SCANNED = 'scanned';

/** Each stored session's digest. Only a session whose fingerprint is new has to be read for it. */
export class StoreDigests {
  readonly byId = new Map<string, string>();
  private readonly states: Cache<SessionState>;

  constructor({ store, cache }: Workspace) {
    this.states = new Cache(join(cache, 'digests'));
    const { entries } = this.states;
    const fingerprints = storeFingerprints(store);
    for (const id of entries.keys()) if (!fingerprints.has(id)) entries.delete(id);
    for (const [id, fingerprint] of fingerprints) {
      const known = entries.get(id);
      this.set(id, known?.fingerprint === fingerprint ? known : sessionState(store, id));
    }
    this.save();
  }

  set(id: string, state: SessionState): void {
    this.states.entries.set(id, state);
    this.byId.set(id, state.digest);
  }

  save(): void {
    this.states.save();
  }
}

/** The digest that each session had when it was last known to meet the redaction rules. */
export function scannedDigests({ cache, rules }: Workspace): Cache<string> {
  return new Cache(join(cache, SCANNED), rules.key);
}

/** The digest of the withdrawals that have reached every session. */
function settledWithdrawals({ cache }: Workspace): Cache<true> {
  return new Cache(join(cache, 'withdrawals'));
}

export function areSettled(workspace: Workspace, { sessions, digest }: Withdrawals): boolean {
  return sessions.length === 0 || settledWithdrawals(workspace).entries.has(digest);
}

/** Git can take withdrawals away and bring them back, and sessions may be written in between. */
export function forgetOtherWithdrawals(workspace: Workspace, { digest }: Withdrawals): void {
  const settled = settledWithdrawals(workspace);
  if (settled.entries.size > 0 && !settled.entries.has(digest)) settled.save(new Map());
}

/** Notes that the withdrawals have reached every session, and deletes the caches of text. */
export function markSettled(workspace: Workspace, { digest }: Withdrawals): void {
  forgetText(workspace);
  for (const name of ['titles', 'labels', 'sources']) remove(join(workspace.cache, name));
  settledWithdrawals(workspace).save(new Map([[digest, true]]));
}

/** Deletes what was made of sessions' text for readers. Call it whenever text leaves the store. */
export function forgetText(workspace: Workspace): void {
  remove(passagesFolder(workspace));
  forgetSessions(workspace);
}

/** The cache of searches in the terminal. It holds sessions' text, so it is deleted whenever text leaves the store. */
export function passagesFolder({ cache }: Workspace): string {
  return join(cache, 'passages');
}

/** Leaves out sessions with no records, and stored memory unless the config asks for it. */
export function shownDigests(
  { store, config }: Workspace,
  digests: Map<string, string>,
): Map<string, string> {
  const isShown = (id: string) =>
    (config.artefacts.memory || !isMemoryId(id)) && holdsRecords(store, id);
  return new Map([...digests].filter(([id]) => isShown(id)));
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
  } while (applied.digest !== findWithdrawals(store).digest);

  markSettled(workspace, applied);
}

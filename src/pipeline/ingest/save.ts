// Merges a session from its source into the store, and loses nothing that only the store has.
import { agentOf } from '../../sources/agents.ts';
import {
  everyBlockOf,
  keyOf,
  threadsOf,
  type SessionContent,
  type StoredRecord,
} from '../../model/records.ts';
import { recallSecrets } from '../../redact/known-secrets.ts';
import { isBlanked, withoutSweeping } from '../../redact/loss.ts';
import { omit } from '../../redact/omit.ts';
import { Redactor } from '../../redact/redactor.ts';
import { isStored, type SessionMeta } from '../../store/layout.ts';
import { readContent } from '../../store/read.ts';
import type { SharedTombstones } from '../../store/tombstones.ts';
import { saveSession, type Outcome } from '../../store/write.ts';
import { plural } from '../../util/format.ts';
import { asString } from '../../util/json.ts';
import type { Workspace } from '../workspace.ts';
import { addCheckouts } from './checkout.ts';
import { separateSubagents } from './stored-ids.ts';

/** Leaves out, in place, the records that would erase their stored copies. Says how many. */
function dropBlanked(content: SessionContent, stored: SessionContent): number {
  const before = threadsOf(content).flat().length;
  const sound = (incoming: StoredRecord[], earlier: StoredRecord[] = []) => {
    const copies = new Map(earlier.map((record) => [keyOf(record), record]));
    return incoming.filter((record) => {
      const copy = copies.get(keyOf(record));
      return !copy || copy.provisional === true || !isBlanked(record, copy);
    });
  };
  content.main = sound(content.main, stored.main);
  for (const [id, records] of content.subagents)
    content.subagents.set(id, sound(records, stored.subagents.get(id)));
  return before - threadsOf(content).flat().length;
}

/** Leaves out the records whose saved output only the store still has, and which a rule would take with them. */
function dropOutputless(content: SessionContent, stored: SessionContent): void {
  const isOnlyStored = (name = '') => stored.outputs.has(name) && !content.outputs.has(name);
  const holders = threadsOf(stored)
    .flat()
    .filter((record) => everyBlockOf(record).some(({ file }) => isOnlyStored(asString(file))));
  const keys = new Set(holders.map(keyOf));
  const others = (records: StoredRecord[]) => records.filter((record) => !keys.has(keyOf(record)));
  content.main = others(content.main);
  for (const [id, records] of content.subagents) content.subagents.set(id, others(records));
}

/**
 * The caller holds the session's lock. A secret that either the source or the stored copy knows of
 * is removed from both.
 */
export async function saveRedacted(
  { store, rules }: Workspace,
  redactor: Redactor,
  { id, ...origin }: { id: string } & Omit<SessionMeta, 'format'>,
  content: SessionContent,
  shared: SharedTombstones,
  warn: (text: string) => void,
): Promise<Outcome> {
  const stored = isStored(store, id) ? readContent(store, id) : undefined;
  separateSubagents(content, stored);
  const blanked = stored ? dropBlanked(content, stored) : 0;
  if (blanked > 0)
    warn(
      `The source of session ${id} has lost the text of ${plural(blanked, 'message')}, which the store keeps. To take a message out, use \`stemma remove\`.`,
    );
  if (stored && rules.own.toolOutput) dropOutputless(content, stored);
  addCheckouts(content, origin, stored);
  omit(agentOf(origin.source), content, rules.own);
  if (!stored) return saveSession(store, id, origin, await redactor.session(content), shared);

  const known = recallSecrets(stored, content);
  const redacted = await redactor.session(content, known);
  if (!redactor.repeatsAny(stored, known)) return saveSession(store, id, origin, redacted, shared);

  // A separate redactor, since most of these records are in `content` too and were counted there.
  const mended = await new Redactor(withoutSweeping(rules.own) ?? rules.own).session(stored, known);
  const outcomes = [
    saveSession(store, id, stored.meta, mended, shared),
    saveSession(store, id, origin, redacted, shared),
  ];
  return outcomes.includes('updated') ? 'updated' : 'unchanged';
}

import type { SessionContent } from '../../model/records.ts';
import { omit } from '../../redact/omit.ts';
import { recallSecrets } from '../../redact/recall.ts';
import { Redactor } from '../../redact/redactor.ts';
import { isStored, type SessionMeta } from '../../store/layout.ts';
import { readOutputs, readSession } from '../../store/read.ts';
import type { SharedMarks } from '../../store/withdrawals.ts';
import { saveSession, type Outcome } from '../../store/write.ts';
import type { Workspace } from '../workspace.ts';

/**
 * Redacts a session and merges it into the store; the caller holds its lock. A secret that either
 * the source or the stored copy knows of is removed from both.
 */
export async function saveRedacted(
  { store, config }: Workspace,
  redactor: Redactor,
  { id, ...origin }: { id: string } & Omit<SessionMeta, 'format'>,
  content: SessionContent,
  shared: SharedMarks,
): Promise<Outcome> {
  omit(content, config.redact);
  if (!isStored(store, id))
    return saveSession(store, id, origin, await redactor.session(content), shared);

  const { meta, main, agents } = readSession(store, id);
  const stored = { main, agents, images: new Map(), outputs: readOutputs(store, id) };
  const known = recallSecrets(stored, content);
  const redacted = await redactor.session(content, known);
  if (!redactor.repeatsAny(stored, known)) return saveSession(store, id, origin, redacted, shared);

  // Most of these records come in again, and have been counted.
  const mended = await new Redactor(config.redact).session(stored, known);
  const outcomes = [
    saveSession(store, id, meta, mended, shared),
    saveSession(store, id, origin, redacted, shared),
  ];
  return outcomes.includes('updated') ? 'updated' : 'unchanged';
}

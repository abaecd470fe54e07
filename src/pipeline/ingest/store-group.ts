import { agentOf } from '../../agents/agents.ts';
import { isExcluded, ruleSubjectOf } from '../../archive/exclusion.ts';
import { keyOf, type SessionContent, type StoredRecord } from '../../model/records.ts';
import { omit } from '../../redact/omit.ts';
import { recallSecrets } from '../../redact/recall.ts';
import { Redactor } from '../../redact/redactor.ts';
import { emptySession, type SourceGroup } from '../../sources/source.ts';
import { isStored, sessionFingerprint, type SessionMeta } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readOutputs, readSession } from '../../store/read.ts';
import {
  findWithdrawals,
  sharedTombstones,
  type SharedTombstones,
  type Withdrawals,
} from '../../store/tombstones.ts';
import { saveSession, type Outcome } from '../../store/write.ts';
import type { Counts } from '../../util/collections.ts';
import type { Workspace } from '../workspace.ts';
import { conversationsIn, newReport } from './read-group.ts';

/** What a group of files held. It is remembered, so that unchanged files need not be read. */
export interface GroupContents {
  sessions: string[];
  excluded: number;
  skippedFiles: number;
  unknownTypes: [string, number][];
  strayTitles: StoredRecord[];
  warnings: string[];
}

export interface StoreChange {
  /** The fingerprint is taken under the session's lock, so it vouches for no other run's writing. */
  outcomes: [id: string, outcome: Outcome, fingerprint: string][];
  redactions: Counts;
}

export interface GroupResult extends StoreChange {
  /** Undefined when the files could not be read. */
  contents: GroupContents | undefined;
  warnings: string[];
}

/** A title may repeat any message, so none is kept of a session that anything was withdrawn from. */
function withoutWithdrawn(
  titles: StoredRecord[],
  store: string,
  { sessions }: Withdrawals,
): StoredRecord[] {
  const affected = titles.length > 0 ? sessions : [];
  const uuids = new Set(affected.flatMap((id) => readSession(store, id).main.map(keyOf)));
  return titles.filter(({ leafUuid = '' }) => !uuids.has(leafUuid));
}

export async function ingestGroup(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  withdrawals = findWithdrawals(workspace.store),
): Promise<GroupResult> {
  const { store, locks, config } = workspace;
  const redactor = new Redactor(config.redact);
  const report = newReport();
  const outcomes: StoreChange['outcomes'] = [];
  let excluded = 0;

  for await (const session of conversationsIn(workspace, group, author, report)) {
    const { id, format: source } = session;
    const isLeftOut = isExcluded(ruleSubjectOf(agentOf(source), id, session), config);
    if (isLeftOut) excluded += 1;
    if (isLeftOut && !isStored(store, id)) continue;

    // A tag that was given after the session was stored is what keeps it off every clone's site.
    const tags = session.main.filter(({ type }) => type === 'tag');
    const wanted = isLeftOut ? { ...emptySession(id, source), main: tags } : session;
    await withLock(locks, id, async () => {
      const shared = sharedTombstones(store, withdrawals);
      const outcome = await saveRedacted(
        workspace,
        redactor,
        { id, source, author },
        wanted,
        shared,
      );
      outcomes.push([id, outcome, sessionFingerprint(store, id)]);
    });
  }

  // What is only reported, or may never be stored, does not count as redacted.
  const uncounted = new Redactor(config.redact);
  const titles = withoutWithdrawn(excluded > 0 ? [] : report.strayTitles, store, withdrawals);
  const contents = {
    sessions: outcomes.map(([id]) => id),
    excluded,
    skippedFiles: report.skippedFiles,
    unknownTypes: [...report.unknownTypes],
    strayTitles: (await uncounted.session({ ...emptySession('', ''), main: titles })).main,
    warnings: await uncounted.texts(report.warnings),
  };
  const { warnings } = contents;
  return {
    contents: report.isUnreadable ? undefined : contents,
    outcomes,
    redactions: redactor.counts,
    warnings,
  };
}

/**
 * Redacts a session and merges it into the store; the caller holds its lock. A secret that either
 * the source or the stored copy knows of is removed from both.
 */
export async function saveRedacted(
  { store, config }: Workspace,
  redactor: Redactor,
  { id, ...origin }: { id: string } & Omit<SessionMeta, 'format'>,
  content: SessionContent,
  shared: SharedTombstones,
): Promise<Outcome> {
  omit(agentOf(origin.source), content, config.redact);
  if (!isStored(store, id))
    return saveSession(store, id, origin, await redactor.session(content), shared);

  const { meta, main, subagents } = readSession(store, id);
  const stored = { main, subagents, images: new Map(), outputs: readOutputs(store, id) };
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

import { agentOf } from '../../agents/agents.ts';
import { isExcluded, ruleSubjectOf } from '../../archive/exclusion.ts';
import {
  keyOf,
  MEMORY_SOURCE,
  memoryId,
  type SessionContent,
  type StoredRecord,
} from '../../model/records.ts';
import { recallSecrets } from '../../redact/known-secrets.ts';
import { omit } from '../../redact/omit.ts';
import { Redactor } from '../../redact/redactor.ts';
import { withUniqueId } from '../../sources/compose.ts';
import { readGroup } from '../../sources/formats.ts';
import {
  emptySession,
  type ReadReport,
  type SourceGroup,
  type SourceSession,
} from '../../sources/source.ts';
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
import { explain } from '../../util/errors.ts';
import { derivedUuid, isUuid } from '../../util/ids.ts';
import type { Workspace } from '../workspace.ts';

/** What reading a group of files noticed. Its warnings and titles are not redacted yet. */
export class GroupReport implements ReadReport {
  readonly warnings: string[] = [];
  readonly strayTitles: StoredRecord[] = [];
  readonly unknownTypes: Counts = new Map();
  skippedFiles = 0;
  isUnreadable = false;

  warn = (text: string) => this.warnings.push(text);
}

/** A session's id is its file's name, which may hold a secret. Such an id is replaced by a hash. */
async function publishableId(
  { id, format }: SourceSession,
  author: string,
  { config, store }: Workspace,
): Promise<string> {
  if (format === MEMORY_SOURCE) return memoryId(author, id);
  // A stored session keeps its id, and so its address, even if the redaction rules change.
  if (isUuid(id) || isStored(store, id)) return id;
  if (isStored(store, derivedUuid(id))) return derivedUuid(id);
  return (await new Redactor(config.redact).text(id)) === id ? id : derivedUuid(id);
}

/** The sessions in a group of files that are worth storing, under the ids that they are stored by. */
export async function* conversationsIn(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  report: GroupReport,
): AsyncGenerator<SourceSession> {
  const { store } = workspace;
  const storedUnder = (id: string) => (isStored(store, id) ? readSession(store, id).main : []);
  try {
    for await (const found of readGroup(group, report)) {
      const session = found.idFrom ? withUniqueId(found, storedUnder) : found;
      report.strayTitles.push(...session.strayTitles);
      const id = await publishableId(session, author, workspace);
      const { isReply, promptsIn } = agentOf(session.format);
      const hasConversation = session.main.some(isReply) || promptsIn(session.main).size > 0;
      if (hasConversation || session.subagents.size > 0 || isStored(store, id))
        yield { ...session, id };
      else report.skippedFiles += 1;
    }
  } catch (error) {
    const fault = explain(error);
    if (!fault) throw error;
    report.warn(`${fault.message} It was skipped. ${fault.hint}`);
    report.isUnreadable = true;
  }
}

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
  /** The fingerprint is taken under the session's lock, so it never covers another run's writes. */
  outcomes: [id: string, outcome: Outcome, fingerprint: string][];
  redactions: Counts;
}

export interface GroupResult extends StoreChange {
  /** Undefined when the files could not be read. */
  contents: GroupContents | undefined;
  warnings: string[];
}

/** A title may quote any message, so drop the titles of every session that has a withdrawal. */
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
  const report = new GroupReport();
  const outcomes: StoreChange['outcomes'] = [];
  let excluded = 0;

  for await (const session of conversationsIn(workspace, group, author, report)) {
    const { id, format: source } = session;
    const isLeftOut = isExcluded(ruleSubjectOf(agentOf(source), id, session), config);
    if (isLeftOut) excluded += 1;
    if (isLeftOut && !isStored(store, id)) continue;

    // Of an excluded session only the tags are stored, since they keep it off every clone's site.
    const tags = session.main.filter(({ type }) => type === 'tag');
    const wanted = isLeftOut ? { ...emptySession(id, source), main: tags } : session;
    await withLock(locks, id, async () => {
      const shared = sharedTombstones(store, withdrawals);
      const origin = { id, source, author };
      const outcome = await saveRedacted(workspace, redactor, origin, wanted, shared);
      outcomes.push([id, outcome, sessionFingerprint(store, id)]);
    });
  }

  // Warnings and stray titles may never be stored, so their redactions are not counted.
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
  return {
    contents: report.isUnreadable ? undefined : contents,
    outcomes,
    redactions: redactor.counts,
    warnings: contents.warnings,
  };
}

/**
 * Redacts a session and merges it into the store; the caller holds its lock. A secret that either
 * the source or the stored copy knows of is removed from both.
 */
async function saveRedacted(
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

  // A separate redactor, since most of these records are in `content` too and were counted there.
  const mended = await new Redactor(config.redact).session(stored, known);
  const outcomes = [
    saveSession(store, id, meta, mended, shared),
    saveSession(store, id, origin, redacted, shared),
  ];
  return outcomes.includes('updated') ? 'updated' : 'unchanged';
}

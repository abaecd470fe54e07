import { agentOf } from '../../sources/agents.ts';
import { isExcluded, ruleSubjectOf } from '../../archive/exclusion.ts';
import { LOCAL_FILE } from '../../config/local.ts';
import { withLabels } from '../../model/labels.ts';
import { CLAUDE_CODE, keyOf, recordedIdOf, type StoredRecord } from '../../model/records.ts';
import { Redactor } from '../../redact/redactor.ts';
import { withUniqueId } from '../../sources/compose.ts';
import { readGroup } from '../../sources/formats.ts';
import {
  emptySession,
  type ReadReport,
  type SourceGroup,
  type SourceSession,
} from '../../sources/source.ts';
import { isStored, sessionState, type SessionState } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readSession } from '../../store/read.ts';
import { sharedTombstones, type Withdrawals } from '../../store/tombstones.ts';
import type { Outcome } from '../../store/write.ts';
import { count, type Counts } from '../../util/collections.ts';
import { explain } from '../../util/errors.ts';
import type { Workspace } from '../workspace.ts';
import { sizeWarnings } from './notices.ts';
import { saveRedacted } from './save.ts';
import { storedIdOf } from './stored-ids.ts';
import { unknownNamesIn } from './unknown.ts';

export function tagsIn(records: StoredRecord[]): StoredRecord[] {
  return records.filter(({ type }) => type === 'tag');
}

/** What reading a group of files noticed. Its warnings and titles are not redacted yet. */
export class GroupReport implements ReadReport {
  readonly warnings: string[] = [];
  /** The records that are for other sessions. */
  strayTitles: StoredRecord[] = [];
  strayLabels: StoredRecord[] = [];
  readonly unknownTypes: Counts = new Map();
  skippedFiles = 0;
  isUnreadable = false;

  warn = (text: string) => this.warnings.push(text);

  /** Only tags are taken from an excluded session's files, since they may exclude another. */
  addStrays({ strayTitles, strayLabels }: SourceSession, isLeftOut: boolean): void {
    if (!isLeftOut) this.strayTitles = this.strayTitles.concat(strayTitles);
    this.strayLabels = this.strayLabels.concat(isLeftOut ? tagsIn(strayLabels) : strayLabels);
  }
}

/** A file that cannot be read costs a warning, and ends the group. */
async function* sessionsIn(group: SourceGroup, report: GroupReport): AsyncGenerator<SourceSession> {
  try {
    yield* readGroup(group, report);
  } catch (error) {
    const fault = explain(error);
    if (!fault) throw error;
    report.warn(`${fault.message} It was skipped. ${fault.hint}`);
    report.isUnreadable = true;
  }
}

/** The sessions in a group of files that are worth storing, under the ids that they are stored by. */
export async function* conversationsIn(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  report: GroupReport,
  strayTags: StoredRecord[],
): AsyncGenerator<SourceSession & { isLeftOut: boolean }> {
  const { store, config, dropped } = workspace;
  const storedUnder = (id: string) => (isStored(store, id) ? readSession(store, id).main : []);
  for await (const found of sessionsIn(group, report)) {
    const session = found.idFrom ? withUniqueId(found, storedUnder) : found;
    const id = await storedIdOf(session, author, workspace);
    const { isReply, promptsIn } = agentOf(session.format);
    const hasConversation = session.main.some(isReply) || promptsIn(session.main).size > 0;
    if (!hasConversation && session.subagents.size === 0 && !isStored(store, id)) {
      report.skippedFiles += 1;
      report.addStrays(session, false);
      continue;
    }
    const main = withLabels(id, session.main, strayTags);
    const subject = ruleSubjectOf(agentOf(session.format), id, { ...session, main });
    const isOwnChoice = isExcluded(subject, workspace.local);
    const isLeftOut = isOwnChoice || isExcluded(subject, config) || dropped.includes(id);
    if (isOwnChoice && isStored(store, id) && !readSession(store, id).isWithdrawn)
      report.warn(
        `${LOCAL_FILE} leaves out session ${id}, but it is stored already, and nobody else has that rule. Drop it in \`stemma review\`, or run \`stemma remove ${id}\`.`,
      );
    report.addStrays(session, isLeftOut);
    yield { ...session, id, isLeftOut };
  }
}

/** The tags that a group's files hold for other sessions. They are not redacted. */
export async function strayTagsIn(group: SourceGroup): Promise<StoredRecord[]> {
  const report = new GroupReport();
  for await (const session of sessionsIn(group, report)) report.addStrays(session, true);
  return report.strayLabels;
}

/** What a group of files held. It is remembered, so that unchanged files need not be read. */
export interface GroupContents {
  sessions: string[];
  excluded: number;
  skippedFiles: number;
  unknownTypes: [string, number][];
  unknownContent: [string, number][];
  strayTitles: StoredRecord[];
  strayLabels: StoredRecord[];
  warnings: string[];
}

export interface StoreChange {
  /** The state is taken under the session's lock, so it never covers another run's writes. */
  outcomes: [id: string, outcome: Outcome, state: SessionState][];
  redactions: Counts;
}

export interface GroupResult extends StoreChange {
  /** Undefined when the files could not be read. */
  contents: GroupContents | undefined;
  warnings: string[];
}

/** A title may quote any message, so none goes to a session that has a withdrawal. */
function withoutWithdrawn(
  strays: StoredRecord[],
  store: string,
  { sessions }: Withdrawals,
): StoredRecord[] {
  const [affected, gone] = [new Set<string | undefined>(), new Set<string | undefined>()];
  for (const id of strays.length > 0 ? sessions : []) {
    const { main, isWithdrawn } = readSession(store, id);
    for (const name of [id, recordedIdOf(main) ?? id, ...main.map(keyOf)])
      (isWithdrawn ? gone : affected).add(name);
  }
  return strays.filter(({ type, leafUuid, sessionId }) => {
    const isTitle = type !== 'tag' && type !== 'pr-link';
    return !gone.has(leafUuid ?? sessionId) && !(isTitle && affected.has(leafUuid ?? sessionId));
  });
}

async function redactedCounts(redactor: Redactor, counts: Counts): Promise<[string, number][]> {
  const names = await redactor.texts([...counts.keys()]);
  return Array.from(counts.values(), (amount, at) => [names[at] ?? '', amount]);
}

export async function ingestGroup(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  withdrawals: Withdrawals,
  strayTags: StoredRecord[],
): Promise<GroupResult> {
  const { store, locks, rules } = workspace;
  const redactor = new Redactor(rules.own);
  const report = new GroupReport();
  const outcomes: StoreChange['outcomes'] = [];
  const unknown: Counts = new Map();
  let excluded = 0;

  for await (const session of conversationsIn(workspace, group, author, report, strayTags)) {
    const { id, format: source, isLeftOut, misfiled } = session;
    if (source === CLAUDE_CODE && outcomes.some(([earlier]) => earlier === id))
      report.warn(
        `The stored session ${id} holds two sessions whose files have one name. If the config excludes either, neither is published. To part them, delete content/transcripts/${id} and ingest both again.`,
      );
    if (isLeftOut) excluded += 1;
    if (isLeftOut && !isStored(store, id)) continue;

    // Of an excluded session only the tags are stored, since they keep it off every clone's site.
    const wanted = isLeftOut
      ? { ...emptySession(id, source), main: tagsIn(session.main), misfiled }
      : session;
    for (const name of unknownNamesIn(agentOf(source), wanted)) count(unknown, name);
    await withLock(locks, id, async () => {
      const shared = sharedTombstones(store, withdrawals);
      const origin = { id, source, author };
      const outcome = await saveRedacted(workspace, redactor, origin, wanted, shared, report.warn);
      outcomes.push([id, outcome, sessionState(store, id)]);
    });
    sizeWarnings(store, id).forEach(report.warn);
  }

  // Warnings and stray titles may never be stored, so their redactions are not counted.
  const uncounted = new Redactor(rules.own);
  const waiting = async (strays: StoredRecord[]) => {
    const main = withoutWithdrawn(strays, store, withdrawals);
    return (await uncounted.session({ ...emptySession('', ''), main })).main;
  };
  const contents = {
    sessions: outcomes.map(([id]) => id),
    excluded,
    skippedFiles: report.skippedFiles,
    unknownTypes: [...report.unknownTypes],
    unknownContent: await redactedCounts(uncounted, unknown),
    strayTitles: await waiting(report.strayTitles),
    strayLabels: await waiting(report.strayLabels),
    warnings: await uncounted.texts(report.warnings),
  };
  return {
    contents: report.isUnreadable ? undefined : contents,
    outcomes,
    redactions: redactor.counts,
    warnings: contents.warnings,
  };
}

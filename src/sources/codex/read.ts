// Reads a session from its rollouts, which point to one another and may open with a copy.
import type { StoredRecord } from '../../model/records.ts';
import { compare, groupBy } from '../../util/collections.ts';
import { asNumber, asObject, asString, type JsonObject } from '../../util/json.ts';
import { forkPointer, ThreadBuilder } from '../common/thread.ts';
import { subagentMeta, title } from '../compose.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { Conversation, type Position } from './conversation.ts';
import { rolloutsAt, sessionFinder, titlesBeside } from './groups.ts';
import { linesOf, timeIn, type Rollout } from './rollouts.ts';

/** A copy is written at once, and stamped with that time. */
const COPY_MS = 1000;

/**
 * Gives a function to pass a rollout's lines through, in order, that tells which are a copy of its
 * parent's. The copy ends at the first turn that began after the fork did.
 */
function copyFinder({ header, thread, forkedFrom, base }: Rollout): (line: JsonObject) => boolean {
  const firstOwn = asNumber(header.subagent_history_start_ordinal);
  const forkedAt = timeIn(thread);
  let isCopy = firstOwn !== undefined || (forkedFrom !== undefined && !base);
  let writtenAt: number | undefined;
  let hasTurnIds = false;
  return ({ timestamp, ordinal, payload }) => {
    if (!isCopy) return false;
    const { type, turn_id } = asObject(payload);
    const turnAt = type === 'task_started' && forkedAt ? timeIn(asString(turn_id)) : undefined;
    const time = Date.parse(asString(timestamp) ?? '');
    writtenAt ??= time;
    hasTurnIds ||= turnAt !== undefined;
    const isLater = hasTurnIds ? (turnAt ?? 0) >= (forkedAt ?? 0) : time - writtenAt > COPY_MS;
    isCopy = !isLater && (asNumber(ordinal) ?? -1) < (firstOwn ?? Infinity);
    return isCopy;
  };
}

/** `own` are one thread's rollouts, the oldest first. Each after the first is a revert. */
function readRollouts(
  own: [Rollout, ...Rollout[]],
  byId: Map<string, Rollout>,
  session: SourceSession,
  report: ReadReport,
): { records: StoredRecord[]; name: string | undefined } {
  const [first] = own;
  const thread = new ThreadBuilder('codex', session);
  const conversation = new Conversation(thread, report, first.thread);
  const positions = new Map<string, [ordinal: number, after: Position][]>();
  const isSubagent = first.thread !== session.id;

  const readOne = (rollout: Rollout, end: number) => {
    const { base, path, header } = rollout;
    const earlier = base && positions.get(base.id);
    const from = earlier?.findLast(([ordinal]) => ordinal < (base?.end ?? 0))?.[1];
    if (from) conversation.continueFrom(from, rollout.id);
    else if (base && !isSubagent)
      report.warn(
        `${path} goes on from the Codex file of ${base.id}, which was not found. Add it as a source to store the earlier history.`,
      );
    const passed: [number, Position][] = [];
    positions.set(rollout.id, passed);
    const isCopied = copyFinder(rollout);
    conversation.open(header);
    for (const line of linesOf(path, report.warn)) {
      const ordinal = asNumber(line.ordinal) ?? passed.length;
      if (ordinal >= end) break;
      const isCopy = isCopied(line) || rollout.thread !== first.thread;
      thread.copiedFrom = isCopy ? (first.forkedFrom ?? rollout.thread) : undefined;
      if (isCopy && isSubagent) conversation.passOver(line);
      else conversation.read(line);
      passed.push([ordinal, conversation.position]);
    }
  };

  for (const rollout of own) {
    const chain = new Map([[rollout, Infinity]]);
    for (const [{ base }] of chain) {
      const earlier = base && !positions.has(base.id) && byId.get(base.id);
      if (earlier && !chain.has(earlier)) chain.set(earlier, base.end);
    }
    for (const [one, end] of [...chain].reverse()) readOne(one, end);
  }
  return { records: thread.records, name: conversation.title };
}

export function* readSession(group: SourceGroup, report: ReadReport): Generator<SourceSession> {
  const rollouts = rolloutsAt(group.files).sort(
    (a, b) => compare(a.startedAt ?? '', b.startedAt ?? '') || compare(a.id, b.id),
  );
  const byId = new Map(rollouts.map((rollout) => [rollout.id, rollout]));
  const sessionOf = sessionFinder(rollouts);
  const session = emptySession(group.name, group.format);
  const shown = rollouts.filter((rollout) => sessionOf(rollout) === session.id);

  for (const [first, ...others] of groupBy(shown, ({ thread }) => thread).values()) {
    if (!first) continue;
    const { thread, header, parent, forkedFrom } = first;
    const { records, name } = readRollouts([first, ...others], byId, session, report);
    if (thread === session.id) {
      const named = title(titlesBeside(group.files).get(thread) ?? name);
      session.main = [...(forkedFrom ? [forkPointer(forkedFrom)] : []), ...records, ...named];
    } else {
      const meta = subagentMeta({
        agentType: asString(header.agent_role ?? asObject(header.source).subagent),
        parentAgentId: parent === session.id ? undefined : parent,
      });
      session.subagents.set(thread, [meta, ...records]);
    }
  }
  yield session;
}

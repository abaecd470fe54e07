// What Claude Code writes down when it copies a session. docs/lineage.md describes each case.
import {
  isReplyLine,
  isPromptOrReply,
  type Claim,
  type Line,
  type LineageHints,
  type RecordedReason,
} from '../../model/lineage.ts';
import { textOf, timeOf, type StoredRecord } from '../../model/records.ts';
import { distinct } from '../../util/collections.ts';
import { UUID_PATTERN } from '../../util/ids.ts';
import { handsOverPlan } from './tags.ts';

type Recorded = Claim<RecordedReason>;

const PLAN_SOURCE = new RegExp(
  `read the full transcript at: [^\\n]{0,1000}?(?<![^\\\\/ ])(${UUID_PATTERN})\\.jsonl`,
  'gi',
);

/** A claim from the last of `ids` that is not the session's own. */
function lastForeign(ids: (string | undefined)[], own: string, reason: RecordedReason) {
  const through = ids.findLastIndex((id) => id !== undefined && id !== own);
  const parent = ids[through];
  return parent === undefined ? undefined : { parent, reason, through };
}

function isPlanPrompt(record: StoredRecord | undefined, line: Line | undefined): boolean {
  if (!record || line?.role !== 'prompt') return false;
  const text = textOf(record.message?.content).trimStart();
  return record.planContent !== undefined || handsOverPlan(text);
}

function planPromptOf(records: StoredRecord[], lines: Line[]): LineageHints['plan'] {
  const at = records.findLastIndex((record, index) => isPlanPrompt(record, lines[index]));
  if (at === -1) return undefined;
  const id = [...textOf(records[at]?.message?.content).matchAll(PLAN_SOURCE)].at(-1)?.[1];
  return { at, id };
}

function carriedIdOf(own: string, records: StoredRecord[], lines: Line[]): Recorded | undefined {
  const ids = records.map((record) => record.sessionId);
  if ((ids.find((id) => id !== undefined) ?? own) === own) return undefined;

  // Foreign ids after the first own prompt can be misplaced writes.
  const ownPrompt = lines.findIndex(({ role }, at) => role === 'prompt' && ids[at] === own);
  const carried = lastForeign(ownPrompt === -1 ? ids : ids.slice(0, ownPrompt), own, 'carried-id');
  if (!carried) return undefined;

  // A hand-off can write its plan prompt under the old id, and that prompt is not a copy.
  const last = lines.findLastIndex((line, at) => at <= carried.through && isPromptOrReply(line));
  if (isPlanPrompt(records[last], lines[last])) return { ...carried, through: last - 1 };

  // Old versions gave copied replies the new id, so the copy runs on to the end of that turn.
  const next = lines.findIndex(
    (line, at) =>
      at > carried.through &&
      (line.role === 'prompt' || (line.withdrawn && !isPromptOrReply(line))),
  );
  const end = next === -1 ? lines.length : next;
  const lastReply = lines.findLastIndex((line, at) => at < end && isReplyLine(line));
  return { ...carried, through: Math.max(carried.through, lastReply) };
}

function queueFacts(records: StoredRecord[]): Partial<LineageHints> {
  const at = records.findIndex((record) => record.type === 'queue-operation' && record.timestamp);
  const firstQueuedAt = records[at] && timeOf(records[at]);
  if (firstQueuedAt === undefined) return {};
  const opensWithQueue = !records.slice(0, at).some((record) => record.type === 'assistant');
  return { firstQueuedAt, opensWithQueue };
}

export function lineageHints(
  id: string,
  thread: StoredRecord[],
  shown: StoredRecord[],
  lines: Line[],
): LineageHints {
  const forkIds = shown.map((record) => record.forkedFrom?.sessionId);
  const requestIds = shown.map((record) => record.requestSessionId);
  const stamps = [
    lastForeign(forkIds, id, 'fork-stamp'),
    lastForeign(requestIds, id, 'request-stamp'),
  ];
  return {
    stamps: distinct(stamps).sort((a, b) => b.through - a.through),
    carriedId: carriedIdOf(id, shown, lines),
    lacksOwnId: !shown.some((record) => record.sessionId === id),
    plan: planPromptOf(shown, lines),
    continuedIn: distinct(thread.map((record) => record.continuedInSessionId)),
    ...queueFacts(thread),
  };
}

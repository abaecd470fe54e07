// All that lineage needs to know about a session, read from that session alone.
import { blocksOf, handsOverPlan, textOf, type StoredRecord } from '../../model/records.ts';
import { isReply, promptsOf } from '../../transcript/classify.ts';
import { distinct } from '../../util/collections.ts';
import { UUID_PATTERN } from '../../util/ids.ts';

/** A reply takes several lines: the first is a `reply`, the others are `more`. */
export type Role = 'prompt' | 'reply' | 'more' | 'boundary' | 'result' | 'other';

export interface Line {
  uuid: string;
  role: Role;
  time?: number;
  /** Its uuid in the session it was copied from, where the copy got a new one. */
  origin?: string;
  /** A reply's line with words for the reader, not only calls or thinking. */
  worded?: true;
  background?: true;
  withdrawn?: true;
}

/** Another session's id, as found on the line at index `at`. */
export interface Stamp {
  id: string;
  at: number;
}

export interface LineageFacts {
  id: string;
  lines: Line[];
  /** The last foreign `requestSessionId`. */
  requestStamp?: Stamp;
  /** The last `forkedFrom`. */
  forkStamp?: Stamp;
  /** The foreign `sessionId` that the file opens with, and the last line that came with it. */
  carriedId?: Stamp;
  /** No record bears the session's id, so its file may merely have been renamed. */
  lacksOwnId?: true;
  /** The last plan prompt, and the session that it says the plan was made in. */
  plan?: { at: number; id?: string };
  continuedIn: string[];
  firstQueuedAt?: number;
  /** That queue line stands before every message. */
  opensWithQueue?: true;
}

const PLAN_SOURCE = new RegExp(
  `read the full transcript at: [^\\n]{0,1000}?(?<![^\\\\/ ])(${UUID_PATTERN})\\.jsonl`,
  'gi',
);

/** Only these prove kinship: unrelated sessions can share an injected record, uuid and all. */
export function isLandmark({ role }: Line): boolean {
  return role !== 'result' && role !== 'other';
}

export function isSpoken(line: Line): boolean {
  return isLandmark(line) && line.role !== 'boundary';
}

export function isReplyLine({ role }: Line): boolean {
  return role === 'reply' || role === 'more';
}

/** As a reader counts them on the page. */
export function countMessages(lines: Line[]): number {
  return lines.filter(({ role, worded }) => role === 'prompt' || worded).length;
}

type Shown = StoredRecord & { uuid: string };

/** The records a reader can see, each once. */
function shownRecords(records: StoredRecord[]): Shown[] {
  const seen = new Set<string>();
  return records.filter((record): record is Shown => {
    const isShown = record.message ?? record.subtype ?? record.attachment ?? record.withdrawn;
    if (!isShown || record.uuid === undefined || seen.has(record.uuid)) return false;
    seen.add(record.uuid);
    return true;
  });
}

function timeOf(record: StoredRecord): number | undefined {
  const time = Date.parse(record.timestamp ?? '');
  return Number.isNaN(time) ? undefined : time;
}

function toLines(records: Shown[], prompts: Set<StoredRecord>): Line[] {
  const repliesInTurn = new Set<string>();

  function roleOf(record: Shown, previous: Shown | undefined): Role {
    if (prompts.has(record)) {
      repliesInTurn.clear();
      return 'prompt';
    }
    if (record.withdrawn && record.type === 'assistant') {
      return previous?.type === 'assistant' ? 'more' : 'reply';
    }
    if (isReply(record)) {
      const id = record.message?.id ?? record.uuid;
      if (repliesInTurn.has(id)) return 'more';
      repliesInTurn.add(id);
      return 'reply';
    }
    if (record.subtype === 'compact_boundary') return 'boundary';
    return blocksOf(record).some(({ type }) => type === 'tool_result') ? 'result' : 'other';
  }

  return records.map((record, at) => {
    const line: Line = { uuid: record.uuid, role: roleOf(record, records[at - 1]) };
    const origin = record.forkedFrom?.messageUuid;
    if (origin !== undefined && origin !== record.uuid) line.origin = origin;
    if (record.withdrawn) line.withdrawn = true;
    if (!isLandmark(line) && !record.withdrawn) return line;
    const time = timeOf(record);
    if (time !== undefined) line.time = time;
    if (isReplyLine(line) && blocksOf(record).some(({ type }) => type === 'text'))
      line.worded = true;
    if (record.sessionKind === 'bg') line.background = true;
    return line;
  });
}

function lastForeign(ids: (string | undefined)[], own: string): Stamp | undefined {
  const at = ids.findLastIndex((id) => id !== undefined && id !== own);
  const id = ids[at];
  return id === undefined ? undefined : { id, at };
}

function isPlanPrompt(record: StoredRecord | undefined, line: Line | undefined): boolean {
  if (!record || line?.role !== 'prompt') return false;
  const text = textOf(record.message?.content).trimStart();
  return record.planContent !== undefined || handsOverPlan(text);
}

function planPromptOf(records: Shown[], lines: Line[]): LineageFacts['plan'] {
  const at = records.findLastIndex((record, index) => isPlanPrompt(record, lines[index]));
  if (at === -1) return undefined;
  const id = [...textOf(records[at]?.message?.content).matchAll(PLAN_SOURCE)].at(-1)?.[1];
  return id === undefined ? { at } : { at, id };
}

function carriedIdOf(own: string, records: Shown[], lines: Line[]): Stamp | undefined {
  const ids = records.map((record) => record.sessionId);
  if ((ids.find((id) => id !== undefined) ?? own) === own) return undefined;

  // Foreign ids after the first own prompt can be misplaced writes.
  const ownPrompt = lines.findIndex(({ role }, at) => role === 'prompt' && ids[at] === own);
  const carried = lastForeign(ownPrompt === -1 ? ids : ids.slice(0, ownPrompt), own);
  if (!carried) return undefined;

  // A hand-off can write its plan prompt under the old id, and that prompt is not a copy.
  const last = lines.findLastIndex((line, at) => at <= carried.at && isSpoken(line));
  if (isPlanPrompt(records[last], lines[last])) return { id: carried.id, at: last - 1 };

  // Old versions gave copied replies the new id, so the copy runs on to the end of that turn.
  const next = lines.findIndex(
    (line, at) =>
      at > carried.at && (line.role === 'prompt' || (line.withdrawn && !isSpoken(line))),
  );
  const end = next === -1 ? lines.length : next;
  const lastReply = lines.findLastIndex((line, at) => at < end && isReplyLine(line));
  return { id: carried.id, at: Math.max(carried.at, lastReply) };
}

function queueFacts(records: StoredRecord[]): Partial<LineageFacts> {
  const at = records.findIndex((record) => record.type === 'queue-operation' && record.timestamp);
  const firstQueuedAt = records[at] && timeOf(records[at]);
  if (firstQueuedAt === undefined) return {};
  const isFirst = !records.slice(0, at).some((record) => record.type === 'assistant');
  return isFirst ? { firstQueuedAt, opensWithQueue: true } : { firstQueuedAt };
}

export function lineageFacts(id: string, main: StoredRecord[]): LineageFacts {
  const thread = main.filter((record) => !record.isSidechain);
  const records = shownRecords(thread);
  const lines = toLines(records, promptsOf(thread));
  const lastMention = (idOf: (record: Shown) => string | undefined) =>
    lastForeign(records.map(idOf), id);

  const requestStamp = lastMention((record) => record.requestSessionId);
  const forkStamp = lastMention((record) => record.forkedFrom?.sessionId);
  const carriedId = carriedIdOf(id, records, lines);
  const plan = planPromptOf(records, lines);
  return {
    id,
    lines,
    continuedIn: distinct(thread.map((record) => record.continuedInSessionId)),
    ...queueFacts(thread),
    ...(requestStamp && { requestStamp }),
    ...(forkStamp && { forkStamp }),
    ...(carriedId && { carriedId }),
    ...(carriedId && !records.some((record) => record.sessionId === id) && { lacksOwnId: true }),
    ...(plan && { plan }),
  };
}

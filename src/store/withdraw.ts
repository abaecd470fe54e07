import { asString } from '../model/json.ts';
import {
  blocksOf,
  isCaveat,
  keyOf,
  threadsOf,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import { copyFinder } from './copies.ts';
import type { Mark } from './layout.ts';
import type { SharedMarks } from './withdrawals.ts';

/** What lineage and the chain of turns need. None of it is anybody's words. */
const SKELETON = [
  ...[
    'type',
    'subtype',
    'key',
    'uuid',
    'parentUuid',
    'logicalParentUuid',
    'isSidechain',
    'opensReply',
    'agentId',
  ],
  ...['sessionId', 'requestSessionId', 'forkedFrom', 'sessionKind', 'timestamp', 'operation'],
  ...['continuedInSessionId', 'parentSessionId', 'parentLastUuid'],
];

/** Claude Code writes these about the whole conversation, so any message may be in one. */
const MADE_TITLES = new Set(['ai-title', 'summary']);

function holdsContent(record: StoredRecord): boolean {
  return Object.entries(record).some(
    ([name, value]) => value !== undefined && name !== 'withdrawn' && !SKELETON.includes(name),
  );
}

function skeletonOf(record: StoredRecord): StoredRecord {
  const kept = Object.entries(record).filter(([name]) => SKELETON.includes(name));
  // A result has no place of its own on the page, so it becomes a bare link of the chain.
  const isResult = blocksOf(record).some(({ type }) => type === 'tool_result');
  return {
    ...Object.fromEntries(kept),
    type: isResult ? 'progress' : record.type,
    withdrawn: true,
  };
}

export function markOf(record: StoredRecord): Mark {
  // Unrelated sessions can open with one and the same caveat.
  if (record.uuid === undefined || isCaveat(record)) return { key: keyOf(record) };
  return {
    key: record.uuid,
    copies: true,
    timestamp: record.timestamp,
    messageId: record.message?.id,
  };
}

/** An SDK fork renews the uuid of a record that wraps a subagent's message, but not the message's. */
function marksOf(record: StoredRecord): Mark[] {
  const wrapped = record.data?.message;
  return wrapped?.uuid === undefined ? [markOf(record)] : [markOf(record), markOf(wrapped)];
}

function isCopy(record: StoredRecord, shared: SharedMarks): boolean {
  if (record.data?.message && isCopy(record.data.message, shared)) return true;
  const { uuid = '', timestamp, message, forkedFrom } = record;
  const isSame = (mark: Mark) =>
    mark.timestamp === undefined ||
    mark.timestamp === timestamp ||
    (message?.id !== undefined && mark.messageId === message.id);
  return shared.has(forkedFrom?.messageUuid ?? '') || (shared.get(uuid)?.some(isSame) ?? false);
}

/** What was inherited stays with the ancestors, so only the session's own part is marked. */
function ownPart(main: StoredRecord[], after: string | undefined): Mark[] {
  const last = main.findIndex(({ uuid }) => after !== undefined && uuid === after);
  const own = after !== undefined && last === -1 ? [] : main.slice(last + 1);
  return own
    .filter(holdsContent)
    .flatMap(marksOf)
    .filter(({ copies }) => copies);
}

/** An SDK fork's message has a new uuid, and is the same message as the one it was copied from. */
function originMarks({ uuid, forkedFrom }: StoredRecord): Mark[] {
  const key = forkedFrom?.messageUuid;
  return key === undefined || key === uuid ? [] : [{ key, copies: true }];
}

export interface Withdrawn {
  /** Lines to add to the session's marks, for what was found to go with them. */
  marks: Mark[];
  /** The records that were emptied just now, as they were. */
  records: StoredRecord[];
}

/**
 * Empties, in place, every record that the marks reach. `witnesses` are the source's records, which
 * still have the words of those that were emptied earlier.
 */
export function withdraw(
  session: SessionRecords,
  own: Mark[],
  shared: SharedMarks,
  witnesses: StoredRecord[] = [],
): Withdrawn {
  if (own.length === 0 && shared.size === 0) return { marks: [], records: [] };
  const whole = own.find((mark) => mark.session);
  const keys = new Set(own.map(({ key }) => key));
  const agents = new Set(own.map(({ agent }) => agent));
  const everything = threadsOf(session).flat();
  const isMarked = (record: StoredRecord) => keys.has(keyOf(record)) || isCopy(record, shared);
  const marked = [...everything, ...witnesses].filter(isMarked);
  if (own.length === 0 && marked.length === 0) return { marks: [], records: [] };

  const goesWith = copyFinder(whole ? [] : marked.filter(holdsContent));
  const going = new Set(
    everything.filter(
      (record) => whole ?? (isMarked(record) || MADE_TITLES.has(record.type) || goesWith(record)),
    ),
  );
  const marks = whole ? ownPart(session.main, whole.after) : [];
  for (const record of whole ? [] : [...going].filter(holdsContent)) {
    if (record.type !== 'agent-meta') marks.push(...marksOf(record), ...originMarks(record));
  }

  // A subagent goes with the call that started it.
  const calls = new Set(marked.flatMap((record) => blocksOf(record).map(({ id }) => id)));
  const started = [...going].flatMap((record) =>
    blocksOf(record).some((block) => calls.has(block.tool_use_id))
      ? (asString(record.toolUseResult?.agentId) ?? [])
      : [],
  );
  for (const [agent, records] of session.agents) {
    const isStarted =
      started.includes(agent) ||
      records.some((record) => record.type === 'agent-meta' && going.has(record));
    if (!isStarted && !agents.has(agent)) continue;
    if (!whole) marks.push({ agent });
    for (const record of records) going.add(record);
  }

  const emptied = (records: StoredRecord[]) =>
    records.map((record) =>
      going.has(record) && holdsContent(record) ? skeletonOf(record) : record,
    );
  session.main = emptied(session.main);
  for (const [agent, records] of session.agents) session.agents.set(agent, emptied(records));
  const known = new Set(own.map((mark) => JSON.stringify(mark)));
  return {
    marks: marks.filter((mark) => !known.has(JSON.stringify(mark))),
    records: [...going].filter(holdsContent),
  };
}

// Applies tombstones to a session's records.
import type { Agent } from '../agents/agent.ts';
import { callsIn, type StoredCall } from '../agents/calls.ts';
import { delegationOf, type Delegation } from '../model/actions.ts';
import {
  blocksOf,
  inlineSubagents,
  keyOf,
  textOf,
  threadsOf,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import { replyIdsOf } from '../model/replies.ts';
import { groupBy } from '../util/collections.ts';
import type { Json } from '../util/json.ts';
import { answersTo, asidesBefore, copyFinder, fileCalls, fileCopyTombstones } from './copies.ts';
import type { Tombstone } from './layout.ts';
import {
  holdsContent,
  labelKey,
  originTombstones,
  ownPart,
  skeletonOf,
  tombstonesOf,
  tombstonesReaching,
  type SharedTombstones,
} from './tombstones.ts';

/** The agent writes these titles from the whole conversation, so they may quote any message. */
const GENERATED_TITLES = new Set(['ai-title', 'summary']);

interface Withdrawn {
  /** New tombstones, for the records that were found to go with the withdrawn ones. */
  tombstones: Tombstone[];
  /** The records that were emptied just now, as they were. */
  records: StoredRecord[];
  /** The files that the withdrawn calls read or changed. */
  paths: Set<string>;
}

const NOTHING: Withdrawn = { tombstones: [], records: [], paths: new Set() };

function empty(session: SessionRecords, going: Set<StoredRecord>): void {
  const emptied = (records: StoredRecord[]) =>
    records.map((record) => (going.has(record) ? skeletonOf(record) : record));
  session.main = emptied(session.main);
  for (const [id, records] of session.subagents) session.subagents.set(id, emptied(records));
}

function withdrawWhole(agent: Agent, session: SessionRecords, { after }: Tombstone): Withdrawn {
  const records = threadsOf(session).flat().filter(holdsContent);
  const tombstones = ownPart(agent, session.main, after);
  empty(session, new Set(records));
  return { tombstones, records, paths: new Set() };
}

type Start = Delegation & { id: Json };

/** The subagents that have a tombstone or that `withdrawn` started, and those that they started. */
function withdrawnSubagents(
  session: SessionRecords,
  tombstones: Tombstone[],
  withdrawn: StoredRecord[],
  everyCall: StoredCall[],
): [id: string, records: StoredRecord[]][] {
  const starts = new Map<Json, Start>(
    everyCall.flatMap(({ id, action }) => (id ? [[id, { id, ...delegationOf(action) }]] : [])),
  );
  const named = new Set([...starts.values()].map(({ subagent }) => subagent));
  const marked = new Set(tombstones.map(({ agent }) => agent));

  const isStartedBy = (calls: Start[], id: string, records: StoredRecord[]) => {
    const { toolUseId, runId } = records.find(({ type }) => type === 'agent-meta') ?? {};
    if (calls.some(({ subagent, run }) => subagent === id || (runId && run === runId))) return true;
    if (toolUseId !== undefined) return calls.some((call) => call.id === toolUseId);
    // An interrupted call, or an old one, is tied to its subagent by nothing but the prompt.
    const prompt = textOf(records.find(({ message }) => message)?.message?.content).trim();
    return !named.has(id) && calls.some((call) => !call.subagent && call.task?.trim() === prompt);
  };

  const staying = new Set([...inlineSubagents(session.main), ...session.subagents]);
  const going: [string, StoredRecord[]][] = [];
  let callers = withdrawn;
  do {
    const calls = callers.flatMap(blocksOf).flatMap(({ id }) => starts.get(id ?? '') ?? []);
    const found = [...staying].filter(
      ([id, records]) => marked.has(id) || isStartedBy(calls, id, records),
    );
    for (const entry of found) staying.delete(entry);
    going.push(...found);
    callers = found.flatMap(([, records]) => records);
  } while (callers.length > 0);
  return going;
}

function withdrawMarked(
  agent: Agent,
  session: SessionRecords,
  own: Tombstone[],
  shared: SharedTombstones,
  sourceRecords: StoredRecord[],
): Withdrawn {
  const everything = threadsOf(session).flat();
  const known = [...sourceRecords, ...everything];
  const ownByKey = groupBy(own, ({ key }) => key);
  const tombstonesOn = (record: StoredRecord) => [
    ...(ownByKey.get(keyOf(record)) ?? []),
    ...tombstonesReaching(record, shared),
  ];
  const marked = known.filter((record) => tombstonesOn(record).length > 0);
  if (own.length === 0 && marked.length === 0) return NOTHING;

  // Only records withdrawn by name take others with them, so that a later run finds no more.
  const named = new Set(
    marked.filter((record) => tombstonesOn(record).some(({ along }) => !along)),
  );
  const namedKeys = new Set([...named].map(keyOf));
  const answers = answersTo([...named], known);
  const keys = new Set([...marked, ...answers, ...asidesBefore(namedKeys, known)].map(keyOf));
  const parts = new Set(marked.flatMap(tombstonesOn).flatMap(({ part }) => part ?? []));
  // A title or pull request goes only if this session also copied records from its session.
  const isCopiedLabel = (record: StoredRecord) =>
    shared.get(labelKey(agent, record) ?? '')?.some(({ part = '' }) => parts.has(part)) ?? false;
  const replyIds = new Map([...replyIdsOf(everything), ...replyIdsOf(sourceRecords)]);
  const isCopy = copyFinder(agent, [...named, ...answers].filter(holdsContent), replyIds);
  const mustGo = (record: StoredRecord) =>
    keys.has(keyOf(record)) ||
    GENERATED_TITLES.has(record.type) ||
    isCopiedLabel(record) ||
    isCopy(record);
  const going = new Set(everything.filter(holdsContent).filter(mustGo));
  const tombstones = [...going]
    .filter(({ type }) => type !== 'agent-meta')
    .flatMap((record) =>
      [...tombstonesOf(agent, record), ...originTombstones(record)].map((tombstone): Tombstone =>
        named.has(record) ? tombstone : { ...tombstone, along: true },
      ),
    );

  const calls = callsIn(agent, known);
  for (const [id, records] of withdrawnSubagents(session, own, [...named], calls)) {
    tombstones.push({ agent: id });
    for (const record of records.filter(holdsContent)) going.add(record);
  }
  empty(session, going);

  const onFiles = fileCalls(calls).filter(({ record }) => namedKeys.has(keyOf(record)));
  const left = threadsOf(session).flat();
  const copies = fileCopyTombstones(agent, left, onFiles);
  const carriers = new Set([...own, ...copies].map(({ fileCopy }) => fileCopy));
  for (const record of left) if (carriers.has(keyOf(record))) agent.dropFile(record);
  return {
    tombstones: tombstones.concat(copies),
    records: [...going],
    paths: new Set(onFiles.map(({ path }) => path)),
  };
}

/**
 * Empties, in place, every record that the tombstones reach. `sourceRecords` still have the text of
 * records that were emptied earlier, by which new copies of them are recognised.
 */
export function withdraw(
  agent: Agent,
  session: SessionRecords,
  own: Tombstone[],
  shared: SharedTombstones,
  sourceRecords: StoredRecord[] = [],
): Withdrawn {
  if (own.length === 0 && shared.size === 0) return NOTHING;
  const whole = own.find((tombstone) => tombstone.session);
  const gone = whole
    ? withdrawWhole(agent, session, whole)
    : withdrawMarked(agent, session, own, shared, sourceRecords);
  const written = new Set(own.map((tombstone) => JSON.stringify(tombstone)));
  const tombstones = gone.tombstones.filter((one) => !written.has(JSON.stringify(one)));
  return { ...gone, tombstones };
}

import type { Agent } from '../agents/agent.ts';
import { callsIn } from '../agents/calls.ts';
import { keyOf, threadsOf, type SessionRecords, type StoredRecord } from '../model/records.ts';
import { groupBy } from '../util/collections.ts';
import { answersTo, asidesBefore, copyFinder, fileCalls, fileCopyTombstones } from './copies.ts';
import type { Tombstone } from './layout.ts';
import { withdrawnSubagents } from './subagents.ts';
import {
  holdsContent,
  isCopiedLabel,
  originTombstones,
  ownPart,
  skeletonOf,
  tombstonesOf,
  tombstonesReaching,
  type SharedTombstones,
} from './tombstones.ts';

/** The agent writes these about the whole conversation, so any message may be in one. */
const MADE_TITLES = new Set(['ai-title', 'summary']);

export interface Withdrawn {
  /** Lines to add to the session's tombstones, for what was found to go with them. */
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
  for (const [agent, records] of session.agents) session.agents.set(agent, emptied(records));
}

function withdrawWhole(agent: Agent, session: SessionRecords, { after }: Tombstone): Withdrawn {
  const records = threadsOf(session).flat().filter(holdsContent);
  const tombstones = ownPart(agent, session.main, after);
  empty(session, new Set(records));
  return { tombstones, records, paths: new Set() };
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

  // Only what was named decides what else goes, so that a later run finds no more than this one.
  const named = new Set(
    marked.filter((record) => tombstonesOn(record).some(({ along }) => !along)),
  );
  const namedKeys = new Set([...named].map(keyOf));
  const answers = answersTo([...named], known);
  const keys = new Set([...marked, ...answers, ...asidesBefore(namedKeys, known)].map(keyOf));
  const parts = new Set(marked.flatMap(tombstonesOn).flatMap(({ part }) => part ?? []));
  const isCopy = copyFinder(agent, [...named, ...answers].filter(holdsContent));
  const going = new Set(
    everything
      .filter(holdsContent)
      .filter(
        (record) =>
          keys.has(keyOf(record)) ||
          MADE_TITLES.has(record.type) ||
          isCopiedLabel(agent, record, shared, parts) ||
          isCopy(record),
      ),
  );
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
 * Empties, in place, every record that the tombstones reach. `sourceRecords` are the source's records, which
 * still have the words of those that were emptied earlier.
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
  return {
    ...gone,
    tombstones: gone.tombstones.filter((tombstone) => !written.has(JSON.stringify(tombstone))),
  };
}

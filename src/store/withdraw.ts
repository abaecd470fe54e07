import { groupBy } from '../model/collections.ts';
import { keyOf, threadsOf, type SessionRecords, type StoredRecord } from '../model/records.ts';
import { answersTo, asidesBefore, copyFinder } from './copies.ts';
import { dropFileCopies, fileCallsIn, fileCopyMarks } from './file-copies.ts';
import type { Mark } from './layout.ts';
import { isCopiedLabel, marksOf, marksReaching, originMarks, ownPart } from './marks.ts';
import { holdsContent, skeletonOf } from './skeleton.ts';
import { agentsGoingWith } from './subagents.ts';
import type { SharedMarks } from './withdrawals.ts';

/** Claude Code writes these about the whole conversation, so any message may be in one. */
const MADE_TITLES = new Set(['ai-title', 'summary']);

export interface Withdrawn {
  /** Lines to add to the session's marks, for what was found to go with them. */
  marks: Mark[];
  /** The records that were emptied just now, as they were. */
  records: StoredRecord[];
  /** The files that the withdrawn calls read or changed. */
  paths: Set<string>;
}

const NOTHING: Withdrawn = { marks: [], records: [], paths: new Set() };

function empty(session: SessionRecords, going: Set<StoredRecord>): void {
  const emptied = (records: StoredRecord[]) =>
    records.map((record) => (going.has(record) ? skeletonOf(record) : record));
  session.main = emptied(session.main);
  for (const [agent, records] of session.agents) session.agents.set(agent, emptied(records));
}

function withdrawWhole(session: SessionRecords, { after }: Mark): Withdrawn {
  const records = threadsOf(session).flat().filter(holdsContent);
  const marks = ownPart(session.main, after);
  empty(session, new Set(records));
  return { marks, records, paths: new Set() };
}

function withdrawMarked(
  session: SessionRecords,
  own: Mark[],
  shared: SharedMarks,
  witnesses: StoredRecord[],
): Withdrawn {
  const everything = threadsOf(session).flat();
  const known = [...witnesses, ...everything];
  const ownByKey = groupBy(own, ({ key }) => key);
  const marksOn = (record: StoredRecord) => [
    ...(ownByKey.get(keyOf(record)) ?? []),
    ...marksReaching(record, shared),
  ];
  const marked = known.filter((record) => marksOn(record).length > 0);
  if (own.length === 0 && marked.length === 0) return NOTHING;

  // Only what was named decides what else goes, so that a later run finds no more than this one.
  const named = new Set(marked.filter((record) => marksOn(record).some(({ along }) => !along)));
  const namedKeys = new Set([...named].map(keyOf));
  const answers = answersTo([...named], known);
  const keys = new Set([...marked, ...answers, ...asidesBefore(namedKeys, known)].map(keyOf));
  const parts = new Set(marked.flatMap(marksOn).flatMap(({ part }) => part ?? []));
  const isCopy = copyFinder([...named, ...answers].filter(holdsContent));
  const going = new Set(
    everything
      .filter(holdsContent)
      .filter(
        (record) =>
          keys.has(keyOf(record)) ||
          MADE_TITLES.has(record.type) ||
          isCopiedLabel(record, shared, parts) ||
          isCopy(record),
      ),
  );
  const marks = [...going]
    .filter(({ type }) => type !== 'agent-meta')
    .flatMap((record) =>
      [...marksOf(record), ...originMarks(record)].map((mark): Mark =>
        named.has(record) ? mark : { ...mark, along: true },
      ),
    );

  for (const [agent, records] of agentsGoingWith(session, own, [...named], known)) {
    marks.push({ agent });
    for (const record of records.filter(holdsContent)) going.add(record);
  }
  empty(session, going);

  const fileCalls = fileCallsIn(known).filter(({ call }) => namedKeys.has(keyOf(call)));
  const left = threadsOf(session).flat();
  const copies = fileCopyMarks(left, fileCalls);
  dropFileCopies(left, [...own, ...copies]);
  return {
    marks: marks.concat(copies),
    records: [...going],
    paths: new Set(fileCalls.map(({ path }) => path)),
  };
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
  if (own.length === 0 && shared.size === 0) return NOTHING;
  const whole = own.find((mark) => mark.session);
  const gone = whole
    ? withdrawWhole(session, whole)
    : withdrawMarked(session, own, shared, witnesses);
  const written = new Set(own.map((mark) => JSON.stringify(mark)));
  return { ...gone, marks: gone.marks.filter((mark) => !written.has(JSON.stringify(mark))) };
}

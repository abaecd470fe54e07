import { keyOf, threadsOf, type SessionRecords, type StoredRecord } from '../model/records.ts';
import { copyFinder } from './copies.ts';
import { dropFileCopies, fileCallsIn, fileCopyMarks } from './file-copies.ts';
import type { Mark } from './layout.ts';
import { isCopiedLabel, isCopy, marksOf, originMarks, ownPart } from './marks.ts';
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
  const keys = new Set(own.map(({ key }) => key));

  const everything = threadsOf(session).flat();
  const isMarked = (record: StoredRecord) => keys.has(keyOf(record)) || isCopy(record, shared);
  const marked = [...everything, ...witnesses].filter(isMarked);
  if (own.length === 0 && marked.length === 0) return NOTHING;

  const goesWith = copyFinder(whole ? [] : marked.filter(holdsContent));
  const going = new Set(
    everything.filter(
      (record) =>
        whole ??
        (isMarked(record) ||
          MADE_TITLES.has(record.type) ||
          isCopiedLabel(record, shared) ||
          goesWith(record)),
    ),
  );
  const marks = whole ? ownPart(session.main, whole.after) : [];
  for (const record of whole ? [] : [...going].filter(holdsContent)) {
    if (record.type !== 'agent-meta') marks.push(...marksOf(record), ...originMarks(record));
  }

  const known = [...everything, ...witnesses];
  for (const [agent, records] of whole ? [] : agentsGoingWith(session, own, marked, known)) {
    marks.push({ agent });
    for (const record of records) going.add(record);
  }

  const emptied = (records: StoredRecord[]) =>
    records.map((record) =>
      going.has(record) && holdsContent(record) ? skeletonOf(record) : record,
    );
  session.main = emptied(session.main);
  for (const [agent, records] of session.agents) session.agents.set(agent, emptied(records));
  const gone = new Set([...going, ...marked].map(keyOf));
  const paths = new Set(
    fileCallsIn(known).flatMap(({ path, result }) => (gone.has(keyOf(result)) ? path : [])),
  );
  const left = threadsOf(session).flat();
  marks.push(...fileCopyMarks(left, paths));
  dropFileCopies(left, [...own, ...marks]);

  const written = new Set(own.map((mark) => JSON.stringify(mark)));
  return {
    marks: marks.filter((mark) => !written.has(JSON.stringify(mark))),
    records: [...going].filter(holdsContent),
    paths,
  };
}

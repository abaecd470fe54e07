// Search with no site built, for the terminal and the MCP server.
import { join } from 'node:path';
import type { Archive, Session } from '../../archive/archive.ts';
import { filesOfNotes } from '../../archive/notes/names.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import type { Correction } from '../../search/candidates.ts';
import type { Entry, Passage } from '../../search/entry.ts';
import { hitsIn, inOrder, type Hit, type Order } from '../../search/hits.ts';
import { parseQuery, QUERY_ADVICE } from '../../search/match.ts';
import type { SearchRecord } from '../../search/records.ts';
import { SearchRun, type RankedHit } from '../../search/run.ts';
import { startsCommonWord } from '../../search/words.ts';
import { StemmaError } from '../../util/errors.ts';
import { entriesOf, remove } from '../../util/files.ts';
import { passagesFolder } from '../ingest/store-state.ts';
import type { Run } from '../run.ts';
import { prepareScratch } from '../workspace.ts';
import { MemoryIndex } from './memory-index.ts';
import { whyNoSession } from './no-match.ts';
import { recordsOf, type HeldRecord } from './records.ts';

export interface StoreSearch extends Filters {
  words: string;
  order: Order;
  limit: number;
}

export interface Found {
  /** The first messages that hold every term as it was typed, and how many there are in all. */
  hits: Hit[];
  total: number;
  /** The first of the ranked results that people see. */
  best: RankedHit[];
  hasMore: boolean;
  corrections: Correction[];
  /** Set when nothing was found. */
  whyNone: string | undefined;
}

async function noteRecords(run: Run, archive: Archive): Promise<SearchRecord[]> {
  const names = filesOfNotes(run.workspace.notes);
  if (names.length === 0) return [];
  const { searchableNotes } = await import('../notes/publish.ts');
  return searchableNotes(run, archive, names);
}

/** The records cut to the selection's dates. A session's id is found whenever the session is chosen. */
async function inPeriod(records: HeldRecord[], selection: Selection): Promise<HeldRecord[]> {
  if (!selection.hasDates) return records;
  const kept: HeldRecord[] = [];
  for (const record of records) {
    const read = async (): Promise<Entry> => {
      const { subject, passages } = await record.read();
      const isKept = ({ kind, time }: Passage) => kind === 'session' || selection.overlaps(time);
      return { subject, passages: passages.filter(isKept) };
    };
    if ((await read()).passages.length > 0) kept.push({ ...record, read });
  }
  return kept;
}

async function bestOf(index: MemoryIndex, { words, order, limit }: StoreSearch) {
  const search = await SearchRun.start(words, order, index);
  // An order by date is exact only when every candidate has been read.
  while (!search.isDone && (order !== 'relevance' || search.hits.length <= limit))
    await search.step();
  const all = order === 'relevance' ? search.hits : inOrder(search.hits, order);
  return {
    best: all.slice(0, limit),
    hasMore: all.length > limit,
    corrections: search.corrections,
  };
}

export async function searchStore(run: Run, archive: Archive, wanted: StoreSearch): Promise<Found> {
  const { workspace, reporter } = run;
  const { words, order, limit, ...filters } = wanted;
  const query = parseQuery(words);
  if (query.length === 0)
    throw new StemmaError('That cannot be searched for.', { hint: QUERY_ADVICE });
  prepareScratch(workspace);
  const folder = passagesFolder(workspace);
  for (const { name } of entriesOf(folder))
    if (!archive.sessions.has(name) && !name.startsWith('.')) remove(join(folder, name));

  const selection = new Selection(filters);
  const sessions = selection.sessionsOf(archive);
  const done = reporter.stage('Searching', sessions.length);
  // A record's words leave out the common ones.
  const needed = query.flatMap((term) => term.words).filter((word) => !startsCommonWord(word));
  const held: HeldRecord[] = [];
  let hits: Hit[] = [];
  let total = 0;
  for (const session of sessions) {
    for (const record of await inPeriod(await recordsOf(workspace, archive, session), selection)) {
      held.push(record);
      if (!needed.every((word) => record.words.includes(word))) continue;
      const entry = await record.read();
      if (entry.subject.kind !== undefined) continue;
      const found = hitsIn(entry, query).filter(({ kind }) => kind === undefined);
      hits = hits.concat(found);
      total += found.length;
    }
    if (hits.length > 2 * limit) hits = inOrder(hits, order).slice(0, limit);
    done();
  }

  const notes = (await noteRecords(run, archive)).map((record) => ({
    ...record,
    read: () => Promise.resolve(record.entry),
  }));
  const ownNotes = notes.filter(({ filters }) => selection.holdsNote(filters));
  const chosen = held.concat(await inPeriod(ownNotes, selection));
  const everyRecord = async () => {
    const read = (session: Session) => recordsOf(workspace, archive, session);
    return [...(await Promise.all([...archive.sessions.values()].map(read))).flat(), ...notes];
  };
  const index = new MemoryIndex(
    chosen,
    selection.isEverything ? () => Promise.resolve(chosen) : everyRecord,
  );
  const ranked = await bestOf(index, wanted);
  const advice = `Nothing found. Try other words${selection.isEverything ? '' : ', or fewer filters'}.`;
  const whyNone = ranked.best.length > 0 ? undefined : (whyNoSession(archive, filters) ?? advice);
  return { hits: inOrder(hits, order).slice(0, limit), total, ...ranked, whyNone };
}

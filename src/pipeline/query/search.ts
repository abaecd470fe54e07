// Search with no site built, for the terminal and the MCP server.
import { join } from 'node:path';
import type { Archive } from '../../archive/archive.ts';
import { filesOfNotes } from '../../archive/notes/names.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { routes } from '../../model/routes.ts';
import type { Correction } from '../../search/candidates.ts';
import type { Entry } from '../../search/entry.ts';
import { hitsIn, inOrder, type Hit, type Order } from '../../search/hits.ts';
import { parseQuery, QUERY_ADVICE } from '../../search/match.ts';
import type { SearchRecord } from '../../search/records.ts';
import { SearchRun, type RankedHit } from '../../search/run.ts';
import { StemmaError } from '../../util/errors.ts';
import { entriesOf, remove } from '../../util/files.ts';
import { passagesFolder } from '../ingest/store-state.ts';
import type { Run } from '../run.ts';
import { prepareScratch } from '../workspace.ts';
import { MemoryIndex, recordsOf } from './memory-index.ts';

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
}

/** Past this much indexed text, a record's passages are read again if it ranks among the best. */
const HELD_CHARACTERS = 10_000_000;

async function noteRecords(run: Run, archive: Archive): Promise<SearchRecord[]> {
  const names = filesOfNotes(run.workspace.notes);
  if (names.length === 0) return [];
  const { searchableNotes } = await import('../notes/publish.ts');
  return searchableNotes(run, archive, names);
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
  const inPeriod = ({ subject, passages }: Entry): Entry => ({
    subject,
    passages: passages.filter(({ time }) => selection.overlaps(time)),
  });
  const sessions = selection.sessionsOf(archive);
  const done = reporter.stage('Searching', sessions.length);
  const index = new MemoryIndex();
  let hits: Hit[] = [];
  let [total, held] = [0, 0];
  for (const session of sessions) {
    const subject = { href: routes.session(session.id), title: session.title };
    (await recordsOf(workspace, archive, session)).forEach((record, at) => {
      const entry = inPeriod(record.entry);
      if (entry.passages.length === 0) return;
      held += record.content.length;
      if (held < HELD_CHARACTERS) index.add(record, () => Promise.resolve(entry));
      else
        index.add(record, async () =>
          inPeriod(
            (await recordsOf(workspace, archive, session))[at]?.entry ?? { subject, passages: [] },
          ),
        );
      if (entry.subject.kind !== undefined) return;
      for (const hit of hitsIn(entry, query).filter(({ kind }) => kind === undefined)) {
        hits.push(hit);
        total += 1;
      }
    });
    if (hits.length > 2 * limit) hits = inOrder(hits, order).slice(0, limit);
    done();
  }
  for (const record of await noteRecords(run, archive)) {
    const entry = inPeriod(record.entry);
    if (selection.holdsNote(record.filters)) index.add(record, () => Promise.resolve(entry));
  }
  return { hits: inOrder(hits, order).slice(0, limit), total, ...(await bestOf(index, wanted)) };
}

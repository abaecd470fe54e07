// The index of a search with no site built: the search page's records, from a cache.
import { join } from 'node:path';
import type { Archive, Session } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import type { Index } from '../../search/candidates.ts';
import type { Entry } from '../../search/entry.ts';
import type { SearchRecord } from '../../search/records.ts';
import { Vocabulary } from '../../search/spelling.ts';
import { sessionFingerprint } from '../../store/layout.ts';
import { Cache } from '../cache.ts';
import { passagesFolder } from '../ingest/store-state.ts';
import type { Workspace } from '../workspace.ts';

/** Cached in a file for each session, so that only one session's text is held at a time. */
export async function recordsOf(
  workspace: Workspace,
  archive: Archive,
  session: Session,
): Promise<SearchRecord[]> {
  const { store, config } = workspace;
  const { id, descent, title, place } = session;
  const inputs = [sessionFingerprint(store, id), descent, title, place, config.search];
  const cache = new Cache<SearchRecord[]>(join(passagesFolder(workspace), id), inputs);
  const known = cache.entries.get(id);
  if (known) return known;

  const { openSession } = await import('../../archive/open.ts');
  const { sessionRecords } = await import('../../emit/passages.ts');
  const records = sessionRecords(openSession(store, contextOf(archive, session)), config.search);
  cache.save(new Map([[id, records]]));
  return records;
}

/** The places of the keys in `content` that start so. */
function placesIn(content: string, start: string): number[] {
  const places: number[] = [];
  let [place, counted] = [0, 0];
  if (content.startsWith(start)) places.push(0);
  for (
    let at = content.indexOf(` ${start}`);
    at !== -1;
    at = content.indexOf(` ${start}`, at + 1)
  ) {
    for (; counted <= at; counted = content.indexOf(' ', counted) + 1) place += 1;
    places.push(place);
  }
  return places;
}

/** Holds the records' keys, and for each a way to read its passages. */
export class MemoryIndex implements Index {
  private readonly held: (Pick<SearchRecord, 'content' | 'words'> & {
    read: () => Promise<Entry>;
  })[] = [];

  add({ content, words }: SearchRecord, read: () => Promise<Entry>): void {
    this.held.push({ content, words, read });
  }

  records = () => Promise.resolve(this.held.map((_, at) => String(at)));

  lookUp = (start: string) => {
    const all = this.held.map(({ content }, at) => [String(at), placesIn(content, start)] as const);
    return Promise.resolve(new Map(all.filter(([, places]) => places.length > 0)));
  };

  read = (record: string) =>
    this.held[Number(record)]?.read() ?? Promise.reject(new RangeError(record));

  words = (letter: string) => {
    const vocabulary = new Vocabulary();
    const wanted = new RegExp(`\\b${letter}\\w+`, 'g');
    for (const { words } of this.held) vocabulary.add(words.match(wanted)?.join(' ') ?? '');
    return Promise.resolve(vocabulary.startingWith(letter));
  };
}

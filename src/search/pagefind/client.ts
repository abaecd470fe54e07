// Asks Pagefind which records may answer a query, and reads those a few at a time.
import type { Entry, Facets } from '../entry.ts';
import type { Query } from '../match.ts';
import { indexKeys } from '../words.ts';
import { requireWholeIndex } from './lost-pieces.ts';

export interface Candidate {
  id: string;
  score: number;
  data: () => Promise<{ raw_url: string; content: string }>;
}

export interface Candidates {
  records: Candidate[];
  /** How many of the first may hold the whole query as a phrase. */
  promising: number;
}

interface Options {
  filters: Facets;
  sort?: { date: 'asc' | 'desc' };
}

/** What we use of Pagefind's browser module, which ships no types. */
interface Pagefind {
  search: (words: string | null, options: Options) => Promise<{ results: Candidate[] }>;
}

async function load(folders: string[]): Promise<Pagefind[]> {
  const { createInstance } = (await import(
    /* @vite-ignore */ `${folders[0] ?? ''}pagefind.js`
  )) as {
    createInstance: (options: object) => Pagefind;
  };
  // A worker is a second copy of the code to download and start before the first answer.
  const open = (basePath: string) => createInstance({ basePath, noWorker: true });
  // They share one WebAssembly module, and would overwrite it if they all started at once.
  const first = open(folders[0] ?? '');
  // Its init() returns before the module has loaded, but a search for nothing waits for it.
  if (folders.length > 1) await first.search('', { filters: {} });
  return [first, ...folders.slice(1).map(open)];
}

interface Ranked {
  record: Candidate;
  /** It holds the whole query as a phrase. */
  isExact: boolean;
  /** Lower comes first. */
  rank: number;
}

async function ask(pagefind: Pagefind, query: Query, options: Options): Promise<Ranked[]> {
  const holdersOf = async (words: string[]) => {
    const { results } = await pagefind.search(`"${words.join(' ')}"`, options);
    return new Set(results.map(({ id }) => id));
  };
  const keys = keysOf(query);
  // With only common words to go by, every record is a candidate.
  let { results } = await pagefind.search(keys.join(' ') || null, options);
  for (const { words, isOpen } of query) {
    const whole = indexKeys(isOpen ? words.slice(0, -1) : words);
    if (whole.length < (isOpen ? 2 : 1)) continue;
    const holders = await holdersOf(whole);
    results = results.filter(({ id }) => holders.has(id));
  }
  // A hit for a single term is as good as a phrase.
  const exact =
    options.sort || keys.length === 0 || query.length === 1 ? undefined : await holdersOf(keys);
  // Pagefind gives no dates, but sessions are spread evenly over shards, so places compare.
  return results.map((record, at) => {
    const rank = options.sort ? at / results.length : -record.score;
    return { record, isExact: exact?.has(record.id) ?? false, rank };
  });
}

export class SearchIndex {
  private shards: Promise<Pagefind[]> | undefined;

  constructor(private readonly folders: string[]) {}

  /** The records that may hold a match. By relevance, those with the very phrase come first. */
  async candidates(query: Query, options: Options): Promise<Candidates> {
    const shards = await (this.shards ??= load(this.folders));
    const answers = await Promise.all(
      shards.map(async (shard) => {
        const ranked = await ask(shard, query, options);
        // A shard that lacks a word falls back on a shorter one, which would end the search early.
        const doubted = shards.length > 1 ? ranked[0] : undefined;
        return !doubted || (await readCandidate(doubted.record, query)) ? ranked : [];
      }),
    );
    requireWholeIndex();
    const ranked = answers
      .flat()
      .sort((a, b) => Number(b.isExact) - Number(a.isExact) || a.rank - b.rank);
    return {
      records: ranked.map(({ record }) => record),
      promising: ranked.filter(({ isExact }) => isExact).length,
    };
  }
}

function keysOf(query: Query): string[] {
  return indexKeys(query.flatMap(({ words }) => words));
}

/**
 * Undefined when the record lacks one of the words. Pagefind offers such a record only when no
 * record has that word, having fallen back to a shorter one, so the search is then over.
 */
export async function readCandidate(
  candidate: Candidate,
  query: Query,
): Promise<Entry | undefined> {
  const { raw_url: entry, content } = await candidate.data();
  return keysOf(query).every((key) => content.includes(key))
    ? (JSON.parse(entry) as Entry)
    : undefined;
}

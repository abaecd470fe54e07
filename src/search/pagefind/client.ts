// Asks Pagefind which records may answer a query, and reads those a few at a time.
import type { Entry, Facets } from '../entry.ts';
import { hitsIn, inOrder, type Hit, type Order } from '../hits.ts';
import type { Query } from '../match.ts';
import { indexKeys } from '../words.ts';

export interface Candidate {
  id: string;
  score: number;
  data: () => Promise<{ raw_url: string; content: string }>;
}

export interface Candidates {
  records: Candidate[];
  /** How many records, at the start of the list, may hold the whole query as a phrase. */
  phraseCandidates: number;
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
  // The shards share one WebAssembly module, and would overwrite it if all started at once.
  const first = open(folders[0] ?? '');
  // Pagefind's init() returns before the module has loaded, but an empty search waits for it.
  if (folders.length > 1) await first.search('', { filters: {} });
  return [first, ...folders.slice(1).map(open)];
}

interface Ranked {
  record: Candidate;
  /** The record holds the whole query as a phrase. */
  isExact: boolean;
  /** Lower comes first. */
  rank: number;
}

async function searchShard(pagefind: Pagefind, query: Query, options: Options): Promise<Ranked[]> {
  const recordsWith = async (words: string[]) => {
    const { results } = await pagefind.search(`"${words.join(' ')}"`, options);
    return new Set(results.map(({ id }) => id));
  };
  const keys = keysOf(query);
  // With only common words to go by, every record is a candidate.
  let { results } = await pagefind.search(keys.join(' ') || null, options);
  for (const { words, isPrefix } of query) {
    const whole = indexKeys(isPrefix ? words.slice(0, -1) : words);
    if (whole.length < (isPrefix ? 2 : 1)) continue;
    const matching = await recordsWith(whole);
    results = results.filter(({ id }) => matching.has(id));
  }
  // A hit for a single term is as good as a phrase.
  const exact =
    options.sort || keys.length === 0 || query.length === 1 ? undefined : await recordsWith(keys);
  // Pagefind gives no dates, but sessions are spread evenly, so positions compare across shards.
  return results.map((record, at) => {
    const rank = options.sort ? at / results.length : -record.score;
    return { record, isExact: exact?.has(record.id) ?? false, rank };
  });
}

export class SearchIndex {
  private shards: Promise<Pagefind[]> | undefined;

  constructor(private readonly folders: string[]) {}

  /** The records that may hold a match. By relevance, those with the exact phrase come first. */
  async candidates(query: Query, options: Options): Promise<Candidates> {
    const shards = await (this.shards ??= load(this.folders));
    const answers = await Promise.all(
      shards.map(async (shard) => {
        const ranked = await searchShard(shard, query, options);
        // A shard that lacks a word falls back on a shorter one, which would end the search early.
        const best = shards.length > 1 ? ranked[0] : undefined;
        return !best || (await readCandidate(best.record, query)) ? ranked : [];
      }),
    );
    if (isPieceLost) throw new Error('A piece of the search index could not be fetched.');
    const ranked = answers
      .flat()
      .sort((a, b) => Number(b.isExact) - Number(a.isExact) || a.rank - b.rank);
    return {
      records: ranked.map(({ record }) => record),
      phraseCandidates: ranked.filter(({ isExact }) => isExact).length,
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
async function readCandidate(candidate: Candidate, query: Query): Promise<Entry | undefined> {
  const { raw_url: entry, content } = await candidate.data();
  return keysOf(query).every((key) => content.includes(key))
    ? (JSON.parse(entry) as Entry)
    : undefined;
}

// Pagefind takes a piece of its index that it could not fetch for one with no matches, and does not
// ask for it again. That happens offline, and in a tab that was open while the site was deployed.

const PIECE = /\.pf_(?:index|filter)$/;
const plainFetch = fetch;
let isPieceLost = false;

window.fetch = async (input, options) => {
  let isWhole = false;
  try {
    const response = await plainFetch(input, options);
    isWhole = response.ok;
    return response;
  } finally {
    if (!isWhole && typeof input === 'string' && PIECE.test(input)) isPieceLost = true;
  }
};

const RECORDS_AT_ONCE = 8;
const HITS_PER_STEP = 10;

/** Words can share a record without sharing a message, so a step may have to read on. */
const MOST_RECORDS_PER_STEP = 96;

/** One query's progress through its candidate records, which are read a screenful at a time. */
export class SearchRun {
  private unread: Candidate[];
  /** How many unread records may hold the exact phrase. Zero once the phrase has been found. */
  private phraseCandidates: number;

  constructor(
    { records, phraseCandidates }: Candidates,
    private readonly query: Query,
    private readonly order: Order,
  ) {
    this.unread = records;
    this.phraseCandidates = phraseCandidates;
  }

  get isDone(): boolean {
    return this.unread.length === 0;
  }

  /** Reads a screenful. As it goes, it gives all of this step's hits so far, in their order. */
  async *step(): AsyncGenerator<Hit[]> {
    let hits: Hit[] = [];
    for (let read = 0; read < MOST_RECORDS_PER_STEP; read += RECORDS_AT_ONCE) {
      if (this.isDone || (hits.length >= HITS_PER_STEP && this.phraseCandidates <= 0)) return;
      const batch = this.unread.slice(0, RECORDS_AT_ONCE);
      const entries = await Promise.all(batch.map((record) => readCandidate(record, this.query)));
      this.unread = entries.some(Boolean) ? this.unread.slice(RECORDS_AT_ONCE) : [];
      const found = entries.flatMap((entry) => (entry ? hitsIn(entry, this.query) : []));
      this.phraseCandidates = found.some((hit) => hit.isPhrase)
        ? 0
        : this.phraseCandidates - batch.length;
      hits = inOrder([...hits, ...found], this.order);
      if (found.length > 0) yield hits;
    }
  }
}

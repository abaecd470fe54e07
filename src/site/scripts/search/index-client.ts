// Asks Pagefind which records may answer a query, and reads those a few at a time.
import type { Entry, Facets } from '../../../emit/search/entry.ts';
import type { Query } from '../../../emit/search/match.ts';
import { indexKeys } from '../../../emit/search/words.ts';

export interface Candidate {
  id: string;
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
  options: (options: object) => Promise<void>;
  search: (words: string | null, options: Options) => Promise<{ results: Candidate[] }>;
}

export class SearchIndex {
  private pagefind: Promise<Pagefind> | undefined;

  constructor(private readonly folder: string) {}

  private load(): Promise<Pagefind> {
    return (this.pagefind ??= import(/* @vite-ignore */ `${this.folder}pagefind.js`).then(
      async (pagefind: Pagefind) => {
        // A worker is a second copy of the code to download and start before the first answer.
        await pagefind.options({ noWorker: true });
        return pagefind;
      },
    ));
  }

  /** The records that may hold a match. By relevance, those with the very phrase come first. */
  async candidates(query: Query, options: Options): Promise<Candidates> {
    const pagefind = await this.load();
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
    if (options.sort || keys.length === 0 || query.length === 1)
      return { records: results, promising: 0 };
    const exact = await holdersOf(keys);
    const records = results.toSorted((a, b) => Number(exact.has(b.id)) - Number(exact.has(a.id)));
    return { records, promising: exact.size };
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

// Pagefind as the search page's index. It is asked for one key at a time, and ranks nothing.
import type { Index } from '../candidates.ts';
import type { Entry, Facets } from '../entry.ts';
import type { Order } from '../hits.ts';

interface Result {
  id: string;
  /** The places of the words that matched. */
  words: number[];
  data: () => Promise<{ raw_url: string }>;
}

interface Options {
  filters: Facets;
  sort?: { date: 'asc' | 'desc' };
}

/** What we use of Pagefind's browser module, which ships no types. */
interface Pagefind {
  search: (words: string | null, options: Options) => Promise<{ results: Result[] }>;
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

// Pagefind takes a piece of its index that it could not fetch for one with no matches, and does not
// ask for it again. That happens offline, and in a tab that was open while the site was deployed.

const PIECE = /\.pf_(?:index|filter)$/;
const plainFetch = fetch;
let isPieceLost = false;

/** Every shard asks for the module from its own folder, though only the first has it or uses it. */
let module: Promise<Response> | undefined;

window.fetch = async (input, options) => {
  if (typeof input === 'string' && input.endsWith('.pagefind'))
    return (await (module ??= plainFetch(input))).clone();
  let isWhole = false;
  try {
    const response = await plainFetch(input, options);
    isWhole = response.ok;
    return response;
  } finally {
    if (!isWhole && typeof input === 'string' && PIECE.test(input)) isPieceLost = true;
  }
};

export class PagefindIndex {
  private shards: Promise<Pagefind[]> | undefined;
  private readonly results = new Map<string, Result>();
  /** Typing asks again for most of what the last query asked for. */
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(private readonly folders: string[]) {}

  filtered(filters: Facets, order: Order): Index {
    const sort =
      order === 'relevance' ? {} : { sort: { date: order === 'newest' ? 'desc' : 'asc' } as const };
    return {
      records: () =>
        this.once(['records', filters, order], async () => {
          // The shards are in order of date.
          const shards = await this.search(null, { filters, ...sort });
          const results = (order === 'oldest' ? shards : shards.toReversed()).flat();
          for (const result of results) this.results.set(result.id, result);
          return results.map(({ id }) => id);
        }),
      lookUp: (start) =>
        this.once(['key', start, filters], async () => {
          const results = (await this.search(start, { filters })).flat();
          return new Map(results.map(({ id, words }) => [id, words.toSorted((a, b) => a - b)]));
        }),
      read: (id) =>
        this.once(
          ['record', id],
          async () => JSON.parse((await this.results.get(id)?.data())?.raw_url ?? '') as Entry,
        ),
      words: (letter) =>
        this.once(['words', letter], async () => {
          const lists = this.folders.map(async (folder) => {
            const response = await fetch(`${folder}words/${letter}.json`);
            return (await response.json()) as string[];
          });
          return (await Promise.all(lists)).flat();
        }),
    };
  }

  /** A failure is not kept, so the next query tries again. */
  private once<T>(question: unknown[], ask: () => Promise<T>): Promise<T> {
    const name = JSON.stringify(question);
    const answer = this.answers.get(name) ?? ask();
    this.answers.set(name, answer);
    answer.catch(() => this.answers.delete(name));
    return answer as Promise<T>;
  }

  private async search(key: string | null, options: Options): Promise<Result[][]> {
    const shards = await (this.shards ??= load(this.folders));
    const answers = await Promise.all(shards.map((shard) => shard.search(key, options)));
    if (isPieceLost) throw new Error('A piece of the search index could not be fetched.');
    return answers.map(({ results }) => results);
  }
}

import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setImmediate } from 'node:timers/promises';
import type { CustomRecord, IndexFile, PagefindIndex } from 'pagefind';
import { chunks } from '../../util/collections.ts';
import { errorMessage, StemmaError } from '../../util/errors.ts';
import { readText } from '../../util/files.ts';
import type { SearchRecord } from '../records.ts';
import { Vocabulary } from '../spelling.ts';
import type { Shard } from './shards.ts';

/** Each word of a query downloads one chunk of the index, which is 30 kB by default. */
const CHUNK_SIZE = 6000;

/** Pagefind's own interfaces and its worker, which the search page does not use. */
const UNUSED = /^pagefind-(?!entry)/;

/** The same in every shard, so the search page takes them from the first. */
export const PROGRAM_FILE = /^pagefind\.js$|^wasm\./;

/** Sent together, so that Pagefind has work while Node is busy rendering. */
const FILES_AT_ONCE = 32;

function forPagefind({ entry, content, filters, date }: SearchRecord): CustomRecord {
  // Only `url` comes back from Pagefind untouched and unsearched. `meta` would be searched.
  // The language is "undetermined", for which it has no stemmer, so it keeps keys as they are.
  return { url: JSON.stringify(entry), content, language: 'und', filters, sort: { date } };
}

/** Indexes the records of one shard, and returns the files of its index. */
export async function buildSearchIndex(shard: Shard): Promise<IndexFile[]> {
  // Only the environment can set this. Were it ignored, searches would only download more.
  process.env.PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE = String(CHUNK_SIZE);
  return withIndex(shard.maxFragments, async (index) => {
    const texts: string[] = [];
    for (const files of chunks(shard.files, FILES_AT_ONCE)) {
      const records = files.flatMap((file) => JSON.parse(readText(file)) as SearchRecord[]);
      for (const { words } of records) texts.push(words);
      await Promise.all(
        records.map(async (record) => checked(await index.addCustomRecord(forPagefind(record)))),
      );
    }
    // Pagefind needs no more input for this, so the words are counted meanwhile.
    const [made, lists] = await Promise.all([
      index.getFiles(),
      setImmediate(texts).then(wordLists),
    ]);
    return [...checked(made).files.filter(({ path }) => !UNUSED.test(path)), ...lists];
  });
}

function wordLists(texts: string[]): IndexFile[] {
  const vocabulary = new Vocabulary();
  for (const words of texts) vocabulary.add(words);
  return Array.from('abcdefghijklmnopqrstuvwxyz', (letter) => ({
    path: `words/${letter}.json`,
    content: Buffer.from(JSON.stringify(vocabulary.startingWith(letter))),
  }));
}

/** The error of Pagefind's client when it writes to a process that has died. */
const CLOSED = /backend (?:is )?closed/;

function stopped(cause: unknown): StemmaError {
  return new StemmaError('Pagefind stopped before it had made the search index.', {
    hint: 'It may have run out of memory: lower search.splitAboveMegabytes in the config, and build again. The store and the last site are intact.',
    cause,
  });
}

function checked<T extends { errors: string[] }>(response: T): T {
  if (response.errors.length > 0) throw new Error(`Pagefind: ${response.errors.join('; ')}`);
  return response;
}

/** Runs `use` on a new index, in a process of its own. One at a time: the client has only one. */
async function withIndex<T>(
  maxFragments: number,
  use: (index: PagefindIndex) => Promise<T>,
): Promise<T> {
  const { close, createIndex } = await import('pagefind');
  const work = async () => {
    const { index } = checked(await createIndex({ maxFragments }));
    if (!index) throw new Error('Pagefind gave neither an index nor an error.');
    return use(index);
  };
  try {
    return await new Promise<T>((resolve, reject) => {
      // The client would wait for ever for a dead process's answer, and does not expose the
      // process. Node's diagnostics channel does, as it is started.
      const watch = (message: unknown) =>
        (message as { process: ChildProcess }).process.once('exit', (code, signal) =>
          reject(stopped(signal ?? code)),
        );
      subscribe('child_process', watch);
      work().then(resolve, reject);
      unsubscribe('child_process', watch);
    });
  } catch (error) {
    throw CLOSED.test(errorMessage(error)) ? stopped(error) : error;
  } finally {
    await close();
  }
}

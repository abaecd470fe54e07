import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { basename } from 'node:path';
import type { CustomRecord, IndexFile, PagefindIndex } from 'pagefind';
import { chunks, groupBy, sum } from '../../util/collections.ts';
import { errorMessage, StemmaError } from '../../util/errors.ts';
import { readText } from '../../util/files.ts';
import { hash } from '../../util/ids.ts';
import type { SearchRecord } from '../records.ts';
import { Vocabulary } from '../spelling.ts';

/** Past this, records share files. Some hosts take 20,000 files, and pages need most of those. */
const MAX_FRAGMENTS = 4000;

/** Each word of a query downloads one chunk of the index, which is 30 kB by default. */
const CHUNK_SIZE = 6000;

/** Pagefind's own interfaces and its worker, which the search page does not use. */
const UNUSED = /^pagefind-(?!entry)/;

/** Sent together, so that Pagefind has work while Node is busy rendering. */
const FILES_AT_ONCE = 32;

/** The file's name is a hash of its contents, then the length of the text to be indexed. */
export function recordsFile(records: SearchRecord[]): { name: string; text: string } {
  const text = JSON.stringify(records);
  return { name: `${hash(text)}-${sum(records, ({ content }) => content.length)}.json`, text };
}

export function megabytesOf(recordFiles: string[]): number {
  return sum(recordFiles, (file) => Number(/(\d+)\.json$/.exec(file)?.[1])) / 1e6;
}

/**
 * Pagefind takes ninety times the indexed text in memory, and cannot update an index. So a large
 * archive's index is in shards, which are made one at a time, and only when their records change.
 */
export function shardsOf(recordFiles: string[], megabytes: number): string[][] {
  const share = megabytesOf(recordFiles) / megabytes;
  const count = share <= 1 ? 1 : 2 ** Math.ceil(Math.log2(1.5 * share));
  const shards = groupBy(
    recordFiles.toSorted(),
    (file) => parseInt(basename(file).slice(0, 6), 16) % count,
  );
  return [...shards].sort(([a], [b]) => a - b).map(([, files]) => files);
}

function forPagefind({ entry, content, filters, date }: SearchRecord): CustomRecord {
  // Only `url` comes back from Pagefind untouched and unsearched. `meta` would be searched.
  // The language is "undetermined", for which it has no stemmer, so it keeps keys as they are.
  return { url: JSON.stringify(entry), content, language: 'und', filters, sort: { date } };
}

/** Indexes the records of one shard, out of `shards`, and returns the files of its index. */
export async function buildSearchIndex(
  recordFiles: string[],
  shards: number,
): Promise<IndexFile[]> {
  // Only the environment can set this. Were it ignored, searches would only download more.
  process.env.PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE = String(CHUNK_SIZE);
  const vocabulary = new Vocabulary();
  const made = await withIndex(Math.ceil(MAX_FRAGMENTS / shards), async (index) => {
    for (const files of chunks(recordFiles, FILES_AT_ONCE)) {
      const records = files.flatMap((file) => JSON.parse(readText(file)) as SearchRecord[]);
      for (const { words } of records) vocabulary.add(words);
      await Promise.all(
        records.map(async (record) => checked(await index.addCustomRecord(forPagefind(record)))),
      );
    }
    return checked(await index.getFiles()).files;
  });
  const wordLists = Array.from('abcdefghijklmnopqrstuvwxyz', (letter) => ({
    path: `words/${letter}.json`,
    content: Buffer.from(JSON.stringify(vocabulary.startingWith(letter))),
  }));
  return [...made.filter(({ path }) => !UNUSED.test(path)), ...wordLists];
}

/** The error of Pagefind's client when it writes to a process that has died. */
const CLOSED = /backend (?:is )?closed/;

function stopped(cause: unknown): StemmaError {
  return new StemmaError('Pagefind stopped before it had made the search index.', {
    hint: 'It may have run out of memory: lower search.splitAboveMegabytes in the config, and build again. The store and the last site are intact.',
    cause,
  });
}

export function checked<T extends { errors: string[] }>(response: T): T {
  if (response.errors.length > 0) throw new Error(`Pagefind: ${response.errors.join('; ')}`);
  return response;
}

/** Runs `use` on a new index, in a process of its own. One at a time: the client has only one. */
export async function withIndex<T>(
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

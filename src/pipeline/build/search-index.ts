import { basename, join } from 'node:path';
import type { SearchRecord } from '../../emit/search/records.ts';
import { chunks, groupBy, sum } from '../../model/collections.ts';
import { readText, writeFile } from '../../model/files.ts';
import { hash } from '../../model/hash.ts';
import { checked, withIndex } from './pagefind.ts';

/** Past this, records share files. Some hosts take 20,000 files, and pages need most of those. */
const MOST_FRAGMENTS = 4000;

/** Each word of a query costs one piece of the index. At Pagefind's own size, that is 30 kB. */
const PIECE_SIZE = 6000;

/** Pagefind's own interfaces and its worker, which the search page does not use. */
const UNUSED = /^pagefind-(?!entry)/;

/** Sent together, so that Pagefind has work while this thread is busy. */
const FILES_AT_ONCE = 32;

/** Named for its contents, and for how much of them is indexed. */
export function recordsFile(records: SearchRecord[]): { name: string; text: string } {
  const text = JSON.stringify(records);
  return { name: `${hash(text)}-${sum(records, ({ content }) => content.length)}.json`, text };
}

export function megabytesOf(recordFiles: string[]): number {
  return sum(recordFiles, (file) => Number(/(\d+)\.json$/.exec(file)?.[1])) / 1e6;
}

/**
 * Pagefind takes ninety times the indexed text in memory, and can only index from the start. So a large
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

export async function writeSearchIndex(
  recordFiles: string[],
  outputPath: string,
  shards: number,
): Promise<string[]> {
  // Only the environment can set this. Were it ignored, searches would only download more.
  process.env.PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE = String(PIECE_SIZE);
  const made = await withIndex(Math.ceil(MOST_FRAGMENTS / shards), async (index) => {
    for (const files of chunks(recordFiles, FILES_AT_ONCE)) {
      const records = files.flatMap((file) => JSON.parse(readText(file)) as SearchRecord[]);
      await Promise.all(
        records.map(async (record) => checked(await index.addCustomRecord(record))),
      );
    }
    // Pagefind's own writing panics on a full disk.
    return checked(await index.getFiles()).files;
  });
  const files = made.filter(({ path }) => !UNUSED.test(path));
  for (const { path, content } of files) writeFile(join(outputPath, path), content);
  return files.map(({ path }) => path);
}

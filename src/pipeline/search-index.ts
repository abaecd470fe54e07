import { join } from 'node:path';
import { close, createIndex } from 'pagefind';
import type { SearchRecord } from '../emit/search/records.ts';
import { chunks } from '../model/collections.ts';
import { readText, writeFile } from '../model/files.ts';

/** Past this, records share files. Some hosts take 20,000 files, and pages need most of those. */
const MOST_FRAGMENTS = 4000;

/** Each word of a query costs one piece of the index. At Pagefind's own size, that is 30 kB. */
const PIECE_SIZE = 6000;

/** Pagefind's own interfaces and its worker, which the search page does not use. */
const UNUSED = /^pagefind-(?!entry)/;

/** Sent together, so that Pagefind has work while this thread is busy. */
const FILES_AT_ONCE = 64;

function checked<T extends { errors: string[] }>(response: T): T {
  if (response.errors.length > 0) throw new Error(`Pagefind: ${response.errors.join('; ')}`);
  return response;
}

/** Each file holds one unit's records. */
export async function writeSearchIndex(recordFiles: string[], outputPath: string): Promise<void> {
  // Only the environment can set this. Were it ignored, searches would only download more.
  process.env.PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE = String(PIECE_SIZE);
  try {
    const { index } = checked(await createIndex({ maxFragments: MOST_FRAGMENTS }));
    if (!index || recordFiles.length === 0) return;
    for (const files of chunks(recordFiles, FILES_AT_ONCE)) {
      const records = files.flatMap((file) => JSON.parse(readText(file)) as SearchRecord[]);
      await Promise.all(
        records.map(async (record) => checked(await index.addCustomRecord(record))),
      );
    }
    // Pagefind's own writing panics on a full disk.
    for (const { path, content } of checked(await index.getFiles()).files) {
      if (!UNUSED.test(path)) writeFile(join(outputPath, path), content);
    }
  } finally {
    await close();
  }
}

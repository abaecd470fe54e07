import { close, createIndex } from 'pagefind';
import type { SearchRecord } from '../emit/search/records.ts';
import { readText } from '../model/files.ts';

function checked<T extends { errors: string[] }>(response: T): T {
  if (response.errors.length > 0) throw new Error(`Pagefind: ${response.errors.join('; ')}`);
  return response;
}

/** Each file holds one unit's records. */
export async function writeSearchIndex(recordFiles: string[], outputPath: string): Promise<void> {
  try {
    const { index } = checked(await createIndex());
    if (!index || recordFiles.length === 0) return;
    for (const file of recordFiles) {
      const records = JSON.parse(readText(file)) as SearchRecord[];
      await Promise.all(
        records.map(async (record) => checked(await index.addCustomRecord(record))),
      );
    }
    checked(await index.writeFiles({ outputPath }));
  } finally {
    await close();
  }
}

// An edit's result carries the whole file as it was, and with it what other calls read or wrote there.
import { asObject, asString } from '../model/json.ts';
import { normalisePath } from '../model/paths.ts';
import { blocksOf, keyOf, unwrap, type StoredRecord } from '../model/records.ts';
import type { Mark } from './layout.ts';

export interface FileCall {
  path: string;
  /** The record that holds the call, and the one that holds its result. */
  call: StoredRecord;
  result: StoredRecord;
}

/** The answered calls that name a file. */
export function fileCallsIn(records: StoredRecord[]): FileCall[] {
  const asked = new Map<unknown, Omit<FileCall, 'result'>>();
  return records.flatMap((record) =>
    blocksOf(record).flatMap((block) => {
      const path = asString(asObject(block.input).file_path);
      if (path) asked.set(block.id, { path: normalisePath(path), call: record });
      const found = block.type === 'tool_result' ? asked.get(block.tool_use_id) : undefined;
      return found ? { ...found, result: record } : [];
    }),
  );
}

/** A mark for each edit that carries one of these files. */
export function fileCopyMarks(records: StoredRecord[], paths: Set<string>): Mark[] {
  return (paths.size === 0 ? [] : fileCallsIn(records))
    .filter(({ path, result }) => paths.has(path) && unwrap(result).toolUseResult?.originalFile)
    .map(({ result }) => ({ fileCopy: keyOf(result) }));
}

/** In place. */
export function dropFileCopies(records: StoredRecord[], marks: Mark[]): void {
  const keys = new Set(marks.flatMap(({ fileCopy }) => fileCopy ?? []));
  for (const record of keys.size === 0 ? [] : records) {
    const twin = keys.has(keyOf(record)) && unwrap(record).toolUseResult;
    if (twin) Object.assign(twin, { originalFile: undefined, originalFileWithdrawn: true });
  }
}

// An edit's result carries the whole file as it was, and with it what other calls read or wrote there.
import { blocksOf, keyOf, unwrap, type StoredRecord } from '../model/records.ts';
import { groupBy } from '../util/collections.ts';
import { asObject, asString } from '../util/json.ts';
import { normalisePath } from '../util/paths.ts';
import type { Tombstone } from './layout.ts';

export interface FileCall {
  path: string;
  /** The record that holds the call, and the one that holds its result. */
  call: StoredRecord;
  result: StoredRecord;
}

/** The answered calls that name a file. */
export function fileCallsIn(records: StoredRecord[]): FileCall[] {
  const asked = new Map<unknown, Omit<FileCall, 'result'>>();
  for (const call of records) {
    for (const { id, input } of blocksOf(call)) {
      const path = asString(asObject(input).file_path);
      if (path && id) asked.set(id, { path: normalisePath(path), call });
    }
  }
  return records.flatMap((result) =>
    blocksOf(result).flatMap(({ tool_use_id }) => {
      const found = asked.get(tool_use_id);
      return found ? { ...found, result } : [];
    }),
  );
}

export function carriesFile(record: StoredRecord): boolean {
  return Boolean(unwrap(record).toolUseResult?.originalFile);
}

/** A tombstone for each edit that carries a file as it was after one of these calls. */
export function fileCopyTombstones(records: StoredRecord[], withdrawn: FileCall[]): Tombstone[] {
  const byPath = groupBy(withdrawn, ({ path }) => path);
  const timeOf = (record: StoredRecord) => unwrap(record).timestamp;
  const isLater = ({ path, result }: FileCall) =>
    byPath.get(path)?.some(({ call }) => (timeOf(result) ?? 'unknown') >= (timeOf(call) ?? ''));
  return (withdrawn.length === 0 ? [] : fileCallsIn(records))
    .filter((edit) => carriesFile(edit.result) && isLater(edit))
    .map(({ result }) => ({ fileCopy: keyOf(result) }));
}

/** In place. */
export function dropFileCopies(records: StoredRecord[], tombstones: Tombstone[]): void {
  const keys = new Set(tombstones.flatMap(({ fileCopy }) => fileCopy ?? []));
  for (const record of keys.size === 0 ? [] : records) {
    const twin = keys.has(keyOf(record)) && unwrap(record).toolUseResult;
    if (twin) Object.assign(twin, { originalFile: undefined, originalFileWithdrawn: true });
  }
}

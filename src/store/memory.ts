import { recordedEdits } from '../model/edits.ts';
import type { StoredRecord } from '../model/records.ts';

/** Leaves out a file that was read again and is as it was last stored. Both sides are redacted. */
export function newVersions(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const latest = new Map(
    [...recordedEdits(stored)].map(({ path, input }) => [path, input.content]),
  );
  const changed = new Set(
    [...recordedEdits(incoming)]
      .filter(({ path, input }) => latest.get(path) !== input.content)
      .flatMap(({ result }) => [result.uuid, result.parentUuid]),
  );
  // A stored version comes back when it is redacted again.
  const known = new Set(stored.map(({ uuid }) => uuid));
  return incoming.filter(({ uuid }) => changed.has(uuid) || known.has(uuid));
}

import { keyOf, type StoredRecord } from './records.ts';

function winner(stored: StoredRecord, incoming: StoredRecord): StoredRecord {
  return stored.withdrawn || (incoming.provisional && !stored.provisional) ? stored : incoming;
}

/**
 * Nothing stored is lost or moved. An incoming record replaces its stored copy; a new one goes
 * just before the next incoming record that is already stored, or else at the end.
 */
export function mergeRecords(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const storedKeys = new Set(stored.map(keyOf));
  const matches = new Map<string, { record: StoredRecord; newBefore: StoredRecord[] }>();
  let unplaced: StoredRecord[] = [];
  for (const record of incoming) {
    if (storedKeys.has(keyOf(record))) {
      matches.set(keyOf(record), { record, newBefore: unplaced });
      unplaced = [];
    } else {
      unplaced.push(record);
    }
  }
  const merged = stored.flatMap((record) => {
    const match = matches.get(keyOf(record));
    return match ? [...match.newBefore, winner(record, match.record)] : [record];
  });
  return merged.concat(unplaced);
}

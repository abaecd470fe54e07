import { count, type Counts } from '../../model/collections.ts';
import type { StoredRecord } from '../../model/records.ts';

/** Claude Code writes these again and again, and only a change matters. */
const SETTINGS = new Set(['custom-title', 'ai-title', 'tag', 'pr-link', 'worktree-state']);

function withoutRepeats(records: StoredRecord[]): StoredRecord[] {
  const uuids = new Set<string>();
  const settings = new Map<string, string>();
  return records.filter((record) => {
    if (record.uuid !== undefined) return !uuids.has(record.uuid) && uuids.add(record.uuid);
    if (!SETTINGS.has(record.type)) return true;
    const value = JSON.stringify({ ...record, timestamp: undefined });
    return settings.get(record.type) !== value && settings.set(record.type, value);
  });
}

/**
 * Gives each record without a uuid a key that holds no text, so no redaction rule can change it.
 * Its time is preferred to its place, which shifts when a file is trimmed.
 */
export function withKeys(records: StoredRecord[]): StoredRecord[] {
  const occurrences: Counts = new Map();
  let precedingUuid = 'start';
  return withoutRepeats(records).map((record) => {
    if (record.uuid !== undefined) {
      precedingUuid = record.uuid;
      return record;
    }
    const place = record.leafUuid ?? record.timestamp ?? precedingUuid;
    const name = `${record.operation ?? record.type}/${place}`;
    count(occurrences, name);
    return { ...record, key: `${name}/${occurrences.get(name) ?? 1}` };
  });
}

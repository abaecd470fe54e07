// A label is a title, tag or pull request. Its record names the session that it is for.
import { compare } from '../util/collections.ts';
import { keyOf, recordedIdOf, type StoredRecord } from './records.ts';

const LABELS = new Set(['custom-title', 'ai-title', 'tag', 'pr-link']);

export function isLabel({ type }: StoredRecord): boolean {
  return LABELS.has(type);
}

/** Adds the labels that name this session. The last label wins, so each is placed by its time. */
export function withLabels(
  id: string,
  main: StoredRecord[],
  labels: StoredRecord[],
): StoredRecord[] {
  const names = [id, recordedIdOf(main)];
  const keys = new Set(main.map(keyOf));
  const waiting = labels
    .filter((one) => names.includes(one.sessionId) && !keys.has(keyOf(one)) && keys.add(keyOf(one)))
    .sort((a, b) => compare(a.timestamp ?? 'last', b.timestamp ?? 'last'))
    .reverse();
  if (waiting.length === 0) return main;

  const merged: StoredRecord[] = [];
  for (const record of main) {
    const isDue = () => (waiting.at(-1)?.timestamp ?? 'last') < (record.timestamp ?? '');
    while (isDue()) merged.push(...waiting.splice(-1));
    merged.push(record);
  }
  return merged.concat(waiting.reverse());
}

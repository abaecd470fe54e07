// Two clones may each have redacted something else in one record, and neither may undo the other.
import { diffArrays } from 'diff';
import { runsOf } from '../util/collections.ts';
import { parseJson } from '../util/json.ts';
import { MARKER_START, MARKERS } from './marker.ts';

const TOKENS = new RegExp(String.raw`${MARKERS.source}|\\u\w{4}|\\.|\w+|[^]`, 'g');
const MOST_EDITS = 2000;

export const redactionsIn = (text: string) => text.split(MARKER_START).length - 1;

/** One JSON text from two copies of it, with a marker wherever either has one. */
export function mostRedacted(first: string, second: string): string {
  if (first === second || redactionsIn(second) === 0) return first;
  const changes = diffArrays(first.match(TOKENS) ?? [], second.match(TOKENS) ?? [], {
    maxEditLength: MOST_EDITS,
  });
  const parts = runsOf(changes ?? [], ({ added, removed }) => added || removed).map((run) => {
    const side = (other: 'added' | 'removed') =>
      run.flatMap((change) => (change[other] ? [] : change.value)).join('');
    const [a, b] = [side('added'), side('removed')];
    // On a tie the shorter side wins, since the longer may hold the rest of a secret that has spaces.
    return (redactionsIn(a) - redactionsIn(b) || b.length - a.length) >= 0 ? a : b;
  });
  const merged = parts.join('');
  if (parseJson(merged) !== undefined) return merged;
  return redactionsIn(second) > redactionsIn(first) ? second : first;
}

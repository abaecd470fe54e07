import { isLandmark, type Line, type LineageFacts } from '../../model/lineage.ts';
import { append, compare } from '../../util/collections.ts';

/** One session's copy of a line. */
export interface Holding {
  session: LineageFacts;
  line: Line;
  at: number;
  /** How many landmarks stand before it in that session. */
  front: number;
  /** The landmark after it. */
  next: Line | undefined;
}

/** Keys of the landmarks that occur more than once. Most do not, and need no list of holders. */
function sharedKeys(sessions: LineageFacts[], keyOf: (line: Line) => string): Set<string> {
  const seenAsLandmark = new Map<string, boolean>();
  const shared = new Set<string>();
  for (const { lines } of sessions) {
    for (const line of lines) {
      if (!isLandmark(line) && !line.withdrawn) continue;
      const key = keyOf(line);
      const earlier = seenAsLandmark.get(key);
      if (earlier === undefined) seenAsLandmark.set(key, isLandmark(line));
      else if (earlier || isLandmark(line)) shared.add(key);
    }
  }
  return shared;
}

/** For each landmark that several sessions hold, its holders, in the order of `sessions`. */
export function holdersOfShared(
  sessions: LineageFacts[],
  keyOf: (line: Line) => string,
): Holding[][] {
  const shared = sharedKeys(sessions, keyOf);
  const holders = new Map<string, Holding[]>();
  for (const session of sessions) {
    let front = 0;
    let previous: Holding | undefined;
    for (const [at, line] of session.lines.entries()) {
      const key = keyOf(line);
      const isShared = shared.has(key);
      if (!isShared && !isLandmark(line)) continue;
      if (previous) previous.next = line;
      previous = isShared ? { session, line, at, front, next: undefined } : undefined;
      if (previous) append(holders, key, previous);
      front += 1;
    }
  }
  return [...holders.values()];
}

export function newestFirst(groups: Holding[][]): Holding[][] {
  return groups
    .map((holders) => ({
      holders,
      time: holders.reduce((time, { line }) => Math.min(time, line.time ?? Infinity), Infinity),
      at: holders.reduce((deepest, { at }) => Math.max(deepest, at), 0),
    }))
    .sort((a, b) => compare(b.time, a.time) || b.at - a.at)
    .map(({ holders }) => holders);
}

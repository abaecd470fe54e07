import { diffChars } from 'diff';
import { sum } from './collections.ts';

/** The candidates that look most like a mistyped word, the closest first. */
export function nearest(typed: string, candidates: string[], most = 3): string[] {
  const distanceTo = (candidate: string) =>
    sum(diffChars(typed.slice(0, 200), candidate, { ignoreCase: true }), (change) =>
      change.added || change.removed ? change.value.length : 0,
    );
  return candidates
    .map((candidate) => ({ candidate, distance: distanceTo(candidate) }))
    .filter(({ candidate, distance }) => distance <= Math.max(candidate.length, typed.length) * 0.6)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

/** An error's hint: the near matches, a line each, or `otherwise` if there are none. */
export function didYouMean(near: string[], otherwise: string): string {
  return near.length > 0 ? ['Did you mean one of these?', ...near].join('\n  ') : otherwise;
}

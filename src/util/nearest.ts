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

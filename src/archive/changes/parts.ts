// A session's changes, parted at its commits. Lists work this out from the summary alone.
import { routes } from '../../model/routes.ts';
import { compare, distinct } from '../../util/collections.ts';
import type { Summary } from '../summary.ts';
import type { Work } from '../work.ts';

export const UNCOMMITTED = 'uncommitted';

/** Makes a function from a call's time to the hash of the next commit, or to `UNCOMMITTED`. */
export function partFinder({ commits }: Work): (time: string | undefined) => string {
  const inOrder = commits.toSorted((a, b) => compare(a.time ?? '', b.time ?? ''));
  return (time = '') => inOrder.find((commit) => (commit.time ?? '') > time)?.hash ?? UNCOMMITTED;
}

/** The parts that hold an edit, in order. */
export function partsOf(work: Work): string[] {
  const times = work.files.flatMap(({ accesses }) =>
    accesses.flatMap(({ change, time = '' }) => (change ? time : [])),
  );
  return distinct(times.sort(compare).map(partFinder(work)));
}

/** Makes a function to the page of what led up to a commit, or of all that the session changed. */
export function changesRoutes({
  id,
  work,
}: Pick<Summary, 'id' | 'work'>): (part?: string) => string | undefined {
  const parts = partsOf(work);
  return (part = '') =>
    parts.length === 0
      ? undefined
      : routes.changes(id, parts.length > 1 && parts.includes(part) ? part : undefined)();
}

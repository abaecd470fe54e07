import type { Relative } from '../../../src/archive/lineage/families.ts';
import type { Parent } from '../../../src/model/catalogue.ts';

export function relative(id: string, parent?: string, edge: Partial<Parent> = {}): Relative {
  const fork = {
    kind: 'fork',
    evidence: 'recorded',
    directionKnown: true,
    forkPoint: null,
  } as const;
  return {
    id,
    title: `About ${id}`,
    startedAt: '2026-03-01T09:00:00.000Z',
    prompts: 2,
    state: 'present',
    parent: parent === undefined ? null : { id: parent, ...fork, ...edge },
  };
}

/** Sessions `s0`, `s1` and so on, each but the first with the parent that `parentOf` numbers. */
export function tree(size: number, parentOf: (at: number) => number): Relative[] {
  return Array.from({ length: size }, (_, at) =>
    relative(`s${at}`, at === 0 ? undefined : `s${parentOf(at)}`),
  );
}

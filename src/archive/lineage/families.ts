import type { Parent } from '../../model/catalogue.ts';
import { compare, DisjointSets, groupBy } from '../../util/collections.ts';
import { shortId } from '../../util/format.ts';

export interface Relative {
  id: string;
  title: string;
  /** The part of a title that tells it from its relatives', for where the whole does not fit. */
  shortTitle?: string | undefined;
  startedAt: string | null;
  prompts: number;
  state: 'present' | 'absent' | 'withdrawn';
  parent: Parent | null;
}

export type Member = Relative & { depth: number };

export interface Family {
  root: string;
  /** Each before its children; siblings by date, then id. */
  members: Member[];
}

function byDate(a: Relative, b: Relative): number {
  return compare(a.startedAt ?? '', b.startedAt ?? '') || compare(a.id, b.id);
}

function stub(id: string): Relative {
  const title = `Session ${shortId(id)}`;
  return { id, title, startedAt: null, prompts: 0, state: 'absent', parent: null };
}

/** Adds stubs for missing parents, and cuts any edge that would close a cycle. */
function asForest(sessions: Relative[]): Relative[] {
  const relatives = new Map(sessions.toSorted(byDate).map((session) => [session.id, session]));
  const trees = new DisjointSets();
  for (const [id, relative] of relatives) {
    const parent = relative.parent?.id;
    if (parent === undefined) continue;
    if (!trees.join(id, parent)) relatives.set(id, { ...relative, parent: null });
    else if (!relatives.has(parent)) relatives.set(parent, stub(parent));
  }
  return [...relatives.values()];
}

/** The families of two or more, by their root's id. */
export function familiesOf(sessions: Relative[]): Family[] {
  const children = groupBy(asForest(sessions), ({ parent }) => parent?.id);
  const roots = (children.get(undefined) ?? []).filter(({ id }) => children.has(id));
  return roots
    .sort((a, b) => compare(a.id, b.id))
    .map((root) => {
      const members: Member[] = [];
      const waiting: Member[] = [{ ...root, depth: 0 }];
      for (let member; (member = waiting.pop());) {
        members.push(member);
        for (const child of children.get(member.id)?.toReversed() ?? []) {
          waiting.push({ ...child, depth: member.depth + 1 });
        }
      }
      return { root: root.id, members };
    });
}

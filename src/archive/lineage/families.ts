// Groups sessions into families, and picks the parts of a family that fit in one drawing.
import type { Parent } from '../../model/catalogue.ts';
import {
  append,
  compare,
  count,
  DisjointSets,
  distinct,
  groupBy,
  memoised,
  type Counts,
} from '../../util/collections.ts';
import { shortId } from '../../util/format.ts';

export interface Relative {
  id: string;
  title: string;
  /** The part of the title that differs from its relatives' titles, for where space is short. */
  shortTitle?: string | undefined;
  startedAt: string | null;
  prompts: number;
  state: 'present' | 'absent' | 'withdrawn';
  parent: Parent | null;
}

export type Member = Relative & { depth: number };

export interface Family {
  root: string;
  /** Parents come before their children. Siblings are ordered by date, then by id. */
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

/** The families of two or more sessions, ordered by the id of their root. */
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

const SECTION_SIZE = 40;

const SECTION_DEPTH = 12;

/** A branch of up to this many sessions is kept in one section, not given a tiny one of its own. */
const SMALL_BRANCH = 10;

const TOP_SIZE = 6;

const TOP_DEPTH = 4;

const NEAR_SIBLINGS = 2;

const NEAR_CHILDREN = 4;

interface FamilyIndex {
  /** Each member's index in `members`. */
  positions: Map<string | undefined, number>;
  children: Map<string | undefined, Member[]>;
}

/** Every member asks for its neighbours, so a family is indexed once. */
const indexOf = memoised(({ members }: Family): FamilyIndex => ({
  positions: new Map(members.map(({ id }, at) => [id, at])),
  children: groupBy(members, ({ parent }) => parent?.id),
}));

/**
 * The room that a member takes in a section. The top of a small branch reserves room for the whole
 * branch, so those below it need none.
 */
function roomNeeded({ members }: Family): (member: Member) => number {
  const sizes: Counts = new Map();
  for (const { id, parent } of members.toReversed()) {
    count(sizes, id);
    if (parent) count(sizes, parent.id, sizes.get(id));
  }
  return ({ id, parent }) => {
    const size = sizes.get(id) ?? 1;
    if ((sizes.get(parent?.id ?? '') ?? 0) <= SMALL_BRANCH) return 0;
    return size <= SMALL_BRANCH ? size : 1;
  };
}

/**
 * Splits a family into connected sections that are small enough to draw. Members that do not fit
 * start a further section, which opens with their parent from the earlier one.
 */
export function sectionsOf(family: Family): Relative[][] {
  const { positions, children } = indexOf(family);
  const needs = roomNeeded(family);
  const sections: Relative[][] = [];
  const starts = family.members.slice(0, 1).map((top) => ({ top, below: children.get(top.id) }));

  for (const { top, below = [] } of starts) {
    const section = [top];
    let taken = 1;
    const leftOut = new Map<Member, Member[]>();
    // Breadth first, so that siblings stay together.
    for (const member of section) {
      for (const child of member === top ? below : (children.get(member.id) ?? [])) {
        const fits =
          taken + needs(child) <= SECTION_SIZE && child.depth - top.depth < SECTION_DEPTH;
        if (fits) {
          taken += needs(child);
          section.push(child);
        } else append(leftOut, member, child);
      }
    }
    sections.push(section.sort((a, b) => (positions.get(a.id) ?? 0) - (positions.get(b.id) ?? 0)));
    for (const [member, rest] of leftOut) starts.push({ top: member, below: rest });
  }
  return sections;
}

/** The root and the members nearest to it, in the family's order. */
export function topOf({ members }: Family): Relative[] {
  const shallow = members.filter(({ depth }) => depth < TOP_DEPTH);
  const chosen = new Set(shallow.toSorted((a, b) => a.depth - b.depth).slice(0, TOP_SIZE));
  return shallow.filter((member) => chosen.has(member));
}

/** A session with its closest relatives, in the family's order. */
export function neighboursOf(family: Family, id: string): Relative[] {
  const { positions, children } = indexOf(family);
  const positionOf = (wanted: string | undefined) => positions.get(wanted) ?? -1;
  const self = family.members[positionOf(id)];
  if (!self) return [];
  const parent = family.members[positionOf(self.parent?.id)];
  const siblings = children.get(self.parent?.id) ?? [];
  const first = Math.max(
    0,
    Math.min(siblings.indexOf(self) - 1, siblings.length - NEAR_SIBLINGS - 1),
  );
  return distinct([
    family.members[positionOf(parent?.parent?.id)],
    parent,
    ...siblings.slice(first, first + NEAR_SIBLINGS + 1),
    ...(children.get(id)?.slice(0, NEAR_CHILDREN) ?? []),
  ]).sort((a, b) => positionOf(a.id) - positionOf(b.id));
}

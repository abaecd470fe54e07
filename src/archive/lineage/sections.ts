// The parts of a family that fit in one drawing.
import { append, count, distinct, groupBy, type Counts } from '../../util/collections.ts';
import type { Family, Member, Relative } from './families.ts';

const SECTION_SIZE = 40;

const SECTION_DEPTH = 12;

/** A branch of up to this many sessions is kept in one section, not given a tiny one of its own. */
const SMALL_BRANCH = 10;

const TOP_SIZE = 6;

const TOP_DEPTH = 4;

const NEAR_SIBLINGS = 2;

const NEAR_CHILDREN = 4;

/** How many places a member needs in a section: a small branch takes all of its at its top. */
function placesNeeded({ members }: Family): (member: Member) => number {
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
 * A family in pieces small enough to draw. Each is connected, and each but the first opens with a
 * session that an earlier one also shows. Members that are left out start further pieces.
 */
export function sectionsOf(family: Family): Relative[][] {
  const children = groupBy(family.members, ({ parent }) => parent?.id);
  const order = new Map(family.members.map(({ id }, at) => [id, at]));
  const needs = placesNeeded(family);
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
    sections.push(section.sort((a, b) => (order.get(a.id) ?? 0) - (order.get(b.id) ?? 0)));
    for (const [member, rest] of leftOut) starts.push({ top: member, below: rest });
  }
  return sections;
}

/** The root and those nearest to it, in the family's order. */
export function topOf({ members }: Family): Relative[] {
  const shallow = members.filter(({ depth }) => depth < TOP_DEPTH);
  const chosen = new Set(shallow.toSorted((a, b) => a.depth - b.depth).slice(0, TOP_SIZE));
  return shallow.filter((member) => chosen.has(member));
}

interface FamilyIndex {
  /** Each member's place in the family's order. */
  places: Map<string | undefined, number>;
  children: Map<string | undefined, Member[]>;
}

/** Every member asks for its neighbours, so a family is indexed once. */
const indexes = new WeakMap<Family, FamilyIndex>();

function indexOf(family: Family): FamilyIndex {
  const index = indexes.get(family) ?? {
    places: new Map(family.members.map(({ id }, at) => [id, at])),
    children: groupBy(family.members, ({ parent }) => parent?.id),
  };
  indexes.set(family, index);
  return index;
}

/** A session with its closest relatives, in the family's order. */
export function neighboursOf(family: Family, id: string): Relative[] {
  const { places, children } = indexOf(family);
  const placeOf = (wanted: string | undefined) => places.get(wanted) ?? -1;
  const self = family.members[placeOf(id)];
  if (!self) return [];
  const parent = family.members[placeOf(self.parent?.id)];
  const brood = children.get(self.parent?.id) ?? [];
  const first = Math.max(0, Math.min(brood.indexOf(self) - 1, brood.length - NEAR_SIBLINGS - 1));
  return distinct([
    family.members[placeOf(parent?.parent?.id)],
    parent,
    ...brood.slice(first, first + NEAR_SIBLINGS + 1),
    ...(children.get(id)?.slice(0, NEAR_CHILDREN) ?? []),
  ]).sort((a, b) => placeOf(a.id) - placeOf(b.id));
}

import { expect, test } from 'vitest';
import { familiesOf, neighboursOf, sectionsOf } from '../../../src/archive/lineage/families.ts';
import { relative, tree } from './relatives.ts';

test('a family lists parents first, siblings by date, under a stub for a missing root', () => {
  const early = { ...relative('z', 'gone'), startedAt: '2026-01-01T00:00:00.000Z' };
  const families = familiesOf([
    relative('b', 'gone'),
    relative('c', 'z'),
    early,
    relative('alone'),
  ]);
  expect(families.map(({ root }) => root)).toEqual(['gone']);
  expect(families[0]?.members.map(({ id, depth, state }) => `${id} ${depth} ${state}`)).toEqual([
    'gone 0 absent',
    'z 1 present',
    'c 2 present',
    'b 1 present',
  ]);
});

test('cycles and self-references are cut', () => {
  const families = familiesOf([relative('a', 'b'), relative('b', 'a'), relative('c', 'c')]);
  expect(families.map(({ members }) => members.map(({ id }) => id))).toEqual([['b', 'a']]);
});

test('depth does not overflow the stack', () => {
  expect(familiesOf(tree(20_000, (at) => at - 1))[0]?.members).toHaveLength(20_000);
});

test.for([
  { shape: 'small family', sessions: tree(9, (at) => at >> 1), most: 1 },
  { shape: 'chain', sessions: tree(200, (at) => at - 1), most: 19 },
  { shape: 'fan', sessions: tree(500, () => 0), most: 13 },
  { shape: 'bush', sessions: tree(500, (at) => Math.floor((at - 1) / 3)), most: 30 },
  { shape: 'binary tree', sessions: tree(500, (at) => (at - 1) >> 1), most: 30 },
])('the sections of a $shape are connected and show every edge once', ({ sessions, most }) => {
  const sections = familiesOf(sessions).flatMap(sectionsOf);
  expect(sections.length).toBeLessThanOrEqual(most);
  const shown = new Set(['s0']);
  for (const [top, ...rest] of sections) {
    expect(shown).toContain(top?.id);
    expect(rest.length).toBeLessThan(40);
    const depths = new Map([[top?.id, 0]]);
    for (const { id, parent } of rest) {
      depths.set(id, (depths.get(parent?.id) ?? Infinity) + 1);
      expect(depths.get(id)).toBeLessThan(12);
      expect(shown.has(id)).toBe(false);
      shown.add(id);
    }
  }
  expect(shown.size).toBe(sessions.length);
});

test('a neighbourhood stays small in a large family', () => {
  const [family] = familiesOf(tree(2000, (at) => Math.floor((at - 1) / 10)));
  const ids = family && neighboursOf(family, 's15').map(({ id }) => id);
  expect(ids).toEqual(['s0', 's1', 's14', 's15', 's151', 's152', 's153', 's154', 's16']);
});

import { expect, test } from 'vitest';
import { circlesOf, tiesOf } from '../../src/archive/lineage/circles.ts';
import { standIn } from '../../src/util/ids.ts';

function session(id, { marks = [], ...lineage } = {}) {
  const lines = [{ uuid: `${id}/prompt`, role: 'prompt' }];
  return [id, tiesOf({ id, lines, stamps: [], continuedIn: [], ...lineage }, [{ marks }])];
}

const circles = (...sessions) => circlesOf(new Map(sessions));

test.for([
  ['a copied prompt', { lines: [{ uuid: 'a/prompt', role: 'prompt' }] }],
  ['a withdrawn copy', { lines: [{ uuid: 'a/prompt', role: 'other', withdrawn: true }] }],
  ['a copy under a new uuid', { lines: [{ uuid: 'new', role: 'other', origin: 'a/prompt' }] }],
  ['a stamp', { stamps: [{ parent: 'a' }] }],
  ['a carried id', { carriedId: { parent: 'a' } }],
  ['a plan', { plan: { id: 'a' } }],
  ['a continuation', { continuedIn: ['a'] }],
  ['a reply that both count', { marks: ['reply'] }],
])('%s ties two sessions', ([, tie]) => {
  const sessions = [session('a', { marks: ['reply'] }), session('apart'), session('b', tie)];
  expect(circles(...sessions)).toEqual([['a', 'b'], ['apart']]);
});

test('an absent parent, a stand-in id and a third session tie them too', () => {
  const forkOf = (id, parent) => session(id, { stamps: [{ parent }] });
  expect(circles(forkOf('a', 'gone'), forkOf('b', 'gone'), forkOf('c', 'b'))).toHaveLength(1);
  expect(circles(session(standIn('CON')), forkOf('b', 'CON'))).toHaveLength(1);
});

test('an injected record that unrelated sessions share does not', () => {
  const lines = [{ uuid: 'caveat', role: 'other' }];
  expect(circles(session('a', { lines }), session('b', { lines }))).toEqual([['a'], ['b']]);
});

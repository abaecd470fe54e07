import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { familiesOf } from '../../src/archive/lineage/families.ts';
import { drawDiagram } from '../../src/emit/diagram/draw.ts';
import { toDot, toMermaid, toTextTree } from '../../src/emit/lineage/formats.ts';
import { relative, tree } from '../archive/lineage/relatives.ts';

const TITLES = [
  ...['fix (auth)', '1. do it', 'end', 'a "b" [c]', '%%{init}%%', '`**bold**`', '<b>x</b><br>y'],
  ...['a --> b; c', 'C:\\new\\N\\', '&amp; #35; &', '$$x^2$$', 'fa:fa-car', '- _a_ | b', '潮汐 🌊'],
];
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"' };

const link = (id: string) => `/archive/sessions/${id}/`;
const [family = { root: '', members: [] }] = familiesOf([
  relative('a', 'gone'),
  relative('b', 'a', { kind: 'continuation', evidence: 'inferred' }),
  relative('c', 'b', { kind: 'handoff' }),
  relative('d', 'a', { evidence: 'inferred', directionKnown: false }),
]);

function textIn(svg = ''): string {
  return svg
    .replace(/<[^>]*>/g, '')
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCodePoint(Number(code)))
    .replace(/&#x(\w+);|&(\w+);/g, (_, hex?: string, name = '') =>
      hex ? String.fromCodePoint(parseInt(hex, 16)) : (ENTITIES[name as string] ?? ''),
    );
}

test('Mermaid tells the kinds of node and edge apart', () => {
  const source = toMermaid(family.members, { link, current: 'b' });
  expect(source).toContain('n0("Session gone<br>Not in the archive"):::stub');
  expect(source).toContain('n2("About b<br>1 Mar 2026 · 2 prompts"):::current');
  expect(source).toContain('n0 -->|fork| n1');
  expect(source).toContain('n1 -.->|continuation| n2');
  expect(source).toContain('n1 -.-|shares history with| n4');
  expect(source).not.toContain(link('gone'));
});

test('the drawing links each session and marks the current one', async () => {
  const source = toMermaid(family.members, { link, current: 'b' });
  const svg = await drawDiagram(source, 'd', { trusted: true });
  expect(svg?.match(/<a [^>]*>/g)).toEqual([
    `<a href="${link('a')}">`,
    `<a href="${link('b')}" aria-current="true">`,
    `<a href="${link('c')}">`,
    `<a href="${link('d')}">`,
  ]);
});

test.for(TITLES)('Mermaid draws the title %s as typed', async (title) => {
  const source = toMermaid([{ ...relative('a'), title }], { link });
  const svg = await drawDiagram(source, 'd', { trusted: true });
  expect(textIn(svg)).toBe(`${title} 1 Mar 2026 · 2 prompts`);
});

test('Graphviz accepts the DOT and draws titles as typed', ({ skip }) => {
  const titled = TITLES.map((title, at) => ({ ...relative(`t${at}`, 'a'), title }));
  const input = toDot([...family.members, ...titled], { link });
  const { error, status, stdout } = spawnSync('dot', ['-Tsvg'], { input, encoding: 'utf8' });
  skip(error !== undefined, 'Graphviz is not installed.');
  expect(status).toBe(0);
  expect(input).toContain('n1 -> n4 [label="shares history with", style=dashed, dir=none];');
  const drawn = stdout.match(/<text.*<\/text>/g)?.map((text) => textIn(text));
  expect(drawn).toEqual(expect.arrayContaining(TITLES));
});

test('the text tree', () => {
  expect(toTextTree(family, 'c').split('\n')).toEqual([
    'gone  Session gone  (Not in the archive)',
    '└─ a  About a  (fork · 1 Mar 2026 · 2 prompts)',
    '   ├─ b  About b  (continuation, inferred · 1 Mar 2026 · 2 prompts)',
    '   │  └─ c  About c  (plan hand-off · 1 Mar 2026 · 2 prompts)  ← this session',
    '   └─ d  About d  (shares history with, inferred · 1 Mar 2026 · 2 prompts)',
    '',
  ]);
});

test('a long chain stays on the screen', () => {
  const rows = familiesOf(tree(200, (at) => at - 1)).flatMap((f) => toTextTree(f).split('\n'));
  expect(Math.max(...rows.map(({ length }) => length))).toBeLessThan(120);
});

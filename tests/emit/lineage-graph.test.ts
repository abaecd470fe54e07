import { expect, test } from 'vitest';
import { familiesOf, sectionsOf } from '../../src/archive/lineage/families.ts';
import { summarise } from '../../src/archive/summary.ts';
import { drawGitGraph } from '../../src/emit/diagram/git-graph.ts';
import { graphOf, toGitGraph } from '../../src/emit/lineage/graph.ts';
import { relative } from '../archive/lineage/relatives.ts';
import { Session } from '../support/sessions.ts';

function lineOf({ id, records }, referenced = [], inheritedThrough = null) {
  const meta = { source: 'claude-code', author: 'ana' };
  const stored = { id, meta, main: records, subagents: new Map(), isWithdrawn: false };
  return summarise(stored, { inheritedThrough, borrowed: [], referenced }).promptLine;
}

function steps(count, session = new Session('steps')) {
  const replies = Array.from({ length: count }, (_, at) => session.turn(`Step ${at}.`, 'Done.'));
  return { session, replies };
}

const graph = (nodes, lines) => graphOf(nodes, (id) => lines[id] ?? []);
const told = (rows) =>
  rows.map(({ lane, label, text }) =>
    [lane, label, text].filter((part) => part || part === 0).join(' '),
  );

function family() {
  const { session, replies } = steps(3);
  const fork = session.fork('fork');
  const own = fork.turn('Go "left"\n%%{init}%% <b>', 'Gone.');
  const nodes = [
    relative('root'),
    relative('late', 'root', { forkPoint: replies[2] }),
    relative('nested', 'late', { forkPoint: own, evidence: 'inferred' }),
    relative('early', 'root', { forkPoint: replies[0] }),
    relative('twin', 'root', { forkPoint: replies[0] }),
    relative('plan', 'root', { kind: 'handoff' }),
  ];
  return graph(nodes, { root: lineOf(session, replies), late: lineOf(fork, [own], replies[2]) });
}

test('each fork follows the prompt that it left, on a lane that crosses no other', () => {
  const rows = family();
  expect(told(rows)).toEqual([
    '0 About root',
    '0 Step 0.',
    '5 Fork About early',
    '4 Fork About twin',
    '0 Step 1.',
    '0 Step 2.',
    '2 Fork About late',
    '2 Go "left" %%{init}%% <b>',
    '3 Fork About nested',
    '1 Plan hand-off, point unknown About plan',
  ]);
  expect(rows[1].forks).toEqual([4, 5]);
  expect(rows[4].resumes).toBe('About root');
});

test('Mermaid puts each point in the middle of its row and lane, and is given no text', async () => {
  const rows = family();
  const source = toGitGraph(rows);
  expect(source).not.toMatch(/About|Step|init/);
  const svg = await drawGitGraph(source);
  const [left, top, width, height] = /viewBox="(.*?)"/.exec(svg)[1].split(' ').map(Number);
  const cellOf = (x, y) => [((x - left) / width) * 6, ((y - top) / height) * rows.length];
  const dots = [...svg.matchAll(/<circle cx="(.*?)" cy="(.*?)"/g)];
  expect(
    dots.map(([, x, y]) =>
      cellOf(x, y)
        .map((at) => at.toFixed(1))
        .join(),
    ),
  ).toEqual(['0.5,1.5', '0.5,4.5', '0.5,5.5', '2.5,7.5']);
  expect(svg).toContain('data-id="prompt-7-left&gt;session-8-inferred"');
});

test('a long session is folded around its forks, and a fold links to its first prompt', () => {
  const { session, replies } = steps(1000);
  const line = lineOf(session, [replies[700]]);
  const rows = graph([relative('a'), relative('b', 'a', { forkPoint: replies[700] })], { a: line });
  expect(rows.map(({ text }) => text).join('|')).toBe(
    'About a|Step 0.|Step 1.|… 698 prompts|Step 700.|About b|Step 701.|… 296 prompts|Step 998.|Step 999.',
  );
  expect(rows[3].route).toBe(`/sessions/${session.id}/#m-${session.records[4].uuid}`);
  expect(JSON.stringify(line).length).toBeLessThan(2000);
});

test('each part of a large family folds away the points that only other parts left', () => {
  const { session, replies } = steps(300);
  const forks = replies.map((forkPoint, at) => relative(`f${1000 + at}`, 'a', { forkPoint }));
  const lines = { a: lineOf(session, replies) };
  const parts = sectionsOf(familiesOf([relative('a'), ...forks])[0]);
  const rows = told(graph(parts[1], lines));
  expect(rows.slice(3, 6)).toEqual(['0 … 37 prompts', '0 Step 39.', '39 Fork About f1039']);
  expect(rows).toHaveLength(86);
});

test('rewinds, compactions and withdrawals are marked, and a retyped prompt is left out', () => {
  const { session, replies } = steps(1);
  session.turn('Paint it red.', 'Red.');
  session.leaf = replies[0];
  session.user('Paint it bleu.');
  session.leaf = replies[0];
  session.turn('Paint it blue.', 'Blue.');
  const compaction = { type: 'system', subtype: 'compact_boundary', parentUuid: null };
  session.add({ ...compaction, logicalParentUuid: session.leaf });
  for (const type of ['user', 'assistant', 'user']) session.add({ type, withdrawn: true });
  expect(told(graph([relative('a')], { a: lineOf(session) })).slice(1)).toEqual([
    '0 Step 0.',
    '0 Rewound Paint it red.',
    '0 Paint it blue.',
    '0 Compacted',
    '0 Withdrawn',
  ]);
});

test('an inherited prompt is repeated only where a fork left from it', () => {
  const { session, replies } = steps(3);
  const line = lineOf(session, [replies[0]], replies[1]);
  expect(line.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'inherited Step 0.',
    'prompt Step 2.',
  ]);
});

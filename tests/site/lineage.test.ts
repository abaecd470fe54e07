import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { familiesOf, sectionsOf } from '../../src/archive/lineage/families.ts';
import { remove, writeFile } from '../../src/util/files.ts';
import { tree } from '../archive/lineage/relatives.ts';
import { kilnFamily } from '../support/family.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, scratch, succeed } from '../support/stemma.ts';

const family = kilnFamily();
const { root, gas, wood, sdk, sdkAgain, late, lateSdk } = family;
const ADDRESS = ['--base', '/team/', '--site', 'https://kiln.example'];

const old = new Session('old', { start: '2025-01-01T09:00:00Z' });
old.turn('Sweep the yard.', 'Swept.');
const oldFork = old.fork('old fork');
oldFork.turn('Rake it too.', 'Raked.');

function rootSource() {
  const folder = writeSource([root]);
  const agent = new Session('agent', { sessionId: root.id, isSidechain: true, agentId: 'cones' });
  agent.turn('Which cone?', 'Cone six bends first.');
  writeFile(join(folder, root.id, 'subagents/agent-cones.jsonl'), agent.jsonl);
  writeFile(join(folder, root.id, 'tool-results/probe.txt'), '20 degrees\n1222 degrees\n');
  return folder;
}

const forkSource = () => writeSource([gas, wood, sdk, sdkAgain, late, lateSdk, old, oldFork]);
const textOf = (html) => html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
const lineage = async (archive, ...args) =>
  (await succeed(['lineage', '--root', archive, ...args])).stdout;

let before, site;

// The forks arrive first. Then their sources are deleted, and the root arrives.
beforeAll(async () => {
  const source = forkSource();
  const first = await build(['--source', source, ...ADDRESS]);
  before = { fork: first.read(`/sessions/${gas.id}/`), tree: first.read(`/lineage/${root.id}/`) };
  remove(source);
  site = await build(['--source', rootSource(), ...ADDRESS], first.root);
});

test('a missing parent is a stub, and becomes a link once it is ingested', () => {
  const link = `href="/team/sessions/${root.id}/"`;
  expect(before.fork).toContain('which is not in the archive');
  expect(before.fork + before.tree).not.toContain(link);
  expect(site.read(`/sessions/${gas.id}/`)).toContain(link);
  expect(site.read(`/lineage/${root.id}/`)).toContain(link);
});

test('the order of ingestion and the deletion of sources change nothing', async () => {
  const archive = scratch();
  for (const source of [rootSource(), forkSource()])
    await succeed(['ingest', '--root', archive, '--source', source]);
  const [one, other] = await Promise.all(
    [archive, site.root].map((folder) => lineage(folder, gas.id, '--format', 'json')),
  );
  expect(one).toBe(other);
  expect(JSON.parse(one).sessions.map(({ id, parent }) => [id, parent?.id])).toEqual(
    expect.arrayContaining([
      [root.id, undefined],
      ...[gas, wood, late].map(({ id }) => [id, root.id]),
      [sdk.id, gas.id],
      [sdkAgain.id, sdk.id],
      [lateSdk.id, late.id],
    ]),
  );
});

test('inherited history is counted once, and the origin and the fold agree on its size', () => {
  const entry = site.catalogue.sessions.find(({ id }) => id === wood.id);
  expect(entry).toMatchObject({
    title: 'Kiln "log" <b>: Try wood.',
    prompts: 1,
    usage: { output: 10 },
  });
  const text = textOf(site.read(`/sessions/${wood.id}/`));
  expect(text).toContain('It inherited 2 messages, 25% of that session.');
  expect(text).toContain('Inherited history 2 messages');
});

test('the parent marks where each fork left', () => {
  const page = site.read(`/sessions/${root.id}/`);
  const marks = textOf(page.slice(page.indexOf('<session-text'))).match(
    /Fire it slowly|A fork left here|Stay electric|Celadon|Order celadon/g,
  );
  expect(marks.join(', ')).toBe(
    'Fire it slowly, A fork left here, A fork left here, Stay electric, Celadon, A fork left here, Order celadon',
  );
});

test.for([
  { name: 'wood', story: ['Plan the firing.', wood, 'Try wood.'] },
  {
    name: 'sdkAgain',
    story: [
      'Plan the firing.',
      gas,
      'Try gas.',
      sdk,
      'Add a baffle.',
      sdkAgain,
      'Add a second baffle.',
    ],
  },
  {
    name: 'late',
    story: ['Plan the firing.', 'Stay electric.', 'Pick a glaze.', late, 'Try tenmoku.'],
  },
  {
    name: 'lateSdk',
    story: [
      'Plan the firing.',
      'Stay electric.',
      'Pick a glaze.',
      late,
      'Try tenmoku.',
      lateSdk,
      'Thin it.',
    ],
  },
])('the Markdown of $name runs from the root, with its fork points', ({ name, story }) => {
  const [conversation, agent] = site.read(`/sessions/${family[name].id}.md`).split('\n# Subagent');
  const found = [
    ...conversation.matchAll(/^> (.*)|^\*\*Fork point.*\(https:.*\/sessions\/(.*)\/\)/gm),
  ];
  expect(found.map(([, prompt, id]) => prompt ?? id)).toEqual(story.map((step) => step.id ?? step));
  expect(conversation).toContain('1222 degrees');
  expect(agent).toContain('Cone six bends first.');
});

test("a fork's page finds the output and the subagent that stayed with an ancestor", () => {
  const page = site.read(`/sessions/${sdk.id}/`);
  expect(page).toContain('1222 degrees');
  expect(page).toContain(`href="/team/sessions/${root.id}/agents/cones/"`);
});

test('forks are compared from their fork point, with the session that they left', () => {
  const ways = site.read(`/lineage/${root.id}/`).split('<details')[1].split('<article').slice(1);
  expect(ways.map((way) => /Asked next (.*\.)/.exec(textOf(way))[1]).sort()).toEqual([
    'Stay electric. Changed electric.md +1 −0 All changes that this session made Ended with Ordered.',
    'Try gas. Changed gas.md +2 −0 Changes since the fork Ended with Gas is uneven.',
    'Try wood. Changed No files Ended with Wood takes days.',
  ]);
});

test("a card links to its session's changes, if it has any", () => {
  const page = site.read(`/lineage/${root.id}/`);
  expect(page).toContain(`href="/team/sessions/${gas.id}/changes/">Changes since the fork`);
  expect(page).not.toContain(`${wood.id}/changes/`);
});

test('the graph has each prompt once, with every kind of fork at the prompt that it left', () => {
  const [graph] = /class="prompt-graph".*?<\/ol>/s.exec(site.read(`/lineage/${root.id}/`));
  const points = [...graph.matchAll(/href="\/team([^"#]*)#([^"]*)">(.*?)<\/a>/gs)];
  expect(
    points.map(([, , , text]) =>
      textOf(text)
        .replace(/Back in .*: /, '')
        .trim(),
    ),
  ).toEqual([
    ...['Plan the firing.', 'Try gas.', 'Add a baffle.', 'Add a second baffle.', 'Try wood.'],
    ...[
      'Stay electric.',
      'Compacted',
      'Pick a glaze.',
      'Try tenmoku.',
      'Thin it.',
      'Order celadon.',
    ],
  ]);
  for (const [, route, anchor] of points) expect(site.read(route)).toContain(`id="${anchor}"`);
  expect(graph).not.toMatch(/point unknown|<b>:/);
});

test('the index lists the most recently active family first, and any member leads to it', () => {
  const links = site.read('/lineage/').match(/(?<=class="title" href="\/team\/lineage\/)[^/]+/g);
  expect(links).toEqual([root.id, old.id]);
  expect(site.read(`/lineage/${sdk.id}/`)).toContain(`url=/team/lineage/${root.id}/`);
});

test('small branches of a wide family are not each given a part of their own', () => {
  const wide = tree(500, (at) => (at < 120 ? 0 : at >> 2));
  expect(familiesOf(wide).flatMap(sectionsOf).length).toBeLessThan(20);
});

test.for(['svg', 'mmd', 'dot'])('the .%s download links every session', (format) => {
  const route = `/lineage/${root.id}/family.${format}`;
  expect(site.read(`/lineage/${root.id}/`)).toContain(`href="/team${route}"`);
  for (const { id } of Object.values(family))
    expect(site.read(route)).toContain(`https://kiln.example/team/sessions/${id}/`);
});

test('Graphviz accepts the download', ({ skip }) => {
  const input = site.read(`/lineage/${root.id}/family.dot`);
  const { error, stdout } = spawnSync('dot', ['-Tplain'], { input, encoding: 'utf8' });
  skip(error !== undefined, 'Graphviz is not installed.');
  expect(stdout.match(/^edge /gm)).toHaveLength(6);
});

test('the command prints the tree as text, Mermaid and DOT', async () => {
  const [text, mermaid, dot] = await Promise.all(
    ['text', 'mermaid', 'dot'].map((format) =>
      lineage(site.root, sdk.id.slice(0, 8), '--format', format),
    ),
  );
  expect(text.trimEnd().split('\n')).toHaveLength(7);
  expect(text).toMatch(/└─ \w{8} {2}Add a baffle\..*← this session/);
  expect(mermaid.match(/-->\|fork\|/g)).toHaveLength(6);
  expect(dot.match(/ -> /g)).toHaveLength(6);
});

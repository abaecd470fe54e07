import { beforeAll, describe, expect, test } from 'vitest';
import { orchard } from '../support/extract.ts';
import { elementsOf, parseHtml } from '../support/html.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { scratch, stemma, succeed } from '../support/stemma.ts';

const root = scratch();
const { session, fork, at, source } = orchard();
const run = (...args) => stemma(['export', ...args, '--root', root]);

beforeAll(() => succeed(['ingest', '--root', root, '--source', source, '--author', 'Ana']));

const FRUIT = ['apples', 'pears', 'figs', 'plums', 'quinces'];

describe.for([
  ['Markdown', []],
  ['HTML', ['--html']],
])('%s', ([, format]) => {
  async function exported(...args) {
    const { stdout, stderr } = await run(...args, ...format);
    expect(stderr).not.toContain('rror');
    return stdout.replace(/base64,[\w+/=]+/g, '');
  }
  const fruitIn = async (...args) => {
    const text = (await exported(...args)).toLowerCase();
    return FRUIT.filter((fruit) => text.includes(fruit));
  };

  test('a part holds nothing from outside it: no title, summary or other task of a subagent', async () => {
    expect(await fruitIn(`${session.id}#${at.edit.slice(0, 8)}`)).toEqual(['pears']);
    expect(await fruitIn(`/team/sessions/${session.id}/#m-${at.figs}`)).toEqual(['figs']);
    expect(await fruitIn(session.id, '--from', at.pears, '--to', at.plums)).toEqual([
      'pears',
      'plums',
    ]);
    expect(await fruitIn(session.id, '--from', at.plums)).toEqual(['plums']);
    expect(await fruitIn(session.id, '--to', at.apples)).toEqual(['apples']);
    expect(await exported(`${session.id}#${at.pears}..${at.plums}`)).not.toContain('two plums');
  });

  test('an exchange is whole, unless tools or thinking are left out', async () => {
    const target = `${session.id}#${at.pearsDone}`;
    expect(await exported(target)).toMatch(
      /ripen late[^]*midway[^]*There are nine[^]*walked every row/,
    );
    const bare = await exported(target, '--no-tools', '--no-thinking');
    expect(bare).toContain('There are nine pears.');
    expect(bare).not.toMatch(/ripen late|midway|walked every row|rows\.txt/);
  });

  test('a fork has its history, and nothing that its relatives did later', async () => {
    expect(await fruitIn(fork.id)).toEqual(['apples', 'pears', 'quinces']);
    expect(await exported(fork.id)).toContain('Nine pears. I walked every row.');
    expect(await fruitIn(session.id)).toEqual(['apples', 'pears', 'figs', 'plums']);
  });
});

test('a fork that starts at a compaction has the branch that it left from, and no other', async () => {
  const parent = new Session('pruned');
  const start = parent.turn('Prune the trees.', 'Which way?');
  parent.turn('Hard.', 'Too late.');
  parent.leaf = start;
  parent.turn('Lightly.', 'Done lightly.');
  const boundary = parent.records.length;
  parent.add({
    type: 'system',
    subtype: 'compact_boundary',
    parentUuid: null,
    logicalParentUuid: parent.leaf,
  });
  parent.user('So far: pruning.', { isCompactSummary: true });
  parent.turn('Now feed them.', 'Fed.');
  const late = parent.fork('fed');
  late.records = late.records.slice(boundary);
  late.turn('Now water them.', 'Watered.');
  parent.leaf = start;
  parent.turn('Not at all.', 'Left alone.');
  await succeed(['ingest', '--root', root, '--source', writeSource([parent, late])]);

  const { stdout } = await run(late.id);
  expect(stdout).toMatch(/Prune the trees[^]*Done lightly[^]*Fed[^]*Watered/);
  expect(stdout).not.toMatch(/Abandoned|Too late|Left alone/);
});

test('a withdrawn prompt still ends the exchange before it', async () => {
  const hives = new Session('hives');
  const counted = hives.turn('Count the hives.', 'Six hives.');
  const asked = hives.user('What do we pay the keeper?');
  const answered = hives.assistant('Nine an hour.');
  await succeed(['ingest', '--root', root, '--source', writeSource([hives])]);
  await succeed(['remove', `${hives.id}#${asked}`, '--root', root]);

  const said = async (uuid) => (await run(`${hives.id}#${uuid}`)).stdout.match(/Six|Nine/g);
  expect([await said(counted), await said(answered)]).toEqual([['Six'], ['Nine']]);
});

test('every address in the one file leads into it', async () => {
  for (const target of [fork.id, `${session.id}#${at.pears}`]) {
    const elements = elementsOf(parseHtml((await run(target, '--html')).stdout));
    const valuesOf = (name) => elements.flatMap(({ properties }) => properties[name] ?? []);
    const anchors = valuesOf('id').map((id) => `#${id}`);
    const others = [...valuesOf('href'), ...valuesOf('src')].filter(
      (one) => !anchors.includes(one),
    );
    expect(others).toEqual(['data:,', expect.stringMatching(/^data:image\/png;base64,/)]);
  }
});

test.for([
  [['--html'], 2, "--html needs a session's id"],
  [[`${session.id}#${at.pears}`, '--to', at.plums], 2, 'either ID#UUID or --from'],
  [[`${session.id}#${at.pears}`, '--brief'], 2, 'takes a whole session'],
  [[`${session.id}#`], 1, 'No such message.'],
  [[session.id, '--from', at.plums, '--to', at.pears], 1, 'ends before it starts'],
  [[session.id, '--from', at.edit, '--to', at.edit, '--no-tools'], 1, 'Nothing is left'],
])('%j is refused', async ([args, code, message]) => {
  expect(await run(...args)).toMatchObject({
    code,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

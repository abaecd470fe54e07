import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextOf } from '../../src/archive/context.ts';
import { openSession } from '../../src/archive/open.ts';
import { commitOutputs } from '../../src/emit/pages/commits.ts';
import { addChanges } from '../../src/emit/pages/changes.ts';
import { why } from '../../src/pipeline/why/why.ts';
import { readText } from '../../src/util/files.ts';
import { commit, git } from '../support/git.ts';
import { archiveOf, ingested, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { scratch } from '../support/stemma.ts';

const HOME = '/home/ana/shop';

/** Records an edit as Claude Code does, with the file as it was. */
function edit(session, name, originalFile, old_string, new_string, more = {}) {
  const input = { file_path: `${session.envelope.cwd}/${name}`, old_string, new_string };
  return session.tool('Edit', input, 'Done', { structured: { originalFile }, ...more });
}

const create = (session, path, content) =>
  session.tool('Write', { file_path: path, content }, `File created successfully at: ${path}`);

async function opened(...sessions) {
  const { run } = await ingested(writeSource(sessions));
  const archive = await archiveOf(run);
  const changesOf = ({ id }) => {
    const output = { pages: [], files: new Map() };
    addChanges(
      openSession(run.workspace.store, contextOf(archive, archive.sessions.get(id))),
      output,
    );
    return { pages: output.pages, patch: output.files.get(`/sessions/${id}.diff`) };
  };
  return {
    archive,
    changesOf,
    ask: (target, folder) => why(run.workspace, archive, target, folder),
  };
}

function applied(files, patch) {
  // Below the repository's top, as a launch directory may be.
  const top = scratch();
  git(top, 'init');
  const folder = writeFiles({ ...files, 'own.diff': patch }, join(top, 'below'));

  git(folder, 'apply', 'own.diff');
  return (name) => readText(join(folder, name));
}

const START = `const first = 1;\n${'// filler\n'.repeat(10)}const last = 2;\n`;

test('the net diff leaves out what was undone, failed or abandoned, and each hunk has its cause', async () => {
  const session = new Session('net');
  const asked = session.user('Rename the first constant.');
  const said = session.assistant('A draft name first.');
  edit(session, 'a.ts', START, 'first = 1', 'draft = 1');
  const renamed = edit(
    session,
    'a.ts',
    START.replace('first', 'draft'),
    'draft = 1',
    'opening = 1',
  );
  session.tool('Bash', { command: 'git commit -m "Rename"' }, '[main abc1234] Rename');
  const middle = START.replace('first', 'opening');
  edit(session, 'a.ts', middle, 'absent', 'failed', { isError: true });
  const fork = session.assistant('Committed.');
  session.user('Try a scratch file instead.');
  create(session, `${HOME}/abandoned.ts`, 'never\n');
  session.leaf = fork;
  session.user('Now drop the last constant.');
  const dropped = edit(session, 'a.ts', middle, 'const last = 2;\n', '');
  session.assistant('Dropped.');

  const { archive, changesOf } = await opened(session);
  const { pages, patch } = changesOf(session);
  const link = (uuid) => `/sessions/${session.id}/#m-${uuid}`;
  expect(
    pages.map(({ route, contents }) => [
      route.split('changes/')[1],
      contents.map(({ name, added, removed }) => [name, added, removed]),
    ]),
  ).toEqual([
    ['', [['a.ts', 1, 2]]],
    ['abc1234/', [['a.ts', 1, 1]]],
    ['uncommitted/', [['a.ts', 0, 1]]],
  ]);
  expect(pages[0].files[0].hunks.map(({ causes }) => causes.at(-1))).toMatchObject([
    {
      prompt: { route: link(asked) },
      words: { route: link(said) },
      calls: expect.arrayContaining([link(renamed)]),
    },
    { prompt: { text: 'Now drop the last constant.' }, words: undefined, calls: [link(dropped)] },
  ]);
  expect(applied({ 'a.ts': START }, patch)('a.ts')).toBe(middle.replace('const last = 2;\n', ''));
  expect(commitOutputs(archive)[0].pages[0].rows[0].links[0].href).toBe(pages[1].route);
});

test('the patch names what it cannot know, and the page shows those edits in order', async () => {
  const session = new Session('gaps');
  session.user('Edit them all.');
  edit(session, 'unknown.ts', undefined, 'old', 'new');
  session.tool('Write', { file_path: `${HOME}/overwritten.ts`, content: 'new\n' }, 'Updated');
  edit(session, 'formatted.ts', 'one\n', 'one', 'two');
  edit(session, 'formatted.ts', 'two;\n', 'two', 'three');
  edit(session, 'secret.ts', 'mail ana@acme.org\nold\n', 'old', 'new');
  edit(session, 'rotated.ts', 'ana@acme.org\n', 'ana@acme.org', 'ben@acme.org');
  create(session, `${HOME}/home.ts`, '"/home/ana/data"\n');
  create(session, '/tmp/elsewhere.ts', 'new\n');
  create(session, `${HOME}/a "new" ñame.ts`, 'no last line break');
  const { pages, patch } = (await opened(session)).changesOf(session);
  expect(patch.match(/(?<=^# Left out ).*/gm)).toEqual([
    '/tmp/elsewhere.ts: it lies outside the launch directory.',
    'formatted.ts: something else changed it between two edits.',
    'home.ts: a ~ in it may stand for a redacted home folder.',
    'overwritten.ts: its earlier text is not known.',
    'rotated.ts: it holds redacted text.',
    'secret.ts: it holds redacted text.',
    'unknown.ts: its earlier text is not known.',
  ]);
  expect(applied({}, patch)('a "new" ñame.ts')).toBe('no last line break');
  const { hunks } = pages[0].files.find(({ name }) => name === 'formatted.ts');
  expect(hunks.map(({ text }) => text.split('\n').slice(1))).toEqual([
    ['-one', '+two'],
    ['-two;', '+three;'],
  ]);
});

test('git applies the patch of any run of writes, whatever the lines and their ends', async () => {
  const line = fc.constantFrom('a\n', 'b\n', '\n', '\tc\r\n', '--- x\n', '@@ y\n', '\\ z\n');
  const text = fc
    .tuple(fc.array(line, { minLength: 1, maxLength: 14 }), fc.constantFrom('', 'end'))
    .map(([lines, end]) => lines.join('') + end);
  const histories = fc.sample(fc.array(text, { minLength: 2, maxLength: 4 }), {
    seed: 7,
    numRuns: 60,
  });
  const session = new Session('any');
  session.user('Rewrite them.');
  histories.forEach((texts, at) =>
    texts.slice(1).forEach((content, step) =>
      session.tool('Write', { file_path: `${HOME}/${at}.c`, content }, 'Updated', {
        structured: { type: 'update', originalFile: texts[step] },
      }),
    ),
  );
  const { patch } = (await opened(session)).changesOf(session);
  const read = applied(
    Object.fromEntries(histories.map(([first], at) => [`${at}.c`, first])),
    patch,
  );
  expect(histories.map((_, at) => read(`${at}.c`))).toEqual(histories.map((texts) => texts.at(-1)));
});

test('a large diff goes on over several pages', async () => {
  const session = new Session('large');
  session.user('Generate them.');
  for (const name of 'abcde')
    create(session, `${HOME}/${name}.ts`, 'some generated line\n'.repeat(5000));
  const { pages } = (await opened(session)).changesOf(session);
  expect(pages.map(({ files }) => files.map(({ name }) => name[0]).join(''))).toEqual([
    'ab',
    'cd',
    'e',
  ]);
  expect(pages[0].contents.at(-1)).toMatchObject({ added: 5000, route: pages[2].route });
  expect(pages[0].files[0].hunks[0].linesCut).toBeGreaterThan(2000);
});

test('why finds lines in another checkout and after a squash, and does not guess', async () => {
  const [ana, ben] = [
    new Session('ana'),
    new Session('ben', { cwd: '/srv/tree', start: '2026-03-05T09:00:00Z' }),
  ];
  const [head, frost, thaw] = [
    "const written = 'by a person';\n",
    "if (temperature < 2) {\n  soundAlarm('frost');\n}\n",
    'resetAlarmAfterThaw();\n',
  ];
  ana.user('Warn us of frost.');
  ana.turn('Anything else?', 'No.');
  ana.turn('refactor', 'Shall I?');
  ana.user('Yes, go ahead.');
  ana.assistant('Two degrees leaves a margin.');
  const wrote = edit(ana, 'src/alarm.ts', head, head, head + frost);
  const committed = ana.tool('Bash', { command: 'git commit -m "Warn"' }, '[main abc1234] Warn');
  const pulled = ana.tool(
    'Bash',
    { command: 'gh pr create' },
    'https://github.com/acme/shop/pull/12',
  );
  ben.user('Reset it after a thaw.');
  const added = edit(ben, 'src/alarm.ts', head + frost, frost, frost.replace('  s', '\ts') + thaw);
  create(ben, '/srv/tree/lib/alarm.ts', head);
  const { ask } = await opened(ana, ben);

  const checkout = writeFiles({ 'src/alarm.ts': head });
  git(checkout, 'init');
  commit(checkout);
  commit(writeFiles({ 'src/alarm.ts': (head + frost + thaw).replaceAll("'", '"') }, checkout));
  const found = (target) =>
    ask(target, join(checkout, 'src')).matches.map(({ message }) => message);
  expect(ask('alarm.ts:3', join(checkout, 'src')).matches).toMatchObject([
    {
      session: ana.id,
      message: wrote,
      prompt: 'refactor',
      reason: 'Two degrees leaves a margin.',
    },
  ]);
  const cases = {
    'alarm.ts:5': [added],
    'alarm.ts:1-9': [wrote, added],
    'alarm.ts:1': [],
    'alarm.ts:4': [],
    [git(checkout, 'rev-parse', 'HEAD').trim()]: [wrote, added],
    abc1234def: [committed],
    '#12': [pulled],
    'https://github.com/acme/shop/pull/12/files': [pulled],
    'https://github.com/acme/other/pull/12': [],
  };
  expect(Object.fromEntries(Object.keys(cases).map((target) => [target, found(target)]))).toEqual(
    cases,
  );
  expect(found('alarm.ts').sort()).toEqual([wrote, added].sort());
  expect(() => found('alarm.ts:9')).toThrow('alarm.ts has 5 lines');
  git(checkout, 'remote', 'add', 'origin', 'https://github.com/zed/other.git');
  expect(found('#12')).toEqual([]);
});

test('why does not credit a session in another repository that has the same line', async () => {
  const line = 'import argparse as arguments\n';
  const [shop, fork, other] = ['acme/shop', 'ben/shop', 'zed/other'].map((name) => {
    const folder = writeFiles({ 'src/main.py': line });
    git(folder, 'init');
    git(folder, 'remote', 'add', 'origin', `https://github.com/${name}.git`);
    return folder;
  });
  const session = new Session('shop', { cwd: shop });
  session.user('Start it.');
  create(session, `${shop}/src/main.py`, line);
  const { ask } = await opened(session);
  for (const target of ['src/main.py', 'src/main.py:1'])
    expect([fork, other].map((folder) => ask(target, folder).matches.length)).toEqual([1, 0]);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Selection } from '../../src/archive/selection.ts';
import { remove, writeFile } from '../../src/util/files.ts';
import { writeFiles } from '../support/ingest.ts';
import { api, fork, ingestFixture, later, long, said, shop } from '../support/search.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { stemma, succeed } from '../support/stemma.ts';

let root;
beforeAll(async () => {
  root = await ingestFixture({ site: 'https://archive.example.org/team/' });
});

const run = (...args) => succeed([...args, '--root', root]);
const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);
const anchors = async (...args) =>
  (await json('search', ...args)).hits.map(({ url }) => url.split('#m-')[1]);

test('search prints an inherited message once, with its address, and builds nothing', async () => {
  const { stdout, stderr } = await run('search', 'copper', 'kettle', '--limit', '1');
  expect(stdout).toBe(`Mend <b>checkout</b> totals
Ana · ~/shop

  Claude, 1 Mar 2026: A copper kettle sits there.
  https://archive.example.org/team/sessions/${shop.id}/#m-${said.phrase}

`);
  expect(stderr).toBe('At least 2 matches; the first 1 shown. Raise --limit for more.\n');
  expect(existsSync(join(root, 'dist'))).toBe(false);
});

test('`best` has all that the page finds, and `hits` only the messages with the words as typed', async () => {
  const yard = new Session('yard');
  const committed = yard.tool('Bash', { command: 'git commit' }, '[main 9a8b7c6] Caulk the seams');
  const failed = yard.tool(
    'Bash',
    { command: 'make' },
    `Exit code 2\n${'noise\n'.repeat(900)}halyard snapped`,
    { isError: true },
  );
  yard.tool(
    'Write',
    { file_path: '/home/ana/shop/rig.md', content: '# Rig\n\nSplice the shrouds.' },
    'File created',
  );
  const own = writeFiles({
    'content/notes/log.md': '# Log\n\nThe barnacles [[session:gone]] grew.',
  });
  await succeed(['ingest', '--root', own, '--source', writeSource([yard])]);
  for (const [words, total, best] of [
    ['9a8b7c6d5e4f', 0, { kind: 'commit', message: committed, missing: [] }],
    [yard.id, 0, { kind: 'session', session: yard.id, message: null }],
    ['halyard snapped', 1, { kind: 'message', message: failed }],
    ['halyards snap twice', 0, { kind: 'message', message: failed, missing: ['twice'] }],
    ['splicing shroud', 0, { kind: 'artefact', citation: `[[artefact:${yard.id}/rig.md]]` }],
    ['barnacels', 0, { kind: 'note', session: null, url: expect.stringContaining('/notes/log/') }],
  ]) {
    const found = JSON.parse((await succeed(['search', words, '--json', '--root', own])).stdout);
    expect([found.total, found.hits.length, found.best[0]], words).toMatchObject([
      total,
      total,
      best,
    ]);
  }
});

test('search and list take the same filters', async () => {
  expect(await anchors('kettle', '--since', 'April 2026')).toEqual([later]);
  const { sessions } = await json('list', '--tag', 'Billing', '--until', '2026-03-01');
  expect(sessions.map(({ id }) => id)).toEqual([shop.id]);
  expect((await json('list', '--limit', '2')).sessions).toHaveLength(2);
  const { stdout } = await run('list', '--directory', '/Users/cy/shop/', '--author', 'ben');
  expect(stdout).toBe(`${api.id.slice(0, 8)}  2026-04-10  Ben  ~/shop/api  Is it on?\n`);
});

test('a relative directory starts from here, and a Windows one ignores case', () => {
  const chosen = (directory, ...paths) => {
    const filed = (path) => ({
      directory: path,
      place: path,
      pathPlace: path,
      isWindows: /^[A-Z]:/.test(path),
    });
    const sessions = new Map(paths.map((path) => [path, filed(path)]));
    return new Selection({ directory }).sessionsOf({ sessions }).map((one) => one.directory);
  };
  const here = process.cwd().replace(/^\/(?:(?:home|Users)\/[^/]+|root)/, '~');
  expect(chosen('.', here, `${here}/lib`, `${here}2`, null)).toEqual([here, `${here}/lib`]);
  expect(chosen('d:\\Work', 'D:/work/shop', 'D:/workshop')).toEqual(['D:/work/shop']);
  expect(() => new Selection({ since: '2026', until: '2025' })).toThrow('No time is both');
});

test.for([
  [['list', '--since', '03/04/2026'], 'Write a date like 2026-03-01'],
  [['search', '?!'], 'Type words or numbers'],
])('%j is wrong usage', async ([args, advice]) => {
  const { code, stderr } = await stemma([...args, '--root', root]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(advice)]);
});

test('the count is of what is printed, even if no message has the words as typed', async () => {
  expect((await run('search', 'zeppelins')).stderr).toBe('1 match.\n');
});

describe('with nothing to show', () => {
  const NONE = 'No session passes these filters. The archive has 4 sessions';
  const commands = [['list'], ['search', 'kettle'], ['digest'], ['export', '--all', '--out', 'v']];

  test.for([
    [
      ['--agent', 'claude'],
      '.\nNo session has the agent or kind of log "claude". Choose from: claude-code.',
    ],
    [['--author', 'Benn'], '.\nNo session has the author "Benn". Choose from: Ben, Ana.'],
    [['--tag', 'bills'], '.\nNo session has the tag "bills". Choose from: billing.'],
    [
      ['--directory', '/srv'],
      '.\nNo session has the directory "/srv". Choose from: ~/shop, ~/shop/api, ~/shopping.',
    ],
    [['--since', '2027'], ', from 1 Feb 2026 to 10 Apr 2026.'],
    [['--author', 'Ben', '--tag', 'billing'], '.'],
  ])('every command explains %j alike', async ([filters, rest]) => {
    for (const command of commands)
      expect((await run(...command, ...filters)).stderr, command[0]).toBe(`${NONE}${rest}\n`);
  });

  test.for([
    [['search', 'qqqq'], 'Nothing found. Try other words.'],
    [['search', 'qqqq', '--author', 'Ben'], 'Nothing found. Try other words, or fewer filters.'],
    [['digest', '2020-W01'], 'Nothing found in 2020-W01. The latest week with work is 2026-W15.'],
    [['why', 'gone.py'], 'Not known: no session in the archive has an edit of gone.py.'],
  ])('%j says why, on standard error', async ([args, reason]) => {
    expect(await run(...args)).toMatchObject({ stdout: '', stderr: `${reason}\n` });
  });
});

test('lineage takes the address that search prints', async () => {
  const [{ url }] = (await json('search', 'copper')).hits;
  expect((await json('lineage', url)).root).toBe(shop.id);
});

test('cached text follows the config and the store', async () => {
  const cached = join(root, '.stemma/cache/passages', long.id);
  expect(await anchors('pelican')).toEqual([]);
  expect(existsSync(cached)).toBe(true);
  const search = { thinking: true, toolOutput: true };
  writeFile(join(root, 'stemma.config.json'), JSON.stringify({ search }));
  for (const { id } of [long, fork]) remove(join(root, 'content/transcripts', id));
  expect(await anchors('pelican')).toEqual([said.thinking]);
  expect(await anchors('walrus')).toEqual([said.command]);
  expect(existsSync(cached)).toBe(false);
});

test('a filter hides results, but neither makes a word misspelt nor hides a session from its id', async () => {
  const pair = [new Session('x'), new Session('y', { cwd: '/home/ben/far' })];
  pair[0].turn('Mind the slash.', 'Yes.');
  pair[0].user('Later.', { timestamp: '2026-06-01T09:00:00Z' });
  pair[1].turn('Pop the stash.', 'Yes.');
  const own = writeFiles({});
  await succeed(['ingest', '--root', own, '--source', writeSource(pair)]);
  const search = async (...args) =>
    JSON.parse((await succeed(['search', ...args, '--json', '--root', own])).stdout);
  expect(await search('stash', '--directory', '~/shop')).toMatchObject({
    best: [],
    corrections: [],
  });
  expect((await search(pair[0].id, '--since', '2026-05')).best).toMatchObject([
    { kind: 'session' },
  ]);
});

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';
import { checkout, readTree, scratch, stemma, succeed } from '../support/stemma.ts';

const session = new Session('command');
session.turn('Hello', 'Hi');
const storedIn = (root) =>
  Object.keys(readTree(join(root, 'content/transcripts'))).filter((file) =>
    file.endsWith('main.jsonl'),
  );

describe.concurrent('the command line', () => {
  test('gives its version and its help', async () => {
    const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
    expect((await succeed(['--version'])).stdout).toBe(`${version}\n`);
    expect((await succeed(['--help'])).stdout).toMatch(/build[^]*ingest[^]*preview/);
    expect((await succeed(['build', '--help'])).stdout).toMatch(/--source[^]*--out[^]*Example:/);
  });

  test.for([
    ['biuld', 'Did you mean build?'],
    ['ingest --source', 'argument missing'],
    ['preview --port 70000', 'from 0 to 65535'],
    ['build --no-ingest --source .', 'Leave out either'],
    ['dev --no-ingest --source .', 'Leave out either'],
    ['ingest my-project', 'stemma ingest --source'],
    ['ingest --root=', 'Give a folder'],
    ['--root . list', 'Write the command first'],
  ])('exits 2 on "%s"', async ([line, message]) => {
    const { code, stdout, stderr } = await stemma(line.split(' '));
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toContain(message);
  });

  test.for([
    ['ingest --source gone', {}, /gone does not exist\.\nA source is/],
    ['ingest --source=', { 'one.jsonl': session.jsonl }, /--source is empty\.\nA source is/],
    ['ingest --source a', { 'a/empty.jsonl': '' }, /holds no conversation.*\nA source is/],
    [
      'ingest',
      { 'stemma.config.json': '{"titel":"x"}' },
      /Unknown key "titel"\. Did you mean "title"\?\nCorrect the file/,
    ],
    [
      'ingest',
      { 'stemma.config.json': '{\n"title":"x",\n}' },
      /config\.json:3 is not valid JSON\.\nSave it/,
    ],
    ['ingest --root file', { file: '' }, /a file is in the place of a folder\.\nMove that file/],
    [
      'build --out mine',
      { 'mine/thesis.txt': 'text' },
      /mine holds files that Stemma did not make.*\nGive --out/,
    ],
    ['build --out content/x', {}, /overlaps the archive's own files\.\nGive --out/],
    ['build --no-ingest --root typo', {}, /typo does not exist\.\nGive --root/],
    ...['list', 'search a', 'status', 'preview', 'mcp'].map((line) => [
      `${line} --root typo`,
      {},
      /archive folder .*typo does not exist\.\nGive --root/,
    ]),
    ['export 77 --out a', { 'a/b': '' }, /write a: it is a folder\.\nGive the path of a file/],
    ['ingest', { 'stemma.config.json': '{"sources":"a"}' }, /"sources": must be a list.*\nCorrect/],
    ['preview', {}, /no built site in .*dist\.\nBuild it first/],
  ])('exits 1 with the cause and the remedy on "%s" (%#)', async ([line, files, message]) => {
    const cwd = writeFiles(files);
    const { code, stdout, stderr } = await stemma(line.split(' '), { cwd });
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(readTree(cwd)).toMatchObject(files);
  });

  test.skipIf(process.getuid?.() === 0)('names a folder that it may not write in', async () => {
    const root = join(scratch(), 'locked');
    mkdirSync(root);
    chmodSync(root, 0o555);
    const { code, stderr } = await stemma(['ingest', '--root', root]);
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /^Error: Cannot use .*locked.*: permission denied\.\nChange its permissions.*\n$/,
    );
  });

  test("a `yes` in npm's own settings is no lost flag", async () => {
    const env = { npm_lifecycle_event: 'stemma', npm_config_yes: '' };
    const { stderr } = await stemma(['sync', '--root', scratch()], { env });
    expect(stderr).toMatch(/^Error: .*git/);
  });

  test('does nothing when npm kept a flag, and takes ~ for the home folder', async () => {
    const cwd = writeFiles({ 'one.jsonl': session.jsonl });
    const HOME = scratch();
    const args = ['ingest', '--source=one.jsonl', '--root=~/kept'];
    const env = { HOME, npm_lifecycle_event: 'ingest', npm_config_dry_run: 'true' };
    const { code, stderr } = await stemma(args, { cwd, env });
    expect(code).toBe(2);
    expect(stderr).toMatch(/npm kept --dry-run .* npm run ingest -- /);
    expect(readTree(HOME)).toEqual({});

    await succeed(args, { cwd, env: { HOME } });
    expect(storedIn(join(HOME, 'kept'))).toEqual(['one/main.jsonl']);
    const { stdout } = await succeed(['lineage', 'one', '--json', '--root', join(HOME, 'kept')]);
    expect(JSON.parse(stdout).root).toBe('one');
  });

  test.for([
    [{}, `node ${checkout}scripts/stemma.mjs ingest --root 'my archive'`],
    [{ npm_package_name: 'team-archive' }, "npm run ingest -- --root 'my archive'"],
  ])('words a remedy as its reader would type it (%#)', async ([env, command]) => {
    const cwd = writeFiles({ 'my archive/README.md': '' });
    const { stderr } = await stemma(['list', '--root', 'my archive'], { cwd, env });
    expect(stderr).toContain(`Run \`${command}\` first`);
  });

  test.skipIf(!existsSync('/dev/full'))('fails when what it prints cannot be saved', () => {
    const script = join(checkout, 'scripts/stemma.mjs');
    const { status, stderr } = spawnSync(process.execPath, [script, 'hook', '--print'], {
      cwd: scratch(),
      env: { CLAUDE_CONFIG_DIR: scratch() },
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    });
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining('the disk is full')]);
  });

  test('shows the stack with --debug', async () => {
    expect((await stemma(['ingest', '--source', 'gone', '--debug'])).stderr).toMatch(/^\s+at /m);
  });

  test('names the blocks, tags and origins that it does not know, on every run', async () => {
    const odd = new Session('odd');
    odd.turn('<voice-note>\nHoist it\n</voice-note>', 'Hoisted.');
    odd.turn('<voice-note>\nLower it\n</voice-note>', 'Lowered.');
    odd.user('<bluebird>x</bluebird>');
    odd.user('Tide is high', { origin: { kind: 'buoy' } });
    odd.user('Tide is low', { origin: { kind: 'a\u001b[2J b' } });
    odd.assistant([{ type: 'sketch' }, { type: 'server_tool_use', id: 't', name: 'advisor' }]);
    const cwd = writeFiles({
      'in/one.jsonl': odd.jsonl,
      'stemma.config.json': '{"sources": ["in"], "redact": {"words": ["bluebird"]}}',
    });
    for (let run = 0; run < 2; run += 1)
      expect((await succeed(['ingest'], { cwd })).stdout).toContain(
        '6 (tag voice-note 2, tag [redacted:word] 1, origin buoy 1, origin other 1, block sketch 1)',
      );
  });

  test('sums up a run, and exits 0 after warnings', async () => {
    const cwd = writeFiles({
      'in/one.jsonl': `${session.jsonl}{"type":"hologram"}\n${'damaged\n'.repeat(52)}`,
      'in/empty.jsonl': '',
      'stemma.config.json':
        '\ufeff{\r\n"sources": ["in"], "author": "Ben", "redact": {"words": ["hello"]}}',
    });
    const { stdout, stderr } = await succeed(['ingest'], { cwd });
    expect(stdout.replace(/ +/g, ' ').split('\n')).toEqual([
      'Sessions 1 added, 0 updated, 0 unchanged; 1 in the store',
      'Skipped 1 file with no conversation',
      'Unknown records of unknown types, left out: 1 (hologram 1)',
      expect.stringMatching(/^Redactions 1 \(/),
      'Warnings 52',
      expect.stringMatching(/^Time \d+\.\d s$/),
      '',
      `Next: node ${checkout}scripts/stemma.mjs build --no-ingest`,
      '',
    ]);
    expect(stderr).toMatch(
      /^Reading sessions: 2\n(?:Warning: .*\n){50}Further warnings .* --debug\.\n$/,
    );
    expect(readTree(cwd)['content/transcripts/one/meta.jsonl']).toContain('"author":"Ben"');
    expect((await succeed(['ingest', '--debug'], { cwd })).stderr.match(/^Warning/gm)).toHaveLength(
      52,
    );
  });

  test("reads CLAUDE_CONFIG_DIR alone when it is set, and otherwise the home folder's", async () => {
    const HOME = writeFiles({
      '.claude/projects/p/home.jsonl': session.jsonl,
      '.config/claude/projects/p/old.jsonl': session.jsonl,
    });
    const configured = writeFiles({ 'projects/p/set.jsonl': session.jsonl });
    for (const [CLAUDE_CONFIG_DIR, expected] of [
      [configured, ['set/main.jsonl']],
      [undefined, ['home/main.jsonl', 'old/main.jsonl']],
    ]) {
      const cwd = scratch();
      await succeed(['ingest'], { cwd, env: { HOME, USERPROFILE: HOME, CLAUDE_CONFIG_DIR } });
      expect(storedIn(cwd)).toEqual(expected);
    }
  });
});

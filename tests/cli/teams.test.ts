import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { plantedSecrets, survives } from '../../scripts/bench/secrets.ts';
import { configSchema } from '../../src/config/schema.ts';
import { readSession } from '../../src/store/read.ts';
import { writeFile } from '../../src/util/files.ts';
import { commit, git } from '../support/git.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, readTree, scratch, stemma, succeed } from '../support/stemma.ts';
import { team } from '../support/team.ts';

const ended = (session, source = writeSource([session])) =>
  JSON.stringify({ session_id: session.id, transcript_path: join(source, `${session.id}.jsonl`) });

const storeOf = (root) => join(root, 'content/transcripts');

describe('init', () => {
  const root = scratch();
  const read = (file) => readFileSync(join(root, file), 'utf8');
  beforeAll(async () => {
    await succeed(['init', '--root', root]);
    git(root, 'init', '--initial-branch=main');
    commit(root);
  });

  test('builds with no sessions, and the build leaves nothing to commit', async () => {
    const site = await build(['--no-ingest'], root);
    expect(site.read('/notes/welcome/')).toContain('About this archive');
    expect(git(root, 'status', '--porcelain')).toBe('');
  });

  test("keeps a person's own sessions and settings out of git", () => {
    expect(JSON.parse(read('package.json')).scripts.dev).toBe('stemma dev --no-ingest');
    expect(git(root, 'check-ignore', 'stemma.local.json')).toContain('stemma.local.json');
  });

  test('describes every key of the config to editors', () => {
    const schema = JSON.parse(read(JSON.parse(read('stemma.config.json')).$schema));
    expect(Object.keys(schema.properties)).toEqual(Object.keys(configSchema.shape));
    expect(schema.required).toBeUndefined();
  });

  test('overwrites nothing, and says what a kept file lacks', async () => {
    const used = scratch();
    git(used, 'clone', root, '.');
    writeFileSync(join(used, '.gitattributes'), '*.png binary\r\n');
    writeFileSync(join(used, 'stemma.config.json'), '{ "title": "Ours" }');
    const before = readTree(used);
    const { stdout, stderr } = await succeed(['init', '--root', used]);
    expect(readTree(used)).toEqual(before);
    expect(stdout).not.toContain('Created');
    expect(stderr).toMatch(/Add these lines to \.gitattributes:[^]*merge=union/);
  });

  test('two people store one session, and git merges them without conflict', async () => {
    const [ana, ben] = [scratch(), scratch()];
    const session = new Session('shared');
    const store = async (clone, author) => {
      git(clone, 'clone', '--config', 'core.autocrlf=true', root, '.');
      await succeed(['hook', '--root', clone, '--author', author], { input: ended(session) });
      commit(clone);
    };
    session.turn('First question', 'First answer');
    await store(ana, 'Ana');
    session.turn('Second question', 'Second answer');
    await store(ben, 'Ben');
    git(ana, 'pull', '--no-rebase', '--no-edit', ben, 'main');

    const merged = readSession(storeOf(ana), session.id);
    expect(merged.main.map(({ uuid }) => uuid)).toEqual(session.records.map(({ uuid }) => uuid));
    expect(merged.meta.author).toBe('Ana');
    expect(Object.values(readTree(storeOf(ana))).join('')).not.toContain('\r');
  });

  test.for([
    ['a private site', 'echo false https://x.test/', '', 0, 'site=https://x.test/\n'],
    ['a public site', 'echo true https://x.test/', '', 1, ''],
    ['a site of unknown visibility', 'echo null https://x.test/', '', 1, ''],
    ['a site meant to be public', 'echo true https://x.test/', 'true', 0, 'site=https://x.test/\n'],
    ['Pages turned off', 'exit 1', 'true', 0, ''],
    [
      'a public site that is locked',
      'echo true https://a.example/',
      '',
      0,
      'site=https://a.example/\n',
      '{"lock": true}',
    ],
    [
      'a public site with the lock off',
      'echo true https://a.example/',
      '',
      1,
      '',
      '{"lock": false}',
    ],
  ])("the workflow's gate, for %s", ([, answer, STEMMA_PUBLIC, status, output, config = '{}']) => {
    const { steps } = parse(read('.github/workflows/publish.yml')).jobs.build;
    const bin = scratch();
    writeFileSync(join(bin, 'gh'), `#!/bin/sh\n${answer}\n`, { mode: 0o755 });
    writeFileSync(join(bin, 'output'), '');
    writeFileSync(join(bin, 'stemma.config.json'), config);
    symlinkSync(process.execPath, join(bin, 'node'));
    const gate = spawnSync('bash', ['-ec', steps.find(({ id }) => id === 'pages').run], {
      cwd: bin,
      env: { PATH: `${bin}:/usr/bin:/bin`, GITHUB_OUTPUT: join(bin, 'output'), STEMMA_PUBLIC },
    });
    expect([gate.status, readFileSync(join(bin, 'output'), 'utf8')]).toEqual([status, output]);
  });
});

describe.concurrent('hook', () => {
  test('the printed command stores one session, redacted, with nothing on the PATH', async () => {
    const [secret] = plantedSecrets('hook');
    const [session, other, agent] = ['ending', 'other', 'agent'].map((name) => new Session(name));
    session.turn(`Use ${secret.text}`, 'Done');
    other.turn('Unrelated', 'Yes');
    agent.turn('Look around', 'Nothing here');
    const source = writeSource([session, other]);
    writeFile(join(source, session.id, 'subagents/agent-a1.jsonl'), agent.jsonl);

    const [cwd, name, author] = [scratch(), `it's $HOME "here"`, "Ana O'Neil"];
    const { stdout } = await succeed(['hook', '--print', '--root', name, '--author', author], {
      cwd,
    });
    const [{ command, args }] = JSON.parse(stdout).hooks.SessionEnd[0].hooks;
    execFileSync(command, args, {
      cwd: scratch(),
      input: ended(session, source),
      env: { PATH: scratch(), HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() },
    });

    const root = join(cwd, name);
    const stored = readSession(storeOf(root), session.id);
    expect(readdirSync(storeOf(root))).toEqual([session.id]);
    expect([stored.meta.author, ...stored.subagents.keys()]).toEqual([author, 'a1']);
    expect(survives(secret, Object.values(readTree(root)).join('\n'))).toBe(false);
    expect(existsSync(join(root, '.stemma/cache'))).toBe(false);
  });

  const naming = (path) => JSON.stringify({ transcript_path: path });
  test.for([
    ['an unknown flag', ['hook', '--wrong'], '', 'unknown option'],
    ['a misplaced flag', ['--root', '.', 'hook'], '', 'unknown option'],
    ['input that is not JSON', ['hook'], 'hello', 'transcript_path'],
    ['a folder', ['hook'], naming('.'), 'not a session file'],
    ['a missing file', ['hook'], naming('gone.jsonl'), 'not a session file'],
    ['a bad config', ['hook'], '', 'not valid JSON', '{'],
  ])('exits 1, not 2, for %s', async ([, args, input, message, config = '']) => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'stemma.config.json'), config);
    const { code, stderr } = await stemma(args, { cwd, input });
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(existsSync(storeOf(cwd))).toBe(false);
  });

  test('a session that ended before it had a file is no error', async () => {
    const { stdout } = await succeed(['hook'], { input: ended(new Session('empty'), scratch()) });
    expect(stdout).toContain('Nothing was stored');
  });
});

test('a suggested sync keeps --source, without which it would share every session', async () => {
  const { root } = team().ana;
  const session = new Session('chosen');
  session.turn('Hello', 'Hi');
  const source = writeSource([session]);
  const given = ['--source', source, '--author', 'Ana Lima'];
  const kept = `--source ${source} --author 'Ana Lima'`;
  const status = await succeed(['status', ...given], { cwd: root });
  expect(status.stdout).toContain(` sync --review ${kept}\n`);
  const { stderr } = await stemma(['sync', ...given], { cwd: root });
  expect(stderr).toContain(` sync --review ${kept}\``);
  expect(stderr).toContain(` sync --yes ${kept}\``);
});

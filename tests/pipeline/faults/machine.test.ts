import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, statfsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ingest } from '../../../src/pipeline/ingest/ingest.ts';
import { withLock } from '../../../src/store/lock.ts';
import { writeFile } from '../../../src/util/files.ts';
import { hook, storeOf, withdrawFrom, withEveryFile } from '../../support/faults.ts';
import { ingested, openRoot, story, writeFiles } from '../../support/ingest.ts';
import { checkLinks } from '../../support/links.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, checkout, readTree, scratch, stemma, succeed } from '../../support/stemma.ts';
import { tracesOf } from '../../support/traces.ts';

/** Runs Stemma through a command that limits it. */
function limited([command, ...limits], args) {
  const words = [...limits, process.execPath, join(checkout, 'scripts/stemma.mjs'), ...args];
  const env = { PATH: process.env.PATH, HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
  return spawnSync(command, words, { env, encoding: 'utf8' });
}

function talk(name) {
  const session = new Session(name);
  session.turn(`Plant the ${name}`, 'Planted.');
  return session;
}

test('a write that fails halfway says why, and loses nothing', async () => {
  const session = talk('orchard');
  const source = writeSource([session]);
  const { root, stored } = await ingested(source);
  const before = stored();
  session.turn('Count them', 'One tree. '.repeat(2000));
  const args = ['ingest', '--root', root, '--source', writeSource([session], source)];
  const { status, stderr } = limited(['sh', '-c', 'ulimit -f 8; exec "$@"', 'sh'], args);
  expect([status, stderr]).toEqual([1, expect.stringContaining('larger than the system allows')]);
  expect(stored()).toEqual(before);
  expect((await ingested(source, root)).stored()).toEqual((await ingested(source)).stored());
});

// FULL_DISK_POINTS=20 fills the disk at that many points of a build.
test(
  'a full disk says so, and leaves the store and the site',
  { timeout: 600_000 },
  async ({ skip }) => {
    const points = Number(process.env.FULL_DISK_POINTS ?? 0);
    const root = scratch();
    const mount = (options) => spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', root]);
    skip(mount('size=64m').status !== 0, 'This user cannot mount a small disk.');
    onTestFinished(() => void spawnSync('umount', [root]));
    const session = talk('orchard');
    const source = writeSource([session]);
    await (points > 0 ? build(['--source', source], root) : ingested(source, root));

    for (let point = 0; point <= points; point += 1) {
      const before = [storeOf(root), join(root, 'dist')].map(readTree);
      session.turn(`Count row ${point}`, 'One tree.');
      const { blocks, bfree, bsize } = statfsSync(root);
      const free = Math.round((point / (points || 1)) * 4e6);
      mount(`remount,size=${(blocks - bfree) * bsize + free}`);
      const { code, stderr } = await stemma([
        'build',
        '--root',
        root,
        '--source',
        writeSource([session], source),
      ]);
      if (code === 0 && point > 0) {
        // It has to be a whole site, since nothing will build it again.
        const clean = await build(['--source', source]);
        const sizes = (dist) =>
          Object.entries(readTree(dist)).map(([file, { length }]) => `${file} ${length}`);
        expect(sizes(join(root, 'dist'))).toEqual(sizes(clean.dist));
        break;
      }
      expect([code, stderr], `${free} bytes free`).toEqual([
        1,
        expect.stringContaining('the disk is full'),
      ]);
      expect(readTree(join(root, 'dist'))).toEqual(before[1]);
      if (point === 0) expect(readTree(storeOf(root))).toEqual(before[0]);
    }
    mount('remount,size=64m');
    const archive = await ingested(source, root);
    expect(story(archive.transcript(session.id).main)).toHaveLength(session.records.length);
  },
);

test('an unreadable file is named, costs no other session, and is read once it can be', async () => {
  const [shut, open] = [talk('shut'), talk('open')];
  const [root, source] = [scratch(), writeSource([shut, open])];
  const file = join(source, `${shut.id}.jsonl`);
  chmodSync(file, 0);
  const asUser =
    process.getuid() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : ['env'];
  const { status, stderr } = limited(asUser, ['ingest', '--root', root, '--source', source]);
  expect([status, stderr]).toEqual([
    0,
    expect.stringContaining(`${shut.id}.jsonl: permission denied`),
  ]);
  chmodSync(file, 0o600);
  const { report } = await ingested(source, root);
  expect(Object.fromEntries(report.outcomes)).toEqual({
    [shut.id]: 'added',
    [open.id]: 'unchanged',
  });
});

test('a source that is being written is stored as far as it goes, with a word', async () => {
  const session = talk('orchard');
  const source = writeFiles({ 'one.jsonl': session.jsonl.slice(0, -20) });
  const { root, warnings, transcript } = await ingested(source);
  expect(warnings).toEqual([expect.stringContaining('one.jsonl:2')]);
  appendFileSync(join(source, 'one.jsonl'), session.jsonl.slice(-20));
  expect((await ingested(source, root)).warnings).toEqual([]);
  expect(story(transcript('one').main)).toEqual(['prompt: Plant the orchard', 'reply: Planted.']);
});

test('a build, an ingestion and hooks at once drop nothing', async () => {
  const [root, session] = [scratch(), talk('orchard')];
  const source = withEveryFile(session, 'quince');
  const flags = ['--root', root, '--source', source, '--author', 'Ana'];
  const builds = Promise.all([succeed(['build', ...flags]), succeed(['ingest', ...flags])]);
  // Each hook has a turn that no other has, so a lost update would show.
  const hooks = ['pears', 'plums', 'figs'].map((fruit) => {
    const grown = Object.assign(session.fork(fruit), { records: [...session.records] });
    grown.turn(`Add ${fruit}`, 'Added.');
    return hook(root, Object.assign(grown, { id: session.id }));
  });
  expect((await Promise.all(hooks)).map(({ code }) => code)).toEqual([0, 0, 0]);
  await builds;
  const main = (await ingested(source, root)).stored()[`${session.id}/main.jsonl`];
  expect(main.trimEnd().split('\n')).toHaveLength(session.records.length + 6);
  expect(checkLinks(join(root, 'dist')).broken).toEqual([]);
});

test('a withdrawal reaches a fork that another run was ingesting meanwhile', async () => {
  const session = talk('quince');
  const { root, run } = await ingested(writeSource([session]));
  const fork = session.fork('fork');
  fork.turn('Add pears', 'Added.');
  const perform = run.workers.run.bind(run.workers);
  run.workers.run = async (name, ...args) => {
    if (name === 'ingestGroup') {
      await withdrawFrom(root, session.id);
      await (await openRoot(root)).catalogue();
    }
    return perform(name, ...args);
  };
  await ingest(run, { sources: [writeSource([fork])], author: 'Ana' });
  expect([tracesOf('quince', root), tracesOf('pears', storeOf(root)).length]).toEqual([[], 1]);
});

test('a lock from before a restart does not block, though its process id is in use again', async () => {
  const locks = scratch();
  const claim = join(locks, `.build@${process.ppid}`);
  writeFile(claim, '');
  utimesSync(claim, 0, 0);
  expect(
    await withLock(
      locks,
      '.build',
      () => 'ran',
      () => expect.unreachable(),
    ),
  ).toBe('ran');
});

// KILL_POINTS=40 tries more points, and KILL_SEED=x other ones.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomText } from '../../../scripts/bench/secrets.ts';
import { checkStore } from '../../../src/pipeline/ingest/ingest.ts';
import { copyOf, killedAt, storeOf, withdrawFrom, withEveryFile } from '../../support/faults.ts';
import { ingested, openRoot, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, readTree } from '../../support/stemma.ts';
import { tracesOf } from '../../support/traces.ts';

const { KILL_POINTS, KILL_SEED = 'stemma' } = process.env;
const options = { timeout: 120_000 * Number(KILL_POINTS ?? 1) };

/** Some of a clean run's changes to the disk, by their number. */
function points(changes, usually, pattern = /./) {
  const random = randomText(KILL_SEED);
  return changes
    .flatMap((change, at) => (pattern.test(change) ? { at, change, lot: random.hex(8) } : []))
    .sort((a, b) => a.lot.localeCompare(b.lot))
    .slice(0, Number(KILL_POINTS ?? usually));
}

async function kill({ at, change }, root, args) {
  expect((await killedAt(at, root, args)).code, change).toBeNull();
}

/** Each file is as it was before or as it should be after. */
function expectWhole(root, before, after) {
  const now = readTree(storeOf(root));
  for (const file of new Set([now, before, after].flatMap((tree) => Object.keys(tree)))) {
    if (!file.endsWith('.stemma-draft'))
      expect([before[file], after[file]], file).toContain(now[file]);
  }
}

/** An archive of one session, and a source in which it has grown and has a fork. */
async function grownSince() {
  const first = new Session('first');
  first.turn('Plant the orchard', 'Apples first.');
  const { root, stored } = await ingested(writeSource([first]));
  const source = withEveryFile(first, 'quince');
  const fork = first.fork('fork');
  fork.turn('Add pears', 'Pears by the gate.');
  const flags = ['--source', writeSource([fork], source), '--author', 'Ana'];
  return { root, before: stored(), source, flags, first };
}

test(
  'a killed ingestion leaves a whole store, and the next one completes it',
  options,
  async () => {
    const { root: start, before, source, flags } = await grownSince();
    const clean = copyOf(start);
    const { changes } = await killedAt(-1, clean, ['ingest', ...flags]);
    const after = readTree(storeOf(clean));
    const lastRecords = changes.findLastIndex((change) => /^write.*main\.jsonl/.test(change));
    const firstMeta = changes.findIndex((change) => /^rename.*meta\.jsonl/.test(change));
    const chosen = [lastRecords, firstMeta + 1].map((at) => ({ at, change: changes[at] }));

    for (const point of [...chosen, ...points(changes, 2)]) {
      const root = copyOf(start);
      await kill(point, root, ['ingest', ...flags]);
      expectWhole(root, before, after);
      const { sessions } = await (await openRoot(copyOf(root))).catalogue();
      expect(
        sessions.filter(({ startedAt }) => !startedAt),
        point.change,
      ).toEqual([]);
      expect((await ingested(source, root)).stored(), point.change).toEqual(after);
      expect(Object.keys(readTree(root)).join('\n'), point.change).not.toContain('stemma-draft');
    }
  },
);

test('a killed withdrawal has not begun, or is completed by any later run', options, async () => {
  const { root: start, source, first } = await grownSince();
  const before = (await ingested(source, start)).stored();
  const clean = copyOf(start);
  const { changes } = await killedAt(-1, clean, ['remove', first.id]);
  const after = readTree(storeOf(clean));

  for (const point of points(changes, 3)) {
    const root = copyOf(start);
    await kill(point, root, ['remove', first.id]);
    const hasBegun = existsSync(join(storeOf(root), first.id, 'withdrawn.jsonl'));
    const later = await openRoot(copyOf(root));
    await checkStore(later.run);
    expect(later.stored(), point.change).toEqual(hasBegun ? after : before);
    await withdrawFrom(root, first.id);
    expect(readTree(storeOf(root)), point.change).toEqual(after);
    expect(tracesOf('quince', root), point.change).toEqual([]);
  }
});

test(
  'a killed build leaves each file as in the old site or the new, and the next is as a clean one',
  options,
  async () => {
    const { root: start, before, flags } = await grownSince();
    const old = readTree((await build(['--no-ingest'], start)).dist);
    const clean = copyOf(start);
    const { changes } = await killedAt(-1, clean, ['build', ...flags]);
    const [site, content] = ['dist', 'content'].map((name) => readTree(join(clean, name)));
    const MOVE = /^rename.*dist|\.previous/;
    const moves = points(changes, 1, MOVE).slice(0, 8);
    const firstMove = changes.findIndex((change) => / \/dist\//.test(change) || MOVE.test(change));

    for (const point of [...points(changes, 1, KILL_POINTS ? /./ : /\.dist\.next\//), ...moves]) {
      const root = copyOf(start);
      await kill(point, root, ['build', ...flags]);
      expectWhole(root, before, readTree(storeOf(clean)));
      // No system call that Node offers swaps two folders, so there is one instant between them.
      const held = point.change === 'renameSync /.dist.next' ? '.dist.previous' : 'dist';
      const left = readTree(join(root, held));
      if (point.at < firstMove) expect(left, point.change).toEqual(old);
      for (const file of Object.keys({ ...old, ...site, ...left }))
        expect([old[file], site[file]], `${point.change}: ${file}`).toContain(left[file]);
      expect(readTree((await build(flags, root)).dist), point.change).toEqual(site);
      expect(readTree(join(root, 'content')), point.change).toEqual(content);
      expect(Object.keys(readTree(root)).join('\n')).not.toMatch(/^\.dist\.|stemma-draft/m);
    }
  },
);

test('a withdrawal keeps what people added to a site that a killed build had moved aside', async () => {
  const { root, first } = await grownSince();
  const site = { '.stemma-site': 'Base: /\nMade: index.html\n', CNAME: 'ours' };
  writeFiles({ ...site, 'index.html': 'orchard' }, join(root, '.dist.previous'));
  expect((await withdrawFrom(root, first.id)).sites).toMatchObject([{ out: join(root, 'dist') }]);
  expect(readTree(join(root, 'dist'))).toEqual(site);
});

// What a build leaves alone. rebuild.test.ts checks that the result equals a cold build's.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { generate } from '../../../src/pipeline/build/generate.ts';
import { prepare } from '../../../src/pipeline/build/prepare.ts';
import { Units } from '../../../src/pipeline/build/units.ts';
import { loadArchive } from '../../../src/pipeline/load/load.ts';
import { filesBelow, remove } from '../../../src/util/files.ts';
import { copyOf, storeOf, withdrawFrom } from '../../support/faults.ts';
import { ingested, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, checkout, readTree, scratch } from '../../support/stemma.ts';

const { jobs } = parse(
  readFileSync(join(checkout, 'src/pipeline/init/templates/publish.yml'), 'utf8'),
);

function sessionAbout(fruit) {
  const session = new Session(fruit);
  session.turn(`Plant the ${fruit}`, `The ${fruit} goes by the wall.`);
  return session;
}

const [quince, pear, plum] = ['quince', 'pear', 'plum'].map(sessionAbout);
const pageOf = (root, { id }) => join(root, 'dist/sessions', id, 'index.html');
const inodes = (folder) =>
  new Map(filesBelow(folder).map((file) => [file, statSync(join(folder, file)).ino]));

let built;
beforeAll(async () => {
  // With these, one session is a small part of the site.
  const others = Array.from({ length: 20 }, (_, at) => sessionAbout(`apple${at}`));
  ({ root: built } = await build(['--source', writeSource([quince, pear, ...others])]));
});

function runStep(script, cwd, env) {
  const all = { PATH: process.env.PATH, HOME: scratch(), RUNNER_TEMP: scratch(), ...env };
  const result = spawnSync('bash', ['-eo', 'pipefail', '-c', script], {
    cwd,
    env: all,
    encoding: 'utf8',
  });
  spawnSync('gpgconf', ['--kill', 'all'], { env: all });
  expect(result.status, result.stderr).toBe(0);
  return result.stdout;
}

const buildStep = (id, root, STEMMA_PASSPHRASE) =>
  runStep(jobs.build.steps.find((step) => step.id === id).run, root, { STEMMA_PASSPHRASE });

/** As a workflow finds it: the store from git, and two things from the cache. */
function cloneOf(root) {
  const clone = scratch();
  for (const path of ['content/transcripts', 'dist', '.stemma/cache.packed'])
    cpSync(join(root, path), join(clone, path), { recursive: true });
  return clone;
}

test('a new session is moved into the site, and the other sessions are not touched', async () => {
  const root = copyOf(built);
  const [folder, page] = [join(root, 'dist'), pageOf(root, pear)].map((path) => statSync(path));
  await build(['--source', writeSource([plum])], root);
  expect(statSync(join(root, 'dist')).ino).toBe(folder.ino);
  expect(statSync(pageOf(root, pear)).ctimeMs).toBe(page.ctimeMs);
  expect(existsSync(pageOf(root, plum))).toBe(true);
});

test('a session that is excluded leaves no file or folder, and nothing in the cache', async () => {
  const root = copyOf(built);
  writeFiles({ 'stemma.config.json': JSON.stringify({ exclude: { ids: [quince.id] } }) }, root);
  // As a web server's compressed copy, and the first release's cache.
  writeFiles({ 'dist/sessions/index.html.gz': 'quince', '.stemma/cache/facts': 'quince' }, root);
  await build(['--no-ingest'], root);
  expect(existsSync(join(root, 'dist/sessions', quince.id))).toBe(false);
  expect(Object.values(readTree(join(root, 'dist'))).join()).not.toContain('quince');

  remove(join(storeOf(root), quince.id));
  await build(['--no-ingest'], root);
  expect(Object.values(readTree(join(root, '.stemma'))).join()).not.toContain('quince');
});

test("a fork's pages are made again when an ancestor two steps away changes", async () => {
  const fork = quince.fork('fork');
  fork.turn('Add a fig', 'Added.');
  const last = fork.fork('last');
  last.turn('Add a vine', 'Added.');
  const { root } = await build(['--source', writeSource([quince, fork, last])]);
  const meta = { format: 1, source: 'claude-code', author: 'Someone Else' };
  writeFiles({ 'meta.jsonl': `${JSON.stringify(meta)}\n` }, join(storeOf(root), quince.id));
  const { read } = await build(['--no-ingest'], root);
  expect(read(`/sessions/${last.id}/`)).toContain('<h2>Someone Else</h2>');
});

test('a setting that one page shows renders only that page', async () => {
  const root = copyOf(built);
  const before = inodes(join(root, 'dist'));
  writeFiles({ 'stemma.config.json': '{ "currency": "EUR" }' }, root);
  await build(['--no-ingest'], root);
  const changed = [...inodes(join(root, 'dist'))].filter(([file, ino]) => before.get(file) !== ino);
  expect(changed.map(([file]) => file)).toEqual(['usage/2026-03/index.html', 'usage/index.html']);
});

test.for(['', 'a passphrase that is long enough'])(
  "with the workflow's cache and the passphrase %j, a clone has nothing to do",
  async (passphrase) => {
    const root = copyOf(built);
    buildStep('pack', root, passphrase);
    const packed = readFileSync(join(root, '.stemma/cache.packed'), 'latin1');
    expect(packed.includes('quince')).toBe(passphrase === '');

    const clone = cloneOf(root);
    buildStep('unpack', clone, passphrase);
    const { stdout, stderr } = await build(['--no-ingest'], clone);
    expect([stdout, stderr]).toEqual([expect.stringContaining('already up to date'), '']);

    if (passphrase === '') return;
    const other = cloneOf(root);
    expect(buildStep('unpack', other, 'another passphrase')).toContain('no cache to use');
    expect(existsSync(join(other, '.stemma/cache'))).toBe(false);
  },
);

test('a first run finds no cache, and goes on', () => {
  expect(buildStep('unpack', scratch(), '')).toContain('no cache to use');
});

test.for([
  ['stemma-b-', ['stemma-a-3', 'stemma-b-1']],
  ['stemma-c-', ['stemma-a-3', 'stemma-b-2', 'stemma-b-1']],
  ['', ['stemma-a-3', 'stemma-b-2', 'stemma-b-1']],
])('under the rules %j, the workflow deletes the caches %j', ([KEPT, deleted]) => {
  const script = `gh() { if [ "$2" = list ]; then printf 'stemma-%s\\n' a-3 b-2 b-1; else echo "$3"; fi; }
    ${jobs.tidy.steps[0].run}`;
  expect(runStep(script, scratch(), { KEPT }).trimEnd().split('\n')).toEqual(deleted);
});

test('what was read while a session changed is not kept under its earlier digest', async () => {
  const grown = sessionAbout('quince');
  grown.turn('Add a medlar', 'Added.');
  const { root, run, report } = await ingested(writeSource([quince]));
  const before = copyOf(storeOf(root));
  await ingested(writeSource([grown]), root);
  await loadArchive(run, report.digests);
  cpSync(before, storeOf(root), { recursive: true });
  expect((await loadArchive(run, report.digests)).sessions.get(quince.id).prompts).toBe(1);
});

test('a withdrawal that git takes away and brings back reaches what was stored in between', async () => {
  const fork = quince.fork('fork');
  fork.turn('Add a fig', 'Added.');
  const { root, stored } = await ingested(writeSource([quince]));
  const folder = join(storeOf(root), quince.id);
  const checkOut = (version) => (remove(folder), cpSync(version, folder, { recursive: true }));
  const before = copyOf(folder);
  await withdrawFrom(root, quince.id);
  await ingested(writeSource([pear]), root);
  const after = copyOf(folder);

  checkOut(before);
  await ingested(writeSource([fork]), root);
  checkOut(after);
  await ingested(writeSource([pear]), root);
  expect(Object.values(stored()).join()).not.toContain('quince');
});

test.each([
  ['are reused', false],
  ['are not reused if the session changed while they were made', true],
])("a session's pages %s", async (_, isChanged) => {
  const session = sessionAbout('medlar');
  const { root, run } = await ingested(writeSource([session]));
  const { workspace } = run;
  const { settings, digests } = await prepare(run, { ingest: false, sources: [] });
  const main = join(storeOf(root), session.id, 'main.jsonl');
  const stored = readFileSync(main, 'utf8');
  const site = { folder: scratch() };
  const pagesMade = async () => {
    const units = new Units(workspace, site, undefined);
    await generate(run, { workspace, settings, site, work: scratch() }, units, digests);
    units.save('state');
    return units.all('routes');
  };

  if (isChanged) writeFileSync(main, stored.replace('by the wall', 'by the gate'));
  await pagesMade();
  // As git brings the earlier records back, under the digest that the build began with.
  writeFileSync(main, stored);
  expect((await pagesMade()).includes(`/sessions/${session.id}/`)).toBe(isChanged);
});

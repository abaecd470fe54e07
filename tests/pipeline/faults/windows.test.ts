// What is known to fail on Windows and macOS. The faults are injected, so this runs anywhere.
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { satisfies } from 'semver';
import { expect, test } from 'vitest';
import { versionFault } from '../../../scripts/node-version.mjs';
import { entriesOf, remove } from '../../../src/util/files.ts';
import { withRetries } from '../../../src/util/retries.ts';
import { withEveryFile } from '../../support/faults.ts';
import { writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { checkout, readTree, scratch, stemma } from '../../support/stemma.ts';
import { tracesOf } from '../../support/traces.ts';

const FAULTS = new URL('../../support/windows-faults.mjs', import.meta.url).href;

test('under every fault, a withdrawal leaves no trace and a build keeps what others put there', async () => {
  const root = join(scratch(), 'Zoë 研究');
  const env = { NODE_OPTIONS: `--import=${FAULTS}`, FAULT_ROOT: root };
  const run = (...args) => stemma([...args, '--root', root], { env });
  const [gone, kept] = [new Session('gone'), new Session('kept', { cwd: '/srv/Shop' })];
  const other = new Session('other', { cwd: '/srv/shop' });
  other.turn('Count the stock', 'Counted.');
  kept.user('Write the guides');
  for (const name of ['Docs/a.md', 'docs/A.md', 'docs/a.md', 'aux.md', 'why?.md', 'end./a.md'])
    kept.tool('Write', { file_path: `/srv/Shop/${name}`, content: '# Guide' }, 'File created');
  const source = writeSource([kept, other], withEveryFile(gone, 'quince'));
  expect(await run('build', '--source', source)).toMatchObject({ code: 0 });

  const dist = join(root, 'dist');
  writeFiles({ 'blog/2026/post.html': 'Theirs' }, dist);
  expect(await run('remove', gone.id)).toMatchObject({ code: 0 });
  expect(tracesOf('quince', root)).toEqual([]);
  expect(entriesOf(root).map(({ name }) => name)).toEqual(['.stemma', 'content', 'dist']);
  const site = readTree(dist);
  expect(site['blog/2026/post.html']).toBe('Theirs');

  const paths = Object.keys(readTree(root));
  expect(paths.filter((path) => /^dist\/artefacts\/.+\/index\.html$/.test(path))).toHaveLength(6);
  const andAbove = new Set(
    paths.flatMap((path) => path.split('/').map((_, at, all) => all.slice(0, at + 1).join('/'))),
  );
  expect(new Set([...andAbove].map((path) => path.toLowerCase())).size).toBe(andAbove.size);
  const refused = /[<>:"\\|?*]|[. ](?:\/|$)|\/(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)/i;
  expect(paths.filter((path) => refused.test(path))).toEqual([]);

  const inStore = await run('build', '--out', join(root, 'Content', 'Transcripts', 'site'));
  expect(inStore.stderr).toContain("overlaps the archive's own files");

  // Only where case counts can the folder be made, and the whole site has to be replaced.
  if (existsSync(join(dist, 'Usage'))) return;
  writeFiles({ 'dist/Usage/mine.txt': 'Theirs' }, root);
  const { stderr } = await run('build', '--no-ingest', '--base', '/team/');
  expect(stderr).toContain('Usage differs only in case');
  expect(readTree(dist)).toEqual({ ...site, 'Usage/mine.txt': 'Theirs' });
});

test('deleting a folder leaves what a link in it leads to', () => {
  const [folder, packages] = [writeFiles({ 'a/b.txt': '' }), writeFiles({ 'kept.js': 'kept' })];
  symlinkSync(packages, join(folder, 'node_modules'), 'junction');
  remove(folder);
  expect([existsSync(folder), readTree(packages)]).toEqual([false, { 'kept.js': 'kept' }]);
});

test('a fault that cannot pass is not tried again', () => {
  let attempts = 0;
  const fill = () => {
    attempts += 1;
    throw Object.assign(new Error('Full'), { code: 'ENOSPC' });
  };
  expect(() => withRetries(fill)).toThrow('Full');
  expect(attempts).toBe(1);
});

test.for([
  ...['18.20.8', '20.19.5', '21.7.3', '22.0.0', '22.11.0'].map((version) => [version, false]),
  ...['20.20.0', '22.12.0', '23.0.0', '24.0.0'].map((version) => [version, true]),
])('Node %s is admitted: %s', ([version, isAdmitted]) => {
  const read = (file) => JSON.parse(readFileSync(join(checkout, file), 'utf8'));
  expect(satisfies(version, read('package.json').engines.node)).toBe(isAdmitted);
  expect(versionFault(version) === undefined).toBe(isAdmitted);
  const leftOut = Object.entries(read('package-lock.json').packages).filter(
    ([, { optional, cpu = [], engines }]) =>
      optional && cpu.includes('x64') && !satisfies(version, engines?.node ?? '*'),
  );
  if (isAdmitted) expect(leftOut).toEqual([]);
});

test('a Node that is not admitted is named at start-up', async () => {
  const pretend = "Object.defineProperty(process.versions,'node',{value:'22.11.0'})";
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${pretend}` };
  expect((await stemma(['--version'], { env })).stderr).toMatch(
    /^Warning: Stemma needs Node 22\.12 or later, or 20\.20, and this is 22\.11\.0\. Upgrade/,
  );
});

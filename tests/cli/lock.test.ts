import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { CONTENTS_PATH, isOwnPath } from '../../src/model/lock.ts';
import { readSiteFile, siteFile } from '../../src/pipeline/build/site-writer.ts';
import { lockFrom, seal, unseal } from '../../src/pipeline/lock/seal.ts';
import { keysFrom, nameOf, unseal as unsealInBrowser } from '../../src/site/lock/keys.ts';
import { readText, remove } from '../../src/util/files.ts';
import { IMAGE, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { readTree, scratch, stemma, succeed } from '../support/stemma.ts';
import { themed } from '../support/theme.ts';

const PASSPHRASE = 'an invented café passphrase';
const env = { STEMMA_PASSPHRASE: `${PASSPHRASE}\n` };

const pond = new Session('pond', { cwd: '/home/ana/marrowfield', gitBranch: 'tadpole' });
pond.turn('Count the newts.', 'Eleven newts.');
pond.user([IMAGE]);
pond.tool('Write', { file_path: '/home/ana/marrowfield/bulrush.md', content: '# Reeds' });
const PLANTED = [
  ...['newts', 'marrowfield', 'tadpole', 'bulrush', 'Reeds', 'Quillon', 'Wetlands', 'herons'],
  ...['fieldwork', 'Almanac', '#0b6e4f', 'Sedge', 'logo.svg'],
  ...[pond.id.slice(0, 8), '2026-03', 'Mar 2026', 'claude-test', PASSPHRASE],
];

let built, plain, site;
beforeAll(async () => {
  built = writeFiles({
    ...themed({ title: 'Wetlands', site: 'https://example.org/team/' }),
    'content/notes/herons.md': `# Herons\n\n[[session:${pond.id}]]`,
  });
  await succeed(['build', '--root', built, '--source', writeSource([pond]), '--author', 'Quillon']);
  plain = readTree(join(built, 'dist'));
  writeFiles({ 'dist/CNAME': 'example.org' }, built);
  await succeed(['build', '--root', built, '--no-ingest', '--lock'], { env });
  site = {
    folder: join(built, 'dist'),
    lock: lockFrom(PASSPHRASE, readText(join(built, 'stemma.salt')).trim()),
  };
});

function copy() {
  const root = scratch();
  cpSync(built, root, { recursive: true });
  return {
    root,
    dist: join(root, 'dist'),
    run: (args, own = env) => stemma([...args, '--root', root], { env: own }),
  };
}

test('locking a plain site leaves no planted word in any byte or name, and every file is there', () => {
  const foundIn = (tree) => PLANTED.filter((word) => JSON.stringify(tree).includes(word));
  expect(foundIn(plain)).toEqual(PLANTED.slice(0, -1));
  const locked = readTree(site.folder);
  expect(foundIn(locked)).toEqual([]);
  expect(Object.keys(locked).filter((name) => !/^sealed\/[\da-f]{32}\.bin$/.test(name))).toEqual([
    ...['.nojekyll', '.stemma-site', '404.html', 'CNAME', 'index.html'],
    ...['lock-form.js', 'lock-reader.js', 'lock-worker.js', 'lock.json'],
  ]);

  const paths = JSON.parse(readSiteFile(site, CONTENTS_PATH));
  expect(paths).toEqual(
    Object.keys(plain)
      .filter((path) => path !== '.stemma-site')
      .sort(),
  );
  expect(paths.filter((path) => !isOwnPath(path))).toEqual(['.nojekyll']);
  const markdown = `sessions/${pond.id}.md`;
  // A locked site's image cannot be shown from elsewhere, so it is a link.
  expect(readSiteFile(site, markdown).toString('latin1')).toBe(
    plain[markdown].replace('![Image]', '[Image]'),
  );
});

test("WebCrypto opens what Node sealed, and neither opens a changed file or another path's", async () => {
  const { lock } = site;
  const keys = await keysFrom(PASSPHRASE.normalize('NFD'), lock.description.salt);
  expect([keys.check, keys.seal.extractable, keys.name.extractable]).toEqual([
    lock.description.check,
    false,
    false,
  ]);
  expect(siteFile(site, 'é/a.md')).toContain(await nameOf(keys, 'é/a.md'));
  const sealed = seal(lock, 'é/a.md', 'text');
  expect(await new Response(await unsealInBrowser(keys, 'é/a.md', sealed)).text()).toBe('text');
  const flipped = Array.from(sealed, (byte, at) => [
    'é/a.md',
    Buffer.from(sealed).fill(byte ^ 1, at, at + 1),
  ]);
  for (const [path, bytes] of [
    ['é/b.md', sealed],
    ['é/a.md', sealed.subarray(0, -4)],
    ...flipped,
  ]) {
    expect(() => unseal(lock, path, bytes)).toThrow();
    await expect(unsealInBrowser(keys, path, bytes)).rejects.toThrow();
  }
  const nonces = [sealed, seal(lock, 'é/a.md', 'texts'), seal(lock, 'é/b.md', 'text')].map((one) =>
    one.toString('hex', 4, 16),
  );
  expect(new Set(nonces).size).toBe(3);
});

test('a cold build gives the same bytes, and no build falls back to plain files', async () => {
  const { root, dist, run } = copy();
  const before = readTree(dist);
  for (const [flags, own, cause] of [
    [['--lock'], {}, 'STEMMA_PASSPHRASE is not set'],
    [[], {}, 'STEMMA_PASSPHRASE is not set'],
    [['--lock'], { STEMMA_PASSPHRASE: 'only nineteen chars' }, 'under 20 characters'],
  ]) {
    expect(await run(['build', '--no-ingest', ...flags], own)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(readTree(dist)).toEqual(before);
  remove(join(root, '.stemma'));
  expect((await run(['build', '--no-ingest'])).stdout).toMatch(/\d+ pages rendered/);
  expect(readTree(dist)).toEqual(before);
  await run(['build', '--no-ingest', '--no-lock'], {});
  expect(Object.keys(readTree(dist)).sort()).toEqual([...Object.keys(plain), 'CNAME'].sort());
});

test('the audit reads inside the files, and finds one that is damaged or not locked', async () => {
  const { root, dist, run } = copy();
  expect((await run(['audit'])).code).toBe(0);
  const other = { STEMMA_PASSPHRASE: (await succeed(['passphrase'])).stdout };
  expect(other.STEMMA_PASSPHRASE).toMatch(/^(?:\w{5}-){5}\w{5}\n$/);
  expect((await run(['audit'], other)).stderr).toContain('does not open the site');

  const here = { ...site, folder: dist };
  writeFileSync(siteFile(here, 'feed.xml'), readFileSync(siteFile(here, 'sitemap.xml')));
  writeFiles(
    { 'dist/left.txt': 'Plain', 'stemma.config.json': '{"redact": {"words": ["Eleven"]}}' },
    root,
  );
  const { code, stdout } = await run(['audit']);
  expect(code).toBe(1);
  for (const line of [
    'feed.xml:1  unreadable',
    'left.txt:1  not-locked',
    `dist/sessions/${pond.id}.md:`,
  ])
    expect(stdout).toContain(line);
});

test('remove locks the site again, and without the passphrase empties it', async () => {
  const { dist, run } = copy();
  await run(['remove', `${pond.id}#${pond.records[1].uuid}`]);
  const markdown = String(readSiteFile({ ...site, folder: dist }, `sessions/${pond.id}.md`));
  expect([markdown.includes('Count the newts'), markdown.includes('Eleven')]).toEqual([
    true,
    false,
  ]);
  expect(await run(['remove', pond.id], {})).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Emptied'),
  });
  expect(Object.keys(readTree(dist))).toEqual(['.stemma-site', 'CNAME']);
});

test('init --lock turns the lock on, also in an archive that is in use', async () => {
  const root = writeFiles({ 'stemma.config.json': '{ "title": "Ours" }', 'vendor/stemma.tgz': '' });
  await succeed(['init', '--lock', '--root', root]);
  expect(JSON.parse(readText(join(root, 'stemma.config.json')))).toEqual({
    title: 'Ours',
    lock: true,
  });
  expect(readText(join(root, 'stemma.salt'))).toMatch(/^[\da-f]{32}\n$/);
  expect((await stemma(['build', '--no-ingest', '--root', root])).code).toBe(1);
  expect(existsSync(join(root, 'dist'))).toBe(false);
});

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesBelow, readText, writeFile } from '../../src/util/files.ts';
import { messagesOf, textOf } from '../support/html.ts';
import { writeFiles } from '../support/ingest.ts';
import { checkLinks } from '../support/links.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, scratch, succeed } from '../support/stemma.ts';
import { themed } from '../support/theme.ts';

function expectSoundLinks(dist, base) {
  const { checked, broken } = checkLinks(dist, base);
  expect(broken).toEqual([]);
  expect(checked).toBeGreaterThan(1000);

  rmSync(join(dist, 'usage'), { recursive: true });
  writeFile(join(dist, 'stray.html'), `<a href="${base}sessions/#nowhere">`);
  expect(checkLinks(dist, base).broken).toEqual(
    expect.arrayContaining([`index.html: ${base}usage/`, `stray.html: ${base}sessions/#nowhere`]),
  );
}

test('with nothing else to publish, the examples are, unstored and with no broken link', async () => {
  const cwd = scratch();
  // In a process of its own, as a first build is: it has to end, workers and all.
  const { stdout } = await succeed(['build'], { cwd, env: {} });
  expect(stdout).toMatch(
    /bundled examples, which are invented[^]*Next: node \S+stemma\.mjs preview\n$/,
  );
  expect(JSON.parse(readText(join(cwd, 'dist/sessions.json'))).sessions).not.toEqual([]);
  expect(existsSync(join(cwd, 'content/transcripts'))).toBe(false);
  expectSoundLinks(join(cwd, 'dist'), '/');
});

test("the examples have no broken link or anchor under a base path, in a team's own look", async () => {
  const headerLinks = [{ label: 'Spending <b>', url: 'usage/#main' }];
  const { root, dist, read } = await build(
    ['--base', '/team/'],
    writeFiles(themed({ headerLinks })),
  );
  expect(read('/')).toContain(
    '<p>Our <em>fieldwork</em>, in <a href="/team/notes/">notes</a>. &lt;script&gt;x&lt;/script&gt;</p>',
  );
  for (const part of [
    '<link rel="stylesheet" href="/team/~theme/style.css">',
    'srcset="/team/~theme/darklogo.png"',
    '<img class="logo" src="/team/~theme/logo.svg" alt="" width="40" height="20">',
    '<a href="/team/usage/#main">Spending &lt;b&gt;</a>',
  ])
    expect(read('/sessions/')).toContain(part);
  expect(read('/~theme/logo.svg')).not.toContain('<script');
  const [, font] = /^:root\{--accent:#0b6e4f;.*url\("(.+)"\).*--radius:7px\}$/s.exec(
    read('/~theme/style.css'),
  );
  expect(read(`/~theme/${font}`)).toMatch(/^wOF2/);

  writeFiles({ 'look/site.css': 'a { top: 1px }' }, root);
  await build(['--base', '/team/'], root);
  expect(read('/~theme/style.css')).toMatch(/\na\{top:1px\}$/);
  expect(existsSync(join(dist, '~theme', font))).toBe(false);
  expectSoundLinks(dist, '/team/');
});

test('addresses and anchors survive a session growing, a new title and new sessions', async () => {
  const elder = new Session('elder', { cwd: '/srv' });
  elder.turn('The very start', 'It began here.');
  const session = elder.fork('grows');
  session.envelope.cwd = '/srv/shop/web';
  session.user('Write it down');
  session.tool(
    'Write',
    { file_path: '/srv/shop/web/notes.md', content: '# Notes' },
    'File created',
  );
  const work = () => {
    for (let step = 0; step < 14; step += 1)
      session.tool('Bash', { command: `step ${step}` }, 'a line\n'.repeat(6000));
  };
  work();
  const source = writeSource([session]);
  const before = await build(['--source', source]);
  const pages = filesBelow(before.dist).filter((file) => /\.(html|md)$/.test(file));
  const said = (site) =>
    pages.flatMap((file) =>
      file.endsWith('.html')
        ? [...messagesOf(site.read(file))].map(([uuid, message]) =>
            [file, uuid, textOf(message).slice(0, 60)].join(' '),
          )
        : [],
    );
  const earlier = said(before);

  work();
  session.turn('One more thing', 'Done.');
  session.tool(
    'Write',
    { file_path: '/srv/shop/web/NOTES.md', content: '# Louder' },
    'File created',
  );
  session.note({ type: 'custom-title', customTitle: 'A new title' });
  const other = new Session('other', { cwd: '/srv/shop/api', start: '2025-01-01T00:00:00Z' });
  other.turn('Write it down', 'Elsewhere.');
  const after = await build(
    ['--source', writeSource([session, elder, other], source)],
    before.root,
  );

  expect(pages).toEqual(
    expect.arrayContaining([
      `sessions/${session.id}/2/index.html`,
      `lineage/${session.id}/index.html`,
    ]),
  );
  expect(filesBelow(after.dist)).toEqual(expect.arrayContaining(pages));
  expect(said(after)).toEqual(expect.arrayContaining(earlier));
  expect(earlier).toHaveLength(18);
});

import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { plantedSecrets, randomText, survives } from '../../scripts/bench/secrets.ts';
import { writeFile } from '../../src/util/files.ts';
import { examplesFolder } from '../../src/util/package.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, scratch, stemma } from '../support/stemma.ts';

const secrets = plantedSecrets('audit');
const session = new Session('leaky');
const root = scratch();
const configure = (folder, redact) =>
  writeFile(join(folder, 'stemma.config.json'), JSON.stringify({ redact }));

beforeAll(async () => {
  session.turn('Ask about the zanzibar account', 'See Acme Docs.');
  const all = secrets.map(({ text }) => text).join('\n\n');
  session.turn(all, all);
  session.tool('Bash', { command: all }, all);
  session.tool('Write', { file_path: '/home/ana/shop/keys.md', content: all });
  configure(root, { words: ['Acme', 'wasm'], allow: ['Acme Docs'] });
  const sources = ['--source', writeSource([session]), '--source', examplesFolder];
  await build([...sources, '--site', 'https://acme.example.org/home/'], root);
});

function copy() {
  const folder = scratch();
  cpSync(root, folder, { recursive: true });
  return folder;
}

test.concurrent('a redacted archive passes, also under /home/, and is summed up', async () => {
  const { code, stdout } = await stemma(['audit', '--root', root]);
  expect(stdout).toMatch(/^Findings +0$/m);
  expect(stdout).toMatch(new RegExp(`${session.id} .*github-token \\d`));
  expect(code).toBe(0);
});

test.concurrent('finds what is hidden in each kind of file, and prints none of it', async () => {
  const cwd = copy();
  const body = randomText('hidden').word(36);
  const token = `ghp_${body}`;
  const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const fragment = { url: JSON.stringify({ passages: [{ text: `a\n${token}` }] }), content: '' };
  const hidden = {
    'split.html:2': `<p>a</p>\n<pre><i class="k">gh</i>p&#95;${body.slice(0, 9)}<mark>${body.slice(9)}</mark></pre>`,
    'link.html:1': `<a href="/?q=ghp%5F${body}">a</a>`,
    'escaped.md:3': `# A\n\nghp\\_${body}`,
    'escaped.json:2': `[\n"ghp\\u005f${body}"]`,
    'named.json:1': '{"name":"password","value":"correct horse"}',
    'pagefind/fragment/a.pf_fragment:1': gzipSync(`pagefind_dcd${JSON.stringify(fragment)}`),
    'cut.txt.gz:1': gzipSync(token).subarray(0, 20),
    'home.txt:2': 'a\n/Users/ana/shop',
    ...Object.fromEntries(
      secrets.map(({ text }, index) => [`${index}.html:`, `<pre>${escaped(text)}</pre>`]),
    ),
  };
  for (const [place, data] of Object.entries(hidden))
    writeFile(join(cwd, 'dist', place.split(':')[0]), data);
  writeFile(join(cwd, 'dist', `${token}.png`), '');

  // A second copy of a record, as a merge leaves one. No build reads it, but git holds it.
  const main = `content/transcripts/${session.id}/main.jsonl`;
  const lines = readFileSync(join(cwd, main), 'utf8').split('\n');
  appendFileSync(join(cwd, main), `${lines[0].replace('Ask', token)}\n`);

  const { code, stdout, stderr } = await stemma(['audit'], { cwd });
  expect(code).toBe(1);
  expect(Object.keys(hidden).filter((place) => !stdout.includes(`dist/${place}`))).toEqual([]);
  expect(stdout).toContain(`${main}:${lines.length}  github-token`);
  expect(stdout).toContain('dist/[redacted:github-token].png  github-token, in its name');
  expect(stdout).toMatch(/[1-9] in the site could not be scanned/);
  const all = [...secrets, { parts: [body] }];
  expect(all.filter((secret) => survives(secret, stdout + stderr))).toEqual([]);
});

test.concurrent('a new rule finds its word in the store, the pages and the index', async () => {
  const cwd = copy();
  configure(cwd, { words: ['Zanzibar'] });
  const { stdout } = await stemma(['audit'], { cwd });
  for (const ending of ['main.jsonl', 'index.html', '.md', '.json', '.pf_fragment', '.pf_index'])
    expect(stdout).toMatch(new RegExp(`${ending}:\\d+  word`));
  expect(stdout).not.toMatch(/zanzibar/i);
});

test.concurrent('fails when there is no site', async () => {
  const { code, stderr } = await stemma(['audit']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('There is no built site')]);
});

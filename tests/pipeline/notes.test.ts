import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { filesBelow, fingerprintOf, writeFile } from '../../src/util/files.ts';
import { elementsOf, parseHtml, textOf, withClass, withTag } from '../support/html.ts';
import { IMAGE } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, readTree, scratch, stemma } from '../support/stemma.ts';

const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const HOSTILE = '{process.exit(7)} <script>alert(1)</script> [[Missing]] <Lineage />';
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert("${KEY}")</script></svg>`;

const session = new Session('cited');
const asked = session.user(`Why? ${HOSTILE}`);
session.tool('Write', { file_path: '/home/ana/shop/my plan.md', content: '# The plan\n' }, 'ok');
const answered = session.assistant(`Because. ${HOSTILE}`);
for (const word of ['one ', 'two ']) session.turn('Go on', word.repeat(60_000));
const late = session.turn('Finally?', 'On a later page.');
const pictured = session.user([{ type: 'text', text: 'Like this' }, IMAGE]);
const viewed = session.tool('Read', { file_path: '/srv/dot.png' }, [IMAGE]);
const agent = new Session('helper', { isSidechain: true, agentId: 'a1', sessionId: session.id });
const reported = agent.turn('Look into it', 'A subagent found this.');
const other = new Session('other');
other.turn('Unrelated', 'Indeed');
other.id = `${session.id.slice(0, 4)}${other.id.slice(4)}`;
const id = session.id.slice(0, 8);

const root = scratch();
const write = (path, text) => writeFile(join(root, 'content/notes', path), text);
const flags = ['--base', '/team/'];
let site;
const bodyOf = (slug) => withClass(parseHtml(site.read(`/notes/${slug}/`)), 'note')[0];
const linksOf = (node) => withTag(node, 'a').map((a) => [textOf(a), a.properties.href]);

beforeAll(async () => {
  const source = writeSource([session, other]);
  writeFile(join(source, session.id, 'subagents/agent-a1.jsonl'), agent.jsonl);
  write(
    'Trips/Café notes.md',
    `\ufeff---\ntags: frost, C++\n---\n# Links\n\n[[session:${id}|whole]] [[session:${id}#m-${late}|late]]
[[session:${id}#${reported.slice(0, 8)}|agent]] [[artefact:${id}/my plan.md]] [[霜#Part two]]
[plain](../pasted.md) [[Draft]]\n\n![[dot.svg|30]] ![up](../../outside.svg) ![link](linked.svg)`.replaceAll(
      '\n',
      '\r\n',
    ),
  );
  write('Trips/dot.svg', SVG);
  // The archive lies in a monorepo, whose tools are none of Stemma's.
  writeFile(join(root, 'package.json'), '{ "workspaces": ["apps/*"] }');
  writeFile(join(root, 'postcss.config.cjs'), 'throw new Error("Not for Stemma");');
  writeFile(join(root, 'content/outside.svg'), SVG.replace('"9"', '"8"'));
  symlinkSync(join(root, 'content/outside.svg'), join(root, 'content/notes/Trips/linked.svg'));
  write(
    '霜.mdx',
    `# Quotes\n\n{6 * 7} -- "${KEY}"\n![[session:${id}#${asked}..${answered}]]\nafter\n\n## Part two
\n<Excerpt\n  session="${id}"\n  message="${answered}"\n/>\n\n![far](https://example.org/a.png) ![near](Trips/dot.svg)
\n<iframe src="https://example.org" />`,
  );
  const numbers = Array.from({ length: 50 }, (_, at) => at + 1);
  write(
    'pasted.md',
    `<img src="https://example.org/logo.png" style="height:64px"/>\n\n# A question\n
{"a": 1} <b onclick="x()">bold</b> [x](javascript:alert(1)) ${numbers
      .slice(1)
      .map((n) => `[^1_${n}]`)
      .join('')}
\n<script>alert(1)</script>\n\n<picture><source srcset="//example.org/b.png"></picture>\n
${numbers.map((n) => `[^1_${n}]: https://example.org/${n}`).join('\n\n')}`,
  );
  write(`key ${KEY}.md`, `The key is ${KEY}.`);
  write('Draft.md', `---\ndraft: true\n---\nUnripe [[session:${other.id}]] [[Nowhere]]`);
  write('pictures.md', `![[session:${id}#${pictured}]]\n\n![[session:${id}#${viewed}]]`);
  write('.trash/old.md', 'Unripe');
  site = await build(['--source', source, ...flags], root, { env: { NODE_ENV: 'development' } });
});

test("pages are bundled with their policy, whatever the shell's NODE_ENV", () => {
  expect(site.read('/notes/霜/')).toContain('http-equiv="Content-Security-Policy"');
});

test('citations lead to the page and thread that hold their target', () => {
  const home = `/team/sessions/${session.id}/`;
  expect(linksOf(bodyOf('trips/cafe-notes'))).toEqual([
    ['whole', home],
    ['late', `${home}2/#m-${late}`],
    ['agent', `${home}agents/a1/#m-${reported}`],
    ['The plan', expect.stringContaining(`/team/artefacts/${session.id}/`)],
    ['Quotes: Part two', `/team/notes/${encodeURI('霜')}/#part-two`],
    ['plain', '/team/notes/pasted/'],
  ]);
  expect(site.read('/notes/pasted/')).toContain('href="/team/notes/trips/cafe-notes/"');
  expect(site.read(`/sessions/${session.id}/`)).toContain('href="/team/notes/trips/cafe-notes/"');
});

test('an .mdx note runs, and what it quotes does not', () => {
  const body = bodyOf('霜');
  expect(textOf(body)).toContain('42 -- "[redacted:');
  const quotes = withTag(body, 'blockquote').map(textOf);
  expect(quotes).toEqual(
    ['Why?', 'Because.', 'Because.'].map((word) => expect.stringContaining(`${word} ${HOSTILE}`)),
  );
  expect(quotes[1]).toMatch(/Claude.*1 Mar 2026/s);
  expect(textOf(body)).toContain('1 tool call left out');
  expect(linksOf(body)).toContainEqual(['Image: far', 'https://example.org/a.png']);
  expect(withTag(body, 'img').map(({ properties }) => properties.alt)).toEqual(['near']);
  expect([...withTag(body, 'script'), ...withTag(body, 'iframe')]).toEqual([]);
});

test('a quoted prompt or call shows its picture', () => {
  const sources = withTag(bodyOf('pictures'), 'img').map(({ properties }) => properties.src);
  const files = sources.map((src) => join(site.dist, src.replace('/team/', '')));
  expect(files.map((file) => readFileSync(file, 'base64'))).toEqual(
    Array(2).fill(IMAGE.source.data),
  );
});

test('a pasted page keeps its words and footnotes, and loads and runs nothing', () => {
  const body = bodyOf('pasted');
  expect(textOf(body)).toContain('{"a": 1} bold x');
  expect(withTag(body, 'li')).toHaveLength(50);
  const markup = JSON.stringify(elementsOf(body).map((one) => [one.tagName, one.properties]));
  expect(markup).not.toMatch(/script|onclick|"src|"style/i);
  const ids = elementsOf(body).map(({ properties }) => `#${properties.id}`);
  expect(linksOf(body).filter(([, href]) => ids.includes(href))).toHaveLength(100);
});

test('only images inside the notes folder are published, and an SVG is not live', () => {
  const [name, ...others] = filesBelow(join(site.dist, 'notes/~files'));
  expect(others).toEqual([]);
  const svg = readFileSync(join(site.dist, 'notes/~files', name), 'utf8');
  expect(svg).not.toContain('<script');
  expect(atob(/base64,([^"]+)/.exec(svg)[1])).toContain('alert("[redacted:');
  expect(withTag(bodyOf('trips/cafe-notes'), 'img')).toHaveLength(1);
  expect(site.stderr).toContain('Café notes.md:10: "../../outside.svg" is not an image');
});

test('secrets and drafts are written nowhere', () => {
  const written = JSON.stringify([readTree(site.dist), readTree(join(root, '.stemma'))]);
  expect(written.toLowerCase()).not.toContain(KEY.slice(4).toLowerCase());
  expect(written).not.toContain('Unripe');
  expect(site.read(`/sessions/${other.id}/`)).not.toContain('Cited in');
  expect(site.read('/notes/')).toContain('5 notes');
});

test('every fault is reported at once, and the last site stays', async () => {
  const before = readTree(site.dist);
  write('bad/a.md', `\n[[session:${id.slice(0, 4)}]]\n[[session:${id}#${late.slice(0, 7)}z]]`);
  write('bad/A!.md', `[[artefact:${id}/my plans.md]]\n[[pastde]]`);
  write('bad/b.mdx', '\n\n<div>');
  write(
    'bad/c.md',
    `![[session:${id}#${answered}..${asked}]]\n![[session:${id}#${late}..${reported}]]`,
  );
  const { code, stderr } = await stemma(['build', '--no-ingest', '--root', root, ...flags]);
  rmSync(join(root, 'content/notes/bad'), { recursive: true });
  expect(code).toBe(1);
  for (const expected of [
    `a.md:2: .*More than one session.*\n.*\n.*Did you mean ${id.slice(0, 4)}`,
    `a.md:3: .*No such message.\n.*${late}`,
    'a.md:1: .*also that of content/notes/bad/A!.md',
    'A!.md:1: .*\n.*my plan.md',
    'A!.md:2: .*\n.*pasted',
    'b.mdx:3: This is not valid MDX',
    'c.md:1: .*ends before it starts',
    'c.md:2: .*different threads',
  ])
    expect(stderr).toMatch(new RegExp(`content/notes/bad/${expected}`));
  expect(readTree(site.dist)).toEqual(before);
});

test('a changed note is rendered again, and the others are reused', async () => {
  const stamp = () => fingerprintOf(join(site.dist, 'notes/霜/index.html'));
  const before = stamp();
  write('pasted.md', '# A question\n\nRewritten.');
  site = await build(['--no-ingest', ...flags], root);
  expect(textOf(bodyOf('pasted'))).toContain('Rewritten.');
  expect(stamp()).toBe(before);
  // This build had no content collection to load, and the reused page's styles and scripts remain.
  const assets = site.read('/notes/霜/').match(/_astro\/[^"]+/g);
  expect(filesBelow(site.dist)).toEqual(expect.arrayContaining(assets));
});

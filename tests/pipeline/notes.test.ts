import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { pathInCitation } from '../../src/model/routes.ts';
import { filesBelow, fingerprintOf, writeFile } from '../../src/util/files.ts';
import { slugWithHash } from '../../src/util/ids.ts';
import { sdkFork } from '../support/family.ts';
import { elementsOf, parseHtml, textOf, withClass, withTag } from '../support/html.ts';
import { IMAGE, ingested, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, readTree, scratch, stemma, succeed } from '../support/stemma.ts';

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

const PATHS = ['app/[[...slug]]/page.mdx', 'a|b.md', 'a|b.md|c.md', 'odd]].md'];
const origin = new Session('origin');
origin.note({ type: 'tag', tag: 'Research' });
origin.user('Derive it.');
for (const [at, path] of PATHS.entries())
  origin.tool('Write', { file_path: `/home/ana/shop/${path}`, content: `# Paper ${at}\n` }, 'ok');
const derived = origin.assistant('It costs $5 or $10:\n$$\n\\frac{a_1}{b_1}\n$$');
const fork = origin.fork('fork');
fork.note({ type: 'tag', tag: 'research' });
fork.turn('Again.', 'The same.');
const renamed = sdkFork(origin, 'renamed');
const derivedCopy = renamed.leaf;
renamed.turn('Once more.', 'Still the same.');

const root = scratch();
const write = (path, text) => writeFile(join(root, 'content/notes', path), text);
const flags = ['--base', '/team/', '--site', 'https://example.org'];
let site;
const bodyOf = (slug) => withClass(parseHtml(site.read(`/notes/${slug}/`)), 'note')[0];
const linksOf = (node) => withTag(node, 'a').map((a) => [textOf(a), a.properties.href]);

beforeAll(async () => {
  const source = writeSource([session, other, origin, fork, renamed]);
  writeFile(join(source, session.id, 'subagents/agent-a1.jsonl'), agent.jsonl);
  write(
    'Trips/Café notes.md',
    `\ufeff---\ntags: Frost, C++\n---\n# Links\n\n[[session:${id}|whole]] [[session:${id}#m-${late}|late]]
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
    `# Quotes\n\n%%Unripe {%% $x^{2}$ {6 * 7} -- "${KEY}"\n![[session:${id}#${asked}..${answered}]]\nafter\n\n## Part two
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
  write('Private.md', '---\npublish: false\n---\n# Unripe title\n\n![[private.svg]] Unripe ^block');
  write('private.svg', SVG.replace('"9"', '"7"'));
  symlinkSync(scratch(), join(root, 'content/notes/Shared'));
  write(
    'Vault.md',
    String.raw`---
date: 2026-03-02
tags: [frost, FROST]
description: A model %%Unripe%%
---
%%password: Unripe9x7Kq2%% At $5 or $10, $a_1 < b_1$ is ==cold==.^[By hand.] %%Unripe%% ^first

%%
Unripe ![[private.svg]] [[session:${other.id}]]
%%

> [!recipe]- A **title**
> $$
> \sqrt{2}
> $$

> Not [!note] one.

| a |
| - |

^table

- [[#^TABLE|block]] [[Vault#Gone|top]] [[Unwritten|later]] [[Private]] ![[Private#^block]]![](Private.md)![[Outside]]![](Outside.md)
- [short](/sessions/${id}/) [based](/team/sessions/${id}/#m-${late.slice(0, 8)}) [file](/sessions/${id}.md) [list](/team/notes/) [gone](/sessions/00000000/) [week](/weeks/never/)
- [[session:${fork.id}#${derived}|inherited]](see above) [[sessions/${fork.id}#^${derived}|exported]]
- ${PATHS.map((path) => `[[artefact:${fork.id}/${pathInCitation(path)}]]`).join(' ')} [[artefact:${fork.id}/a|b.md|a label]]

> [!idée fixe|wide]
> ![a|b|30](Trips/dot.svg) ![[notes/Trips/dot.svg|c|40x5]] ![](Pasted%20image.png)`,
  );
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

test('secrets, comments and drafts are written nowhere', async () => {
  const written = JSON.stringify([readTree(site.dist), readTree(join(root, '.stemma'))]);
  expect(written.toLowerCase()).not.toContain(KEY.slice(4).toLowerCase());
  expect(written).not.toMatch(/unripe/i);
  expect((await stemma(['search', 'Unripe', '--root', root])).stdout).not.toContain('/notes/');
  expect(site.read(`/sessions/${other.id}/`)).not.toContain('Cited in');
  expect(site.read('/notes/')).toContain('6 notes');
});

test("Obsidian's syntax is rendered, and prices stay text", () => {
  const body = bodyOf('vault');
  const textsOf = (tag) => withTag(body, tag).map(textOf);
  expect(textOf(body)).toContain('At $5 or $10, ');
  expect(textsOf('annotation')).toEqual(['a_1 < b_1', '\\sqrt{2}']);
  expect(withTag(body, 'math').map(({ properties }) => properties.display)).toEqual([
    undefined,
    'block',
  ]);
  expect(withTag(bodyOf('霜'), 'msup').map(textOf)).toEqual(['x2']);
  expect([textsOf('mark'), textsOf('summary')]).toEqual([['cold'], ['A title']]);
  expect(withClass(body, 'callout-title').map(textOf)).toEqual(['A title', 'idée fixe']);
  expect(withTag(body, 'img').map(({ properties }) => properties)).toMatchObject([
    { alt: 'a|b', width: 30 },
    { alt: 'c', width: 40 },
  ]);
  expect(textOf(body)).toContain('Image: Pasted image.png');
  expect(textsOf('blockquote').join()).toContain('Not [!note] one.');
  expect(textOf(withClass(body, 'footnotes')[0])).toContain('By hand.');
  expect(site.read('/notes/vault/')).toMatch(
    /<p><span id="\^first">.*id="\^table"><\/span><table/s,
  );
  expect(site.read('/feed.xml')).toContain('>A model<');
});

test("a reply's display maths is MathML in a page and in one file, and TeX in Markdown", async () => {
  const { stdout } = await succeed(['export', origin.id, '--html', '--root', root]);
  for (const html of [site.read(`/sessions/${origin.id}/`), stdout]) {
    expect(withTag(parseHtml(html), 'mfrac').map(textOf)).toEqual(['a1b1']);
    expect(html).toContain('It costs $5 or $10:');
  }
  expect(stdout).toMatch(/font-family: ?"?Temml"?;src:url\(data:/);
  expect(site.read(`/sessions/${origin.id}.md`)).toContain('$10:\n\n$$\n\\frac{a_1}{b_1}\n$$\n');
});

test('a link that leads nowhere keeps its words, and is named with its line', () => {
  const [notes, addresses] = withTag(bodyOf('vault'), 'li');
  expect(textOf(notes).trim()).toBe('block top later Private');
  expect(linksOf(notes)).toEqual([
    ['block', '/team/notes/vault/#%5Etable'],
    ['top', '/team/notes/vault/'],
  ]);
  expect(linksOf(addresses)).toEqual([
    ['short', `/team/sessions/${session.id}/`],
    ['based', `/team/sessions/${session.id}/2/#m-${late}`],
    ['file', `/team/sessions/${session.id}.md`],
    ['list', '/team/notes/'],
    ['week', '/team/weeks/never/'],
  ]);
  expect(site.stderr.match(/(?<=Vault\.md:)[^,.]*/g)).toEqual([
    '24: "Vault" has no heading "Gone"',
    '24: There is no note "Unwritten"',
    '24: "Private" is not published',
    '24: There is no note "Outside"',
    '24: "Private',
    '24: There is no note "Outside',
    '25: The link to "/sessions/00000000/" is shown as text',
    '30: "Pasted image',
    '25: The site has no page at "/weeks/never/"',
  ]);
  expect(site.stderr).toMatch(/Shared is a symbolic link, so it is skipped.*"notes"/);
});

test('what a fork inherited is "Cited in" where it was written, and in each copy', () => {
  const [, , messages, documents] = withTag(bodyOf('vault'), 'li');
  const cited = `/team/sessions/${fork.id}/#m-${derived}`;
  expect(linksOf(messages)).toEqual([
    ['inherited', cited],
    ['exported', cited],
  ]);
  const links = linksOf(documents);
  expect(links.map(([text]) => text)).toEqual([...PATHS.map((_, at) => `Paper ${at}`), 'a label']);
  expect(links[4][1]).toBe(links[1][1]);
  for (const { id } of [origin, fork, renamed]) {
    const uuid = id === renamed.id ? derivedCopy : derived;
    const [, after] = site.read(`/sessions/${id}/`).split(`id="m-${uuid}"`);
    expect(after).toMatch(/Cited in.*\/team\/notes\/vault\//);
    const route = links[1][1].replace('/team', '').replace(fork.id, id);
    expect(site.read(route)).toMatch(/Cited in.*\/team\/notes\/vault\//);
  }
});

test('tags that differ by case are one, and each spelling keeps its address', () => {
  const routeOf = (tag) => `/notes/~tags/${slugWithHash(tag)}/`;
  expect(site.read(routeOf('Frost'))).toContain('2 notes');
  for (const tag of ['frost', 'FROST'])
    expect(site.read(routeOf(tag))).toContain(`url=/team${routeOf('Frost')}`);
  const offered = (route) =>
    withTag(parseHtml(site.read(route)), 'option')
      .map((option) => textOf(option).trim().toLowerCase())
      .filter((value) => ['frost', 'research'].includes(value));
  expect(offered('/notes/')).toEqual(['frost']);
  expect(offered('/sessions/')).toEqual(['research']);
  expect(offered('/search/').sort()).toEqual(['frost', 'research']);
});

test('every fault is reported at once, and the last site stays', async () => {
  const before = readTree(site.dist);
  write('bad/a.md', `\n[[session:${id.slice(0, 4)}]]\n[[session:${id}#${late.slice(0, 7)}z]]`);
  write('bad/A!.md', `[[artefact:${id}/my plans.md]]\n[[pastde]]\n[[sesion:${id}]]`);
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
    `A!.md:3: .*\n.*Did you mean ..session:${id}`,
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

test('the config names a folder anywhere, of which only the marked notes are published', async () => {
  const vault = scratch();
  const configure = (notes) =>
    writeFile(join(root, 'stemma.config.json'), JSON.stringify({ notes, publishNotes: 'marked' }));
  writeFile(join(vault, 'Open.md'), '---\npublish: true\n---\nRipe. ![[Diary]] [[Diary|mine]]');
  writeFile(join(vault, 'Diary.md'), `---\ntags: unripe\n---\n![[a.svg]] [[session:${other.id}]]`);
  writeFile(join(vault, 'Template.md'), '---\ndate: {{date}}\n---\nUnripe');
  writeFile(join(vault, 'a.svg'), SVG);
  for (const [notes, fault] of [
    [join(vault, 'Gone'), 'is not a folder'],
    ['..', "holds the archive's own files"],
  ]) {
    configure(notes);
    const { code, stderr } = await stemma(['build', '--no-ingest', '--root', root]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(fault)]);
  }
  configure(relative(root, vault));
  site = await build(['--no-ingest', ...flags], root);
  expect(textOf(bodyOf('open')).trim()).toBe('Ripe.  mine');
  const files = readTree(site.dist);
  expect(Object.keys(files).filter((file) => /^notes\/.*\//.test(file))).toEqual([
    'notes/open/index.html',
  ]);
  expect(JSON.stringify(files)).not.toMatch(/unripe|Diary/i);
  expect(site.read(`/sessions/${other.id}/`)).not.toContain('Cited in');
});

test('a value of a file in `secretsFrom` is redacted in a note too', async () => {
  const own = writeFiles({
    '.env': 'DOOR=plumtreeorchard\n',
    'stemma.config.json': '{"redact": {"secretsFrom": [".env"]}}',
    'content/notes/door.md': 'The cellar opens with plumtreeorchard.',
  });
  await ingested(writeSource([other]), own);
  const { stdout } = await succeed(['search', 'cellar', '--root', own]);
  expect(stdout).toContain('The cellar opens with [redacted:env].');
});

test('a value that joins a file in `secretsFrom` leaves the notes, the curation and the author', async () => {
  const own = writeFiles({
    '.env': 'DOOR=somethingelse\n',
    'stemma.config.json': '{"redact": {"secretsFrom": [".env"]}}',
    'content/notes/door.md': 'The cellar opens with plumtreeorchard.',
    'content/curation.yaml': `"${other.id}":\n  summary: The shed opens with plumtreeorchard.\n`,
  });
  const args = ['--source', writeSource([other])];
  const holders = async (...more) =>
    Object.entries(readTree((await build([...args, ...more], own)).dist))
      .filter(([, text]) => text.includes('plumtreeorchard'))
      .map(([file]) => file);
  expect(await holders()).toEqual(
    expect.arrayContaining(['notes/door/index.html', `sessions/${other.id}/index.html`]),
  );
  writeFiles({ '.env': 'DOOR=plumtreeorchard\n' }, own);
  expect(await holders()).toEqual([]);

  const added = new Session('added');
  added.turn('Lock the shed', 'Locked.');
  expect(await holders('--source', writeSource([added]), '--author', 'plumtreeorchard')).toEqual(
    [],
  );
});

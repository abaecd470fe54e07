import { expect, test } from 'vitest';
import { meantCitation } from '../../src/archive/notes/citation.ts';
import { Names, slugOf } from '../../src/archive/notes/names.ts';
import { parseNote } from '../../src/emit/notes/parse.ts';
import { shownText } from '../../src/emit/notes/tree.ts';

test.for([
  ['Trips/Café déjà vu.md', 'trips/cafe-deja-vu'],
  ['Cafe\u0301.MDX', 'cafe'],
  ["Ana's 100% plan?.md", 'anas-100-plan'],
  ['霜の記録.md', '霜の記録'],
  ['~tags.md', 'tags'],
])('%s has the slug %s', ([path, slug]) => expect(slugOf(path)).toBe(slug));

test.for([
  ['title: 1.10', { title: '1.10' }],
  ['Title: [redacted:email] wrote', { title: '[redacted:email] wrote' }],
  ['tags: frost, cold nights', { tags: ['frost', 'cold nights'] }],
  ['tags: #frost #wind', { tags: ['frost', 'wind'] }],
  ['tags:\n  - 2026\naliases: [x]\nauthor: [Ana, Bo]', { tags: ['2026'], author: 'Ana, Bo' }],
  ['date: 2026-09-14T23:30:00-07:00', { date: '2026-09-14T00:00:00.000Z' }],
  ['date: September 14th, 2026', { date: '2026-09-14T00:00:00.000Z' }],
  ['title:\ndraft: no', { title: 'Heading', draft: false }],
  ['publish: false\ndate: {{date}}', { draft: true }],
  ['Done?: no\ndraft: true', { draft: true }],
])('reads the frontmatter %j', async ([yaml, fields]) => {
  const note = await parseNote('a.md', `---\n${yaml}\n---\n# Heading`);
  expect(note).toMatchObject({ ...fields, faults: [] });
});

test.for([
  ['a.md', '---\ntitle: x\ndate: 01/02/2026\n---', 3, '2026-09-14'],
  ['a.md', '---\ntitle: *cold*\n---', 1, 'needs quotes'],
  ['a.md', '---\ndate: 2026-02-30\n---', 2, '"date"'],
  ['a.md', '---\ntags: x\ndraft: maybe\n---', 3, 'true or false'],
  ['a.md', '---\ntags: x\ntitle: a: b\n---', 3, 'needs quotes'],
  ['a.md', `${'>'.repeat(5000)} deep`, 1, 'too deeply'],
  ['a.mdx', '---\ntitle: x\n---\n\n{no one/a team}', 5, 'not valid MDX'],
  ['a.mdx', '{1}\n\nText {missing}', 3, 'missing is not defined'],
  ['a.mdx', '{1}\n\n<Excerp />', 3, 'Excerp'],
  ['a.mdx', 'Text\n\nimport x from "./x.js"', 3, 'cannot import'],
  ['a.mdx', 'Text\n\nexport const Maybe = () => null\n\n<Maybe />', 3, "'Maybe' must return a tag"],
  ['a.mdx', 'export const A = () => <b>a</b>\n\n<A client:load />', 3, 'runs no script'],
  ['a.mdx', '\n<Excerpt session={id} />', 2, 'Write it as'],
])('names the line of fault %#', async ([path, text, line, words]) => {
  expect((await parseNote(path, text)).faults).toEqual([
    { line, message: expect.stringContaining(words) },
  ]);
});

test.for(['a.md', 'a.mdx'])('in %s, only wikilinks in prose are citations', async (path) => {
  const text = [
    '`[[a]]` <code>[[b]]</code> \\[[c]] [[1]] [[2]](https://example.org) [[ -f d ]]',
    '```\n[[e]]\n```',
    '| x |\n|---|\n| [[session:f\\|a *b* <c]] |',
    '😀 ![[g#h]] [[i [redacted:email]]] [[redacted:email]]',
  ].join('\n\n');
  expect((await parseNote(path, text)).citations).toMatchObject([
    { line: 9, label: 'a *b* <c', target: { kind: 'session', session: 'f' } },
    { line: 11, embedded: true, target: { name: 'g', heading: 'h' } },
    { target: { name: 'i [redacted:email]' } },
  ]);
});

test.for([
  'keep the <style> block of List<String> {as it is}',
  '<script> is a tag\n\nand this follows',
  '<!-- never closed\n\nand this follows',
  'import x from "y"',
])('a .md note shows %j as typed', async (text) => {
  expect(shownText((await parseNote('a.md', text)).tree).trim()).toBe(text);
});

test('a rule at the top is not frontmatter, and the file name is the last title', async () => {
  const note = await parseNote('in/My note.md', '---\nSome prose.\n\n---\nMore.');
  expect(note.title).toBe('My note');
  expect(shownText(note.tree)).toContain('Some prose.');
});

test.for([
  ['Words\n\n# Head\n\n# Other', 'Head'],
  ['## Head\n\n### Part', 'Head'],
  ['## Background\n\n## Method', 'My note'],
  ['Words\n\n## Background', 'My note'],
])('the title of %j is %s', async ([text, title]) => {
  expect((await parseNote('My note.md', text)).title).toBe(title);
});

test.for([
  ['Research/Plan', ['Plan.md']],
  ['/work/research/old/Plan.md', ['old/Plan.md']],
  ['Private/Plan', []],
])('from the top of the vault, %s is %j', ([typed, found]) => {
  const files = [{ path: 'Plan.md' }, { path: 'old/Plan.md' }];
  for (const folder of ['/vault/Work/Research', 'C:\\vault\\Work\\Research'])
    expect(new Names(files, folder).find(typed, 'a.md').map(({ path }) => path)).toEqual(found);
});

test.for([
  ['[[sesion:x]]', '[[session:x]]'],
  ['[[sesison:77fb2c0a]]', '[[session:77fb2c0a]]'],
  ['[[Version:2]]', undefined],
])('%s is a slip for %s', ([typed, meant]) => expect(meantCitation(typed)).toBe(meant));

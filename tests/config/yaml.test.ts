import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCuration } from '../../src/config/curation.ts';
import { readFrontmatter } from '../../src/emit/notes/frontmatter.ts';
import { writeFiles } from '../support/ingest.ts';

const curation = (text, warn) => readCuration(join(writeFiles({ 'c.yaml': text }), 'c.yaml'), warn);
const pasted = (text) => text.replaceAll(' ', '\u00a0');

test('a blank in the curation says nothing', () => {
  const text = 'a:\n  title: \n  summary: " "\n  featured:\n  tags:\n    - kiln\n    -\nb:\n';
  expect(curation(text)).toEqual({ a: { tags: ['kiln'] } });
});

test('no-break spaces are read as the spaces that YAML needs', () => {
  expect(curation(pasted('a:\n  title: Slow firing\n  tags:\n    - kiln\n')).a).toMatchObject({
    title: 'Slow firing',
    tags: ['kiln'],
  });
  expect(readFrontmatter(pasted('--- \ntitle: Slow firing\ntags: #a #b\n--- \n'))).toMatchObject({
    fields: { title: 'Slow firing', tags: ['a', 'b'] },
    faults: [],
  });
});

test.for([
  ['Fix issue #42 in May', 'Fix issue #42 in May'],
  ['Fix issue #42 # ask Ben', 'Fix issue #42'],
  ['Fix it #ask Ben', 'Fix it'],
  ['Quel four\u00a0?', 'Quel four\u00a0?'],
])('the title %j is read as %j', ([typed, title]) => {
  expect(curation(`a:\n  title: ${typed}\n  #1 is a comment\n`).a.title).toBe(title);
  expect(readFrontmatter(`---\ntitle: ${typed}\n---\n`).fields).toEqual({ title });
});

test.for([
  ['title: Fix issue #42', 'kept as text'],
  ['title: #42 is fixed', 'kept as text'],
  ['title: Fix it #ask Ben', 'left out'],
  ['summary: Step # 4 failed', 'left out'],
  ['tags: #kiln #glaze', 'left out'],
  ['tags: kiln, #glaze', 'left out'],
  ['title: "Fix issue #42" # ask Ben', undefined],
  ['title: Port it to C#', undefined],
  ['title: # to come', undefined],
  ['tags: kiln # for now', undefined],
  ['featured: true #1', undefined],
])('the warning for %j says: %s', ([line, outcome]) => {
  const warnings = [];
  curation(`a: # the first\r\n  ${line}\r\n`, (warning) => warnings.push(warning));
  const expected = new RegExp(`c\\.yaml:2: "#" starts a comment.*${outcome}.*Put quotes`);
  expect(warnings).toEqual(outcome ? [expect.stringMatching(expected)] : []);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCuration } from '../../src/config/curation.ts';
import { readFrontmatter } from '../../src/emit/notes/frontmatter.ts';
import { writeFiles } from '../support/ingest.ts';

const curation = (text) => readCuration(join(writeFiles({ 'c.yaml': text }), 'c.yaml'));
const pasted = (text) => text.replaceAll(' ', '\u00a0');

test('a blank in the curation says nothing', () => {
  const text = 'a:\n  title: \n  summary: " "\n  featured:\n  tags:\n    - kiln\n    -\nb:\n';
  expect(curation(text)).toEqual({ a: { tags: ['kiln'], featured: false } });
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

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OutputFolder } from '../../../src/pipeline/build/output-folder.ts';
import { openWorkspace } from '../../../src/pipeline/workspace.ts';
import { writeFiles } from '../../support/ingest.ts';
import { readTree, scratch } from '../../support/stemma.ts';

async function begin(out, files) {
  const folder = new OutputFolder(out, await openWorkspace(scratch()));
  folder.begin('/');
  writeFiles(files, folder.next.folder);
  return folder;
}

test('a new site replaces all that Stemma made, and nothing that people put beside it', async () => {
  const out = join(scratch(), 'site');
  await (await begin(out, { 'old/index.html': 'old', 'sessions/gone.md': 'old' })).commit([]);
  const theirs = { CNAME: 'name', '.git/HEAD': 'ref', 'blog/post.html': 'post' };
  writeFiles(theirs, out);
  for (const text of ['new', 'newer']) {
    await (await begin(out, { 'sessions/a.md': text })).commit([]);
    expect(readTree(out)).toEqual({
      ...theirs,
      'sessions/a.md': text,
      '.stemma-site': expect.any(String),
    });
  }
});

test('a build that fails leaves the last site, and nothing beside it', async () => {
  const parent = scratch();
  await (await begin(join(parent, 'site'), { 'index.html': 'good' })).commit([]);
  const before = readTree(parent);
  (await begin(join(parent, 'site'), { 'index.html': 'half' })).abandon();
  expect(readTree(parent)).toEqual(before);
});

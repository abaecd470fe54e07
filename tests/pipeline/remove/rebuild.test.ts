import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DevFolder } from '../../../src/pipeline/serve/dev-folder.ts';
import { filesBelow } from '../../../src/util/files.ts';
import { withdrawFrom } from '../../support/faults.ts';
import { ingested, writeFiles } from '../../support/ingest.ts';
import { checkLinks } from '../../support/links.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, stemma, succeed } from '../../support/stemma.ts';
import { tracesOf } from '../../support/traces.ts';

function orchard() {
  const elder = new Session('elder');
  elder.turn('Plant the orchard', 'Apples first.');
  const [quince, pears] = ['quince', 'pears'].map((fruit) => elder.fork(fruit));
  quince.turn('Add quince', 'Quince by the wall.');
  const asked = pears.user('Add pears');
  pears.assistant('By the gate.');
  elder.turn('Add plums', 'By the pond.');
  return { elder, quince, pears, asked, source: writeSource([elder, quince, pears]) };
}

test('a faulty note costs only its own page, and the family page says what was withdrawn', async () => {
  const { elder, quince, pears, asked, source } = orchard();
  const { root } = await ingested(source);
  await withdrawFrom(root, `${pears.id}#${asked}`);
  await withdrawFrom(root, `${elder.id}#${elder.leaf}`);
  const { dist, read } = await build(['--no-ingest'], root);
  writeFiles(
    { 'sound.md': 'See [[broken]].', 'broken.md': '[[session:nothing]]' },
    join(root, 'content/notes'),
  );

  const { stdout, stderr } = await succeed(['remove', quince.id, '--root', root]);
  expect(stdout).toContain('without it and without the faulty notes');
  expect(stderr).toContain('content/notes/broken.md:1: [[session:nothing]]');
  expect(stderr).not.toContain('left as it was');
  expect(['sound', 'broken'].map((name) => existsSync(join(dist, 'notes', name)))).toEqual([
    true,
    false,
  ]);
  expect([checkLinks(dist).broken, tracesOf('quince', root)]).toEqual([[], []]);
  await expect(build(['--no-ingest'], root)).rejects.toThrow('The notes have 1 fault');

  const ways = read(`/lineage/${elder.id}/`).match(/Asked next[^]*?<\/article>/g);
  expect(ways.map((way) => way.replace(/(?:\s|<[^>]*>)+/g, ' ').trim()).sort()).toEqual([
    'Asked next Add plums Changed No files Ended with Withdrawn',
    'Asked next Withdrawn Changed No files Ended with By the gate.',
    'Asked next Withdrawn Changed Withdrawn Ended with Withdrawn',
  ]);
});

test('a site that cannot be built again is said to be empty', async () => {
  const { quince, source } = orchard();
  const { root } = await build(['--source', source]);
  writeFiles({ '.dist.next/mine.txt': 'In the way.' }, root);
  const { code, stderr } = await stemma(['remove', quince.id, '--root', root]);
  expect([code, tracesOf('quince', root)]).toEqual([1, []]);
  expect(stderr).toMatch(/dist was emptied, and could not be built again: .*\.dist\.next holds/);
  expect(stderr).toContain('The withdrawal is complete.');
});

test("a running dev keeps Astro's files and loses its pages, and a stopped one loses all", async () => {
  const { quince, pears, source } = orchard();
  const { root, run } = await ingested(source);
  const folder = new DevFolder(run.workspace);
  folder.claim();
  folder.markFilled();
  writeFiles({ 'package.json': '{}', 'pages/a.json': 'x', 'public/b/c.md': 'x' }, folder.path);
  await withdrawFrom(root, quince.id);
  expect([filesBelow(folder.path), folder.wasPurged()]).toEqual([['package.json', 'pid'], true]);

  writeFiles({ pid: String(2 ** 22 + 1) }, folder.path);
  await withdrawFrom(root, pears.id);
  expect(existsSync(folder.path)).toBe(false);
});

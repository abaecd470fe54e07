import { expect, test } from 'vitest';
import { ingested, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { succeed } from '../support/stemma.ts';

test('direction controls are stripped for people, escaped in JSON and kept in an export', async () => {
  const title = 'Open \u202egpj.exe\u202c and \u2067this\u2069';
  const session = new Session('turned');
  session.turn(title, 'No.');
  const root = writeFiles({ 'content/curation.yaml': 'no\u202ebody:\n  title: x\n' });
  await ingested(writeSource([session]), root);
  const run = (...args) => succeed([...args, '--root', root]);
  const [list, json, lineage, exported] = await Promise.all([
    run('list'),
    run('list', '--json'),
    run('lineage', session.id, '--json'),
    run('export', session.id),
  ]);

  expect(list.stdout).toContain('Open gpj.exe and this');
  expect(list.stderr).toContain('"nobody" names no session');
  expect(JSON.parse(json.stdout).sessions[0].title).toBe(title);
  for (const { stdout } of [json, lineage]) expect(stdout).toContain('Open \\u202egpj.exe\\u202c');
  expect(exported.stdout).toContain(title);
});

// A store comes through git, which carries symbolic links and anybody's edits.
import { appendFileSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withdrawFrom, withEveryFile } from '../../support/faults.ts';
import { ingested, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, readTree, scratch } from '../../support/stemma.ts';
import { tracesOf } from '../../support/traces.ts';

function outsideFolder(folder = scratch()) {
  const diary = new Session('diary');
  diary.turn('Dear loquat', 'Loquat.');
  return writeFiles(
    { 'main.jsonl': diary.jsonl, 'a.txt': 'loquat', 'a.png': 'loquat', '.gitignore': '' },
    folder,
  );
}

test.for([
  ['', ''],
  ['main.jsonl', 'main.jsonl'],
  ['withdrawn.jsonl', 'main.jsonl'],
  ['agents', ''],
  ['agents/a1.jsonl', 'main.jsonl'],
  ['images', ''],
  ['outputs', ''],
])("a link in the place of a session's %j is refused", async ([name, target]) => {
  const session = new Session('linked');
  const source = withEveryFile(session, 'quince');
  const { root, store } = await ingested(source);
  const outside = outsideFolder();
  const before = readTree(outside);
  const link = join(store, session.id, name);
  rmSync(link, { recursive: true, force: true });
  symlinkSync(join(outside, target), link);
  rmSync(join(root, '.stemma'), { recursive: true });
  await expect(ingested(source, root)).rejects.toThrow(`${link} is a symbolic link`);
  expect([readTree(outside), tracesOf('loquat', root)]).toEqual([before, []]);
});

test.for(['content/sessions', '.stemma'])(
  'nothing is deleted through a link at %s',
  async (name) => {
    const session = new Session('linked');
    const source = withEveryFile(session, 'quince');
    const { root } = await ingested(source);
    const outside = writeFiles({ 'work/mine.txt': 'mine' }, outsideFolder());
    const before = readTree(outside);
    rmSync(join(root, name), { recursive: true, force: true });
    symlinkSync(outside, join(root, name));
    await expect(withdrawFrom(root, session.id)).rejects.toThrow('is a symbolic link');
    await expect(ingested(source, root)).rejects.toThrow('is a symbolic link');
    expect(readTree(outside)).toEqual(before);
  },
);

test.for(['{"type":"user","message":5}', '{"type":"custom-title","customTitle":[1]}'])(
  'an edited record such as %s is named by file and line',
  async (line) => {
    const session = new Session('edited');
    session.turn('Plant the orchard', 'Planted.');
    const { store, catalogue } = await ingested(writeSource([session]));
    appendFileSync(join(store, session.id, 'main.jsonl'), `${line}\n`);
    await expect(catalogue()).rejects.toThrow('main.jsonl:3 is damaged');
  },
);

test('no id or path in an edited record leads out of the archive', async () => {
  const parent = scratch();
  const [root, outside] = [join(parent, 'a/root'), outsideFolder(join(parent, 'outside'))];
  const before = readTree(outside);
  const session = new Session('edited');
  const { store } = await ingested(withEveryFile(session, 'quince'), root);
  const main = `${session.id}/main.jsonl`;
  const stored = readFileSync(join(store, main), 'utf8');
  session.records = [];
  for (const path of [outside, ...[2, 3, 4, 5, 6].map((up) => `${'../'.repeat(up)}outside`)]) {
    const extra = { uuid: path, cwd: path, forkedFrom: { sessionId: path, messageUuid: path } };
    session.user([{ type: 'image', file: `${path}/a.png` }], extra);
    session.user([{ type: 'tool_result', tool_use_id: path, content: '', file: `${path}/a.txt` }]);
    session.tool('Agent', { prompt: 'Go' }, 'Gone.', { structured: { agentId: `${path}/main` } });
    session.user('Aside', { isSidechain: true, agentId: `${path}/inline` });
    const data = { type: 'agent_progress', agentId: path, message: session.records.at(-1) };
    session.add({ type: 'progress', parentToolUseID: path, data });
    session.tool('Write', { file_path: `${path}/b.md`, content: '# B' }, 'File created', {
      structured: { type: 'create' },
    });
    session.note({ type: 'continued-in', key: path, continuedInSessionId: path });
    session.note({ type: 'tag', key: `tag${path}`, tag: path });
  }
  writeFiles({ [main]: stored + session.jsonl }, store);
  await build(['--no-ingest'], root);
  expect(readTree(outside)).toEqual(before);
  const own = /^(?:outside|a\/root\/(?:dist|content|\.stemma))\//;
  expect(Object.keys(readTree(parent)).filter((file) => !own.test(file))).toEqual([]);
  expect(tracesOf('loquat', root)).toEqual([]);
});

import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkStore } from '../../src/pipeline/ingest/ingest.ts';
import { mergeRecords } from '../../src/model/merge.ts';
import { withLock } from '../../src/store/lock.ts';
import { IMAGE, ingested, openRoot, spilledTo, story, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { readTree, scratch, succeed } from '../support/stemma.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

function richSession() {
  const main = new Session('rich');
  main.user([{ type: 'text', text: `Use ${TOKEN} in /home/ana/shop` }, IMAGE]);
  main.note({
    type: 'queue-operation',
    operation: 'enqueue',
    content: 'Quickly',
    timestamp: '2026-03-01T09:00:01Z',
  });
  main.tool('Bash', { command: 'make' }, spilledTo('/tmp/big.txt'));
  main.note({ type: 'queue-operation', operation: 'remove', timestamp: '2026-03-01T09:00:04Z' });
  main.note({ type: 'custom-title', customTitle: 'Build' });
  main.turn('Thanks, walrus', 'Welcome');
  return main;
}

async function filled() {
  const agent = new Session('agent');
  agent.turn('Task', 'Done');
  const source = writeFiles({
    'one.jsonl': richSession().jsonl,
    'one/subagents/agent-a.jsonl': agent.jsonl,
    'one/tool-results/big.txt': `the start\n${TOKEN}\nthe end`,
  });
  const archive = await ingested(source);
  return { ...archive, source, before: archive.stored() };
}

test('nothing is written before it is redacted, and the source is only read', async () => {
  const { root, source, report, transcript } = await filled();
  expect(JSON.stringify(readTree(root))).not.toMatch(/ghp_|\/home\/ana/);
  expect(story(transcript('one').main)[0]).toMatch(/^prompt: Use \[.*github.*\] in ~\/shop$/i);
  expect([...report.redactions.values()]).toEqual([2]);
  expect(readTree(source)['one/tool-results/big.txt']).toContain(TOKEN);
});

test.for(['kept', 'deleted', 'damaged'])(
  'ingesting twice changes no byte, with the cache %s',
  async (cache) => {
    const { root, source, before } = await filled();
    if (cache === 'deleted') rmSync(join(root, '.stemma'), { recursive: true });
    if (cache === 'damaged') appendFileSync(join(root, '.stemma/cache/sources'), 'x');
    const again = await ingested(source, root, 'Somebody else');
    expect([...again.report.outcomes]).toEqual([['one', 'unchanged']]);
    expect(again.stored()).toEqual(before);
  },
);

test('deleting a source removes nothing', async () => {
  const { root, source, before } = await filled();
  rmSync(source, { recursive: true });
  const other = new Session('other');
  other.turn('Hello', 'Hi');
  expect((await ingested(writeSource([other], source), root)).stored()).toMatchObject(before);
});

test('trimming a source, at either end, removes nothing', async () => {
  const { root, source, before, transcript, catalogue } = await filled();
  const [told, listed] = [story(transcript('one').main), await catalogue()];
  const lines = richSession().jsonl.split(/(?<=\n)/);
  writeFiles(
    { 'one/tool-results/big.txt': 'the start', 'one/subagents/agent-a.jsonl': '' },
    source,
  );
  for (const end of lines.keys()) {
    const trimmed = await ingested(
      writeFiles({ 'one.jsonl': lines.slice(0, end).join('') }, source),
      root,
    );
    expect(trimmed.stored()).toEqual(before);
  }
  for (const start of lines.keys()) {
    await ingested(writeFiles({ 'one.jsonl': lines.slice(start).join('') }, source), root);
    expect(story(transcript('one').main)).toEqual(told);
    expect(await catalogue()).toEqual(listed);
  }
});

test('a session ingested as it grows, even mid-line, is stored as if ingested once', async () => {
  const { jsonl } = richSession();
  const [source, root] = [scratch(), scratch()];
  for (const share of [0.4, 0.6, 0.8, 1]) {
    await ingested(writeFiles({ 'one.jsonl': jsonl.slice(0, jsonl.length * share) }, source), root);
  }
  expect((await openRoot(root)).stored()).toEqual((await ingested(source)).stored());
});

test('a record that is rewritten in place replaces its stored copy', async () => {
  const { root, source } = await filled();
  writeFiles({ 'one.jsonl': richSession().jsonl.replace('Welcome', 'Goodbye') }, source);
  const { report, transcript } = await ingested(source, root);
  expect(report.outcomes.get('one')).toBe('updated');
  expect(story(transcript('one').main).slice(-2)).toEqual([
    'prompt: Thanks, walrus',
    'reply: Goodbye',
  ]);
});

test('a new redaction rule reaches a session whose source is gone, and its author', async () => {
  const { root } = await filled();
  writeFiles(
    { 'stemma.config.json': JSON.stringify({ redact: { words: ['walrus', 'Ana'] } }) },
    root,
  );
  const archive = await openRoot(root);
  await checkStore(archive.run);
  expect(JSON.stringify(archive.stored())).not.toMatch(/walrus|Ana/);
});

test('a copy of the store alone gives the same archive, also checked out with CRLF', async () => {
  const { store, catalogue } = await filled();
  const copy = await openRoot(scratch());
  cpSync(store, copy.store, { recursive: true });
  for (const file of ['one/main.jsonl', 'one/meta.jsonl'].map((name) => join(copy.store, name)))
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
  expect(await copy.catalogue()).toEqual(await catalogue());
});

test.for([
  [
    'a newer format',
    'meta',
    () => '{"format":2}\n',
    /meta.jsonl is in store format 2/,
    /Upgrade Stemma/,
  ],
  [
    'a conflict marker',
    'main',
    (text) => `<<<<<<< HEAD\n${text}`,
    /main.jsonl:1 is a git conflict marker/,
    /keep both sides/,
  ],
  [
    'a damaged line',
    'main',
    (text) => `${text}{"cut`,
    /main.jsonl:9 is damaged/,
    /Restore the file/,
  ],
  ['a missing meta file', 'meta', undefined, /meta.jsonl is missing/, /Restore it from git/],
])('%s is refused with the remedy, and left as it is', async ([, name, change, message, hint]) => {
  const { root, source, store, stored } = await filled();
  const path = join(store, 'one', `${name}.jsonl`);
  if (change) writeFileSync(path, change(readFileSync(path, 'utf8')));
  else rmSync(path);
  const before = stored();
  await expect(ingested(source, root)).rejects.toMatchObject({
    message: expect.stringMatching(message),
    hint: expect.stringMatching(hint),
  });
  expect(stored()).toEqual(before);
});

test('both sides of a merge, and the draft of a run that was cut off, are cleared up', async () => {
  const { root, source, store, before } = await filled();
  appendFileSync(join(store, 'one/main.jsonl'), before['one/main.jsonl']);
  writeFiles({ 'one/.main.jsonl.1.stemma-draft': '{"cut' }, store);
  expect((await ingested(source, root)).stored()).toEqual(before);
});

test('merging keeps every record once, moves none, and is settled after one time', () => {
  const records = fc
    .uniqueArray(fc.nat(12))
    .map((ids) => ids.map((id) => ({ type: 'user', uuid: `u${id}` })));
  const uuids = (some) => some.map(({ uuid }) => uuid);
  const property = fc.property(records, records, (stored, incoming) => {
    const merged = mergeRecords(stored, incoming);
    expect(uuids(merged).sort()).toEqual([...new Set(uuids([...stored, ...incoming]))].sort());
    expect(uuids(merged).filter((uuid) => uuids(stored).includes(uuid))).toEqual(uuids(stored));
    expect(mergeRecords(merged, incoming)).toEqual(merged);
  });
  fc.assert(property, { seed: 1 });
});

test('a withdrawal always wins, and a printed log gives way to a session file', () => {
  const [full, withdrawn, printed] = [{}, { withdrawn: true }, { provisional: true }].map(
    (mark) => ({ type: 'user', uuid: 'u', ...mark }),
  );
  expect(mergeRecords([withdrawn], [full])).toEqual([withdrawn]);
  expect(mergeRecords([full], [printed])).toEqual([full]);
  expect(mergeRecords([printed], [full])).toEqual([full]);
});

test('workers that read files of one session at the same time lose none of its records', async () => {
  const runs = Array.from({ length: 40 }, (_, run) => `run-${run}`);
  const logOf = (run) =>
    JSON.stringify({ type: 'assistant', session_id: 'one', uuid: run, message: { content: run } });
  const source = writeFiles(Object.fromEntries(runs.map((run) => [`${run}.jsonl`, logOf(run)])));
  const root = scratch();
  await succeed(['ingest', '--root', root, '--source', source, '--author', 'Ana'], { env: {} });
  const stored = readFileSync(join(root, 'content/transcripts/one/main.jsonl'), 'utf8');
  expect(stored.match(/(?<="uuid":")[\w-]+/g).sort()).toEqual(runs.toSorted());
});

const lockAtOnce = (locks) => withLock(locks, 'one', () => 'ran', expect.unreachable);

test("a killed run's lock does not block a run that has the same process id", async () => {
  const claim = `one@${process.pid}@99`;
  const locks = writeFiles({ [claim]: '' });
  const beforeThisRun = Date.now() / 1000 - process.uptime() - 1;
  utimesSync(join(locks, claim), beforeThisRun, beforeThisRun);
  expect(await lockAtOnce(locks)).toBe('ran');
});

test("a stopped worker's lock does not block its process", async () => {
  const locks = scratch();
  await lockAtOnce(locks);
  const worker = new Worker('setInterval(() => {}, 1000)', { eval: true });
  await once(worker, 'online');
  writeFiles({ [`one@${process.pid}@${worker.threadId}`]: '' }, locks);
  await worker.terminate();
  expect(await lockAtOnce(locks)).toBe('ran');
});

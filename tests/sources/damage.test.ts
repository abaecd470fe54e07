import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { MAX_LINE_BYTES, readLines } from '../../src/sources/jsonl.ts';
import { ingested, readBack, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';
import { readTree } from '../support/stemma.ts';

const clean = new Session('clean');
clean.turn('Café?', 'Oui');
clean.note({ type: 'custom-title', customTitle: 'Coffee' });
const [prompt, reply, title] = clean.records.map((record) => JSON.stringify(record));
const TOLD = ['prompt: Café?', 'reply: Oui'];

test.for(
  Object.entries({
    'a byte-order mark': `\ufeff${clean.jsonl}`,
    CRLF: clean.jsonl.replaceAll('\n', '\r\n'),
    'blank lines': `\n \t\n${clean.jsonl.replaceAll('\n', '\n\r\n')}`,
    'no last line break': clean.jsonl.trimEnd(),
    'NUL bytes': `${prompt}\0\0\n\0\0\0\n\0${reply}\n${title}\n\0\0`,
    'two records on a line': `${prompt}\n${reply}${title}\n${reply}\n`,
    'repeated records': clean.jsonl + clean.jsonl,
  }),
)('%s: the store is the same, with no warning', async ([, jsonl]) => {
  const { stored, warnings } = await readBack(jsonl);
  expect(stored()).toEqual((await readBack(clean.jsonl)).stored());
  expect(warnings).toEqual([]);
});

const cut = '{"type":"user","message":{"content":"hunter2';
test.for([
  ['cut off mid-file', `${prompt}\n${cut}\n${reply}\n`, '2: skipped a damaged line.'],
  ['cut off and written on', `${prompt}\n${cut}${reply}\n`, '2: skipped a damaged line.'],
  ['cut off at the end', `${prompt}\n${reply}\n${cut}`, '3: skipped an unfinished last line.'],
  ['that is no object', `["hunter2"]\n${prompt}\n${reply}\n`, '1: skipped a damaged line.'],
  [
    'nested too deep',
    `${prompt}\n${reply}\n{"hunter2":${'['.repeat(50_000)}${']'.repeat(50_000)}}\n`,
    '3: skipped a record nested',
  ],
])('a line %s costs one warning, which never quotes it', async ([, jsonl, warning]) => {
  const { told, warnings, stored } = await readBack(jsonl);
  expect(told).toEqual(TOLD);
  expect(warnings).toEqual([expect.stringContaining(`one.jsonl:${warning}`)]);
  expect(JSON.stringify([warnings, stored()])).not.toContain('hunter2');
});

test('a warning is given again while the file stays damaged', async () => {
  const source = writeFiles({ 'one.jsonl': `${clean.jsonl}${cut}\n` });
  const { root, warnings } = await ingested(source);
  expect(warnings).toHaveLength(1);
  expect((await ingested(source, root)).warnings).toEqual(warnings);
});

test('a line over 64 MB is skipped without being held', async () => {
  const path = join(writeFiles({ 'one.jsonl': `${prompt}\n` }), 'one.jsonl');
  truncateSync(path, MAX_LINE_BYTES + 1000);
  appendFileSync(path, `\n${reply}\n`);
  const allocate = vi.spyOn(Buffer, 'allocUnsafe');
  const archive = await ingested(path);
  const largest = Math.max(...allocate.mock.calls.map(([size]) => size));
  allocate.mockRestore();
  expect(story(archive.transcript('one').main)).toEqual(TOLD);
  expect(archive.warnings).toEqual([
    expect.stringContaining('one.jsonl:2: skipped a line over 64 MB.'),
  ]);
  expect(largest).toBeLessThan(1_000_000);
});

test('a line of exactly the limit is read, across the edges of the reading window', () => {
  const line = '€'.repeat(200_000);
  const path = join(writeFiles({ lines: `a\n${line}\n${line}x\n${line}` }), 'lines');
  expect([...readLines(path, 600_000)].map(({ text }) => text)).toEqual([
    'a',
    line,
    undefined,
    line,
  ]);
});

test.for([
  ['line and paragraph separators', 'a\u2028b\u2029c', 'a\u2028b\u2029c'],
  ['half an emoji', 'cut \ud83d', 'cut \ufffd'],
  ['colour codes and NULs', '\x1b[31mred\x1b[0m\0 {<b>}', 'red {<b>}'],
])('%s in a text', async ([, text, expected]) => {
  const main = new Session('text');
  main.turn(text, text);
  main.tool('Bash', {}, text);
  expect((await readBack(main.jsonl)).told).toEqual(
    ['prompt', 'reply', 'Bash'].map((kind) => `${kind}: ${expected}`),
  );
});

test('cycles and missing parents lose nothing', async () => {
  const main = new Session('cycle');
  main.user('One', { uuid: 'a', parentUuid: 'b' });
  main.assistant('Two', { uuid: 'b', parentUuid: 'a' });
  main.user('Three', { uuid: 'c', parentUuid: 'c' });
  main.assistant('Four', { parentUuid: 'gone' });
  const { told, rewinds } = await readBack(main.jsonl);
  expect(told).toEqual(['prompt: One', 'reply: Two', 'prompt: Three', 'reply: Four']);
  expect(rewinds).toEqual([]);
});

test('a call without a result, and a result without a call, each stand alone', async () => {
  const main = new Session('halves');
  main.user([{ type: 'tool_result', tool_use_id: 'gone', content: 'Orphan' }]);
  main.assistant([{ type: 'tool_use', id: 'open', name: 'Bash', input: {} }]);
  expect((await readBack(main.jsonl)).told).toEqual(['result: Orphan', 'Bash: (none)']);
});

test('a result that was written before its call belongs to that call', async () => {
  const main = new Session('early');
  const early = main.user([{ type: 'tool_result', tool_use_id: 'c', content: 'Early' }]);
  main.assistant([{ type: 'tool_use', id: 'c', name: 'Bash', input: {} }]);
  const archive = await readBack(main.jsonl);
  expect(archive.told).toEqual(['Bash: Early']);
  expect(archive.main.turns[0].items[0].alias).toBe(early);
});

test('a field of the wrong type counts as absent', async () => {
  const fields = [
    'uuid',
    'parentUuid',
    'timestamp',
    'cwd',
    'message',
    'toolUseResult',
    'content',
    'attachment',
    'data',
    'summary',
    'operation',
    'forkedFrom',
  ];
  const junk = [
    'user',
    'assistant',
    'system',
    'attachment',
    'progress',
    'summary',
    'queue-operation',
  ].flatMap((type) =>
    [null, 7, true, [], [null], {}].map((value) =>
      JSON.stringify({ type, ...Object.fromEntries(fields.map((name) => [name, value])) }),
    ),
  );
  const { told, catalogue } = await readBack(`${clean.jsonl}${junk.join('\n')}\n`);
  expect(told.slice(0, 2)).toEqual(TOLD);
  expect((await catalogue()).sessions).toMatchObject([{ title: 'Coffee', directory: '~/shop' }]);
});

test('an unknown record is counted and keeps the chain; an unknown block is shown', async () => {
  const main = new Session('unknown');
  main.user('Hello');
  main.add({ type: 'hologram', message: { role: 'user', content: 'hidden' } });
  main.note({ type: 'Not A Name' });
  main.assistant([{ type: 'sketch', lines: 3 }]);
  const { told, report, stored } = await readBack(main.jsonl);
  expect(told).toEqual(['prompt: Hello', 'other: {\n  "type": "sketch",\n  "lines": 3\n}']);
  expect([...report.unknownTypes]).toEqual([
    ['hologram', 1],
    ['other', 1],
  ]);
  expect(stored()['one/main.jsonl']).toContain(`"uuid":"${main.records[1].uuid}"`);
  expect(stored()['one/main.jsonl']).not.toContain('hidden');
});

test('hidden records and unlisted fields reach no file, caches included', async () => {
  const main = new Session('private');
  main.user('Hello', { accountName: 'PRIVATE' });
  for (const type of ['session_context', 'credential_org', 'file', 'prompt_snapshot'])
    main.add({ type: 'attachment', attachment: { type, content: 'PRIVATE', prompt: 'PRIVATE' } });
  main.add({ type: 'system', subtype: 'api_error', content: 'PRIVATE' });
  main.add({ type: 'progress', data: { type: 'bash_progress', output: 'PRIVATE' } });
  for (const type of ['bridge-session', 'api-request-blob', 'file-history-snapshot', 'last-prompt'])
    main.note({ type, lastPrompt: 'PRIVATE', message: { role: 'user', content: 'PRIVATE' } });
  main.assistant([{ type: 'thinking', thinking: 'Hm', signature: 'PRIVATE' }]);
  main.tool('Read', {}, 'shown', { structured: { file: { content: 'PRIVATE' } } });
  const { told, root, report } = await readBack(main.jsonl);
  expect(told).toEqual(['prompt: Hello', 'thinking: Hm', 'Read: shown']);
  expect(report.unknownTypes.size).toBe(0);
  expect(JSON.stringify(readTree(root))).not.toContain('PRIVATE');
});

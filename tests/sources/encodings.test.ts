import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { readNotes } from '../../src/pipeline/notes/read.ts';
import { ingested, readBack, spilledTo, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const ansi = (text) => Buffer.from(text, 'latin1');
const chat = new Session('chat');
chat.turn('Café 日本語', 'Oui');
chat.turn('Plain', 'Yes');
const history = JSON.stringify([{ role: 'user', content: 'Café' }], null, 2);

test.for([
  ['as PowerShell writes it', 'odd.jsonl', utf16(chat.jsonl.replaceAll('\n', '\r\n'))],
  ['big-endian', 'odd.jsonl', utf16(chat.jsonl).swap16()],
  ['without a mark', 'odd.jsonl', utf16(chat.jsonl).subarray(2)],
  ['in a .json file', 'odd.json', utf16(history)],
])('UTF-16 %s is not stored, and costs one warning', async ([, name, bytes]) => {
  const source = writeFiles({ [name]: bytes, 'good.jsonl': chat.jsonl });
  const { report, warnings } = await ingested(source);
  expect([...report.outcomes.keys()]).toEqual(['good']);
  expect(warnings).toEqual([expect.stringMatching(/odd\.jsonl? was skipped.*ave it as UTF-8/)]);
  await expect(ingested(join(source, name))).rejects.toThrow('holds no conversation');
});

test('UTF-16 that was appended to a file costs one warning, and the rest is kept', async () => {
  const { told, warnings } = await readBack(
    Buffer.concat([Buffer.from(chat.jsonl), utf16(chat.jsonl)]),
  );
  expect(told).toEqual(['prompt: Café 日本語', 'reply: Oui', 'prompt: Plain', 'reply: Yes']);
  expect(warnings).toEqual([expect.stringMatching(/one\.jsonl:5: .* to 8\..*save it as UTF-8/)]);
});

test('a record with a hole of NULs in it is skipped, not closed up', async () => {
  const { told, warnings } = await readBack(chat.jsonl.replace('Yes', 'Y\0\0s'));
  expect(told.at(-1)).toBe('prompt: Plain');
  expect(warnings).toEqual([expect.stringContaining('one.jsonl:4: skipped a damaged line.')]);
});

test('an invalid byte in a session or a spilled output costs only itself', async () => {
  const main = new Session('bytes');
  main.user('Café');
  main.tool('Bash', {}, spilledTo('/x/out.txt'));
  const archive = await ingested(
    writeFiles({ 'one.jsonl': ansi(main.jsonl), 'one/tool-results/out.txt': ansi('thé vert') }),
  );
  expect(story(archive.transcript('one').main)).toEqual([
    'prompt: Caf\ufffd',
    'Bash: th\ufffd vert',
  ]);
  expect(archive.warnings).toEqual([]);
});

test.for([
  ['Windows-1252', ansi],
  ['UTF-16', utf16],
])('a config in %s is refused', async ([, encode]) => {
  const folder = writeFiles({
    'stemma.config.json': encode('{"redact":{"words":["Müller"]}}'),
  });
  await expect(loadConfig(folder)).rejects.toMatchObject({
    message: `${join(folder, 'stemma.config.json')} is not UTF-8 text.`,
    hint: expect.stringContaining('Save it as UTF-8'),
  });
});

test('curation and notes in Windows-1252 still open, with a warning each', async () => {
  const root = writeFiles({
    'content/curation.yaml': ansi('one:\n  title: Müller\n'),
    'content/notes/a.md': ansi('# Müller'),
    'content/notes/b.md': utf16('# Müller'),
  });
  const { run, catalogue, warnings } = await ingested(
    writeFiles({ 'one.jsonl': chat.jsonl }),
    root,
  );
  expect((await catalogue()).sessions[0].title).toBe('M\ufffdller');
  expect((await readNotes(run, ['a.md', 'b.md'])).notes).toMatchObject([
    { title: 'M\ufffdller', faults: [] },
    { faults: [{ line: 1, message: 'Save this note as UTF-8.' }] },
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/curation\.yaml has .*UTF-8/),
    expect.stringMatching(/a\.md has .*UTF-8/),
  ]);
});

test('a config may have a byte-order mark, and nothing of a broken one is repeated', async () => {
  const load = (text) => loadConfig(writeFiles({ 'stemma.config.json': text }));
  expect((await load('\ufeff{"redact":{"words":["Müller"]}}')).redact.words).toEqual(['Müller']);
  for (const text of ['{"redact":{"words":[Müller]}}', '[position 99]']) {
    const error = await load(text).catch((thrown) => thrown);
    expect(error.message).toMatch(/stemma\.config\.json:1 is not valid JSON\.$/);
    expect(error.cause).toBeUndefined();
  }
});

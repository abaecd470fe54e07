import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { randomText } from '../../scripts/bench/secrets.ts';
import { assemble } from '../../src/model/downloads.ts';
import { filesBelow } from '../../src/util/files.ts';
import { write } from '../support/artefacts.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build } from '../support/stemma.ts';

const random = randomText('weight');

/** It compresses badly, and redaction leaves it alone. */
const noise = (lines) =>
  Array.from({ length: lines }, () =>
    Array.from({ length: 10 }, () => random.hex(7)).join(' '),
  ).join('\n');

test('no page passes 250 kB gzipped, and each text that is cut can be opened whole', async () => {
  const [prompt, reply, document, argument] = Array.from({ length: 4 }, () => noise(7000));
  const session = new Session('heavy');
  session.turn(prompt, 'That is a lot.');
  session.turn('Say as much', reply);
  session.user('Write it down');
  write(session, '/home/ana/shop/noise.md', document);
  session.user('Send it');
  session.tool('mcp__post__send', { body: argument }, 'Sent');
  const pieces = new Session('pieces');
  pieces.user('Send it in pieces');
  for (let piece = 0; piece < 48; piece += 1) pieces.tool('Bash', { command: 'next' }, noise(130));
  const lists = new Session('lists');
  const rows = noise(7000).split('\n');
  lists.user('List it');
  lists.tool('TodoWrite', { todos: rows.map((content) => ({ content, status: 'pending' })) });
  const options = rows.map((label) => ({ label, description: '' }));
  lists.tool('AskUserQuestion', { questions: [{ question: 'Which?', options }] });
  const { dist } = await build(['--source', writeSource([session, pieces, lists])]);

  const read = (pattern) =>
    filesBelow(dist)
      .filter((file) => pattern.test(file))
      .map((file) => ({ file, text: readFileSync(join(dist, file), 'utf8') }));
  const pages = read(/\.html$/);
  expect(
    pages.filter(({ text }) => gzipSync(text).length > 250_000).map(({ file }) => file),
  ).toEqual([]);
  for (const whole of [prompt, reply, document, argument]) {
    const { file } = read(/^sessions\/.*\.txt$/).find(({ text }) => text.includes(whole));
    const page = pages.find(({ text }) => text.includes(`href="/${file}"`));
    expect(page.text).toContain(whole.slice(-70));
  }
});

test("the pieces of a long session's downloads are in a file of their own", async () => {
  const session = new Session('long');
  for (let turn = 0; turn < 2800; turn += 1) {
    session.user(`Water row ${turn}`);
    session.tool('Bash', { command: `water ${turn}` }, 'Watered');
    session.assistant(`Row ${turn} has had its water.`);
  }
  const { read } = await build(['--source', writeSource([session])]);
  const [, route] = /data-variants="(.*?)"/.exec(read(`/sessions/${session.id}/`));
  const { conversation } = JSON.parse(read(route));
  const text = assemble(read(`/sessions/${session.id}.md`), conversation, (own) => own);
  expect(text.match(/Row \d+ has had its water/g)).toHaveLength(2800);
  expect(text).not.toContain('Watered');
});

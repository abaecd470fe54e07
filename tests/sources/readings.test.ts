// Who said what, and in which order, in formats that leave it unclear. Every file here is invented.
import { expect, test } from 'vitest';
import { storedIds } from '../../src/store/layout.ts';
import { readSession } from '../../src/store/read.ts';
import { addTombstones } from '../../src/store/write.ts';
import { ingested, story, writeFiles } from '../support/ingest.ts';

async function read(content, root) {
  const archive = await ingested(writeFiles({ 'saved.json': JSON.stringify(content) }), root);
  const ids = storedIds(archive.store);
  const { main } = readSession(archive.store, ids[0]);
  const transcript = archive.transcript(ids[0]);
  const uuids = main.map(({ uuid }) => uuid);
  return { ...archive, ...transcript, ids, uuids, records: main, told: story(transcript.main) };
}

const member = (name, content) => ({ role: 'user', name, content });

test("a group chat's agents reply, at the addresses that they have as prompts", async () => {
  const chat = [member('host', 'Pick a tune'), member('fiddler', 'A reel'), member('host', 'Play')];
  const { told, ids, uuids, root } = await read(chat);
  expect(told).toEqual(['prompt: Pick a tune', 'reply: A reel', 'prompt: Play']);

  // An assistant without a name shows that the others are people.
  const people = await read([...chat, { role: 'assistant', content: 'Playing' }], root);
  expect(people.told[1]).toBe('prompt: A reel');
  expect([people.ids, people.uuids.slice(0, 3)]).toEqual([ids, uuids]);
});

test("a custom call has its name and input, which are no part of a message's address", async () => {
  const history = (call) => [
    { role: 'user', content: 'Count' },
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', type: 'custom', ...call }] },
    { role: 'tool', tool_call_id: 'c', content: '4' },
  ];
  const bare = await read(history({}));
  const whole = await read(history({ custom: { name: 'sql', input: 'select 4' } }), bare.root);
  expect(whole.told).toEqual(['prompt: Count', 'sql: 4']);
  expect(whole.records[1].message.content[0].input).toBe('select 4');
  expect([whole.ids, whole.uuids]).toEqual([bare.ids, bare.uuids]);
});

test("Dify's files go with whoever they belong to", async () => {
  const message_files = [
    { filename: 'map.png', belongs_to: 'assistant' },
    { filename: 'list.txt', belongs_to: 'user' },
  ];
  const item = { id: 'm', conversation_id: 'c', query: 'Draw', answer: 'Drawn', message_files };
  const { records } = await read({ data: [item] });
  expect(records.map(({ message }) => message.content.map((one) => one.text ?? one.title))).toEqual(
    [
      ['Draw', 'list.txt'],
      ['Drawn', 'map.png'],
    ],
  );
});

const said = (text, minute, parent_message_uuid) => ({
  uuid: text,
  text,
  sender: text.startsWith('Q') ? 'human' : 'assistant',
  created_at: minute && `2026-04-01T09:0${minute}:00Z`,
  parent_message_uuid,
});
const chatOf = (...chat_messages) => ({ uuid: 'chat', chat_messages });
const ROOT = '00000000-0000-4000-8000-000000000000';
const IN_ORDER = ['prompt: Q1', 'reply: A1', 'prompt: Q2', 'reply: A2'];

test.for([
  ['shuffled', [said('Q2', 2), said('Q1', 1), said('A1', 1), said('A2', 2)]],
  ['backwards', [said('A2', 2), said('Q2', 2), said('A1', 1), said('Q1', 1)]],
  [
    'children first',
    [
      said('A2', undefined, 'Q2'),
      said('Q2', undefined, 'A1'),
      said('A1', undefined, 'Q1'),
      said('Q1', undefined, ROOT),
    ],
  ],
  ['in a cycle', [said('Q1', 1, 'Q1'), said('A1', 2, 'Q1'), said('Q2', 3, 'A1'), said('A2', 4)]],
])('a claude.ai conversation that is listed %s is read in order', async ([, listed]) => {
  expect(await read(chatOf(...listed))).toMatchObject({ told: IN_ORDER, rewinds: [] });
});

test('a conversation that was stored out of order is put right, and keeps its withdrawals', async () => {
  const { root, store, ids, uuids } = await read(chatOf(said('Q2'), said('Q1'), said('A1')));
  addTombstones(store, ids[0], [{ key: uuids[0] }]);
  const after = await read(chatOf(said('Q2', 2), said('Q1', 1), said('A1', 1)), root);
  expect(after.told).toEqual(['prompt: Q1', 'reply: A1', 'withdrawn: ']);
  expect(after.uuids).toEqual([uuids[1], uuids[2], uuids[0]]);
});

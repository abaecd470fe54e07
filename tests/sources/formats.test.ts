// Every file here is invented.
import { join } from 'node:path';
import { strToU8, Zip, ZipPassThrough, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { storedIds } from '../../src/store/layout.ts';
import { ingested, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';
import { build, scratch, stemma } from '../support/stemma.ts';

const json = (value) => JSON.stringify(value, null, 2);
const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const text = (words) => [{ type: 'text', text: words }];
const talk = (...words) =>
  words.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));

/** Ingests each set of files in turn, and reads back the first session. */
async function read(...steps) {
  const root = scratch();
  let archive;
  for (const files of steps) archive = await ingested(writeFiles(files), root);
  const ids = storedIds(archive.store);
  const transcript = archive.transcript(ids[0]);
  const items = transcript.main.turns.flatMap((turn) => turn.items);
  const speakers = items.flatMap((item) => (/prompt|reply/.test(item.kind) ? [item.speaker] : []));
  return { ...archive, ...transcript, ids, items, speakers, told: story(transcript.main) };
}

describe('print mode', () => {
  const session = new Session('printed');
  session.user('List the files');
  session.assistant([{ type: 'tool_use', id: 't1', name: 'Bash', input: { command: 'ls' } }]);
  session.user([{ type: 'tool_result', tool_use_id: 't1', content: 'a b' }]);
  session.assistant('Two files');
  const session_id = session.id;
  const usage = { input_tokens: 7, output_tokens: 90 };
  const result = { type: 'result', session_id, result: 'Two files', usage };
  const log = (hasUuids) => [
    { type: 'system', subtype: 'init', session_id, cwd: '/srv/shop' },
    ...session.records
      .slice(1)
      .map(({ type, message, uuid }) => ({ type, message, session_id, ...(hasUuids && { uuid }) })),
    result,
  ];
  const saved = { [`${session_id}.jsonl`]: jsonl(session.records) };

  test("a log is titled by its first words, and has its result's tokens", async () => {
    const archive = await read({ [`${session_id}.jsonl`]: jsonl(log(true)) });
    expect(archive.told).toEqual(['Bash: a b', 'reply: Two files']);
    expect((await archive.catalogue()).sessions).toMatchObject([
      {
        id: session_id,
        title: 'Two files',
        directory: '/srv/shop',
        startedAt: null,
        usage: { input: 7, output: 90 },
      },
    ]);
  });

  test('a log cut off before its result has unknown tokens', async () => {
    const archive = await read({ 'run.jsonl': jsonl(log(true).slice(0, -1)) });
    expect((await archive.catalogue()).sessions[0].usage).toBeNull();
  });

  test.for([
    ['stream-json', jsonl(log(true))],
    ['an array without uuids', json(log(false))],
    ['a result alone', JSON.stringify(result)],
  ])('%s gives way to the session file, in either order', async ([, printed]) => {
    const alone = (await read(saved)).stored();
    expect((await read({ 'run.json': printed }, saved)).stored()).toEqual(alone);
    expect((await read(saved, { 'run.json': printed })).stored()).toEqual(alone);
  });
});

describe('histories', () => {
  test("OpenAI's calls are paired, and a continuation shows what it waits for", async () => {
    const call = (id) => ({ id, function: { name: 'pay', arguments: '{"sum":5}' } });
    const messages = [
      { role: 'system', content: 'Be brief' },
      ...talk('Pay twice'),
      { role: 'assistant', content: null, tool_calls: [call('a'), call('b')] },
      { role: 'tool', tool_call_id: 'a', content: 'Paid' },
    ];
    const continuation = { messages, resume_request: [call('b')], processed: [] };
    const { told, items } = await read({ 'paused.json': json({ continuation }) });
    expect(told).toEqual([
      'other: Be brief',
      'prompt: Pay twice',
      'pay: Paid',
      'pay: (none)',
      'other: ',
    ]);
    expect(items[2].input).toEqual({ sum: 5 });
    expect(items[4].label).toBe('Paused before pay: pending');
  });

  test('one merges only with a history that it extends', async () => {
    const steps = [
      talk('Hi', 'A'),
      talk('Hi', 'B'),
      talk('Hi', 'A', 'More'),
      talk('Hi', 'B', 'On'),
      talk('Hi'),
    ];
    const archive = await read(...steps.map((step) => ({ 'chat.json': json(step) })));
    expect(archive.ids.map((id) => story(archive.transcript(id).main).join()).sort()).toEqual([
      'prompt: Hi,reply: A,prompt: More',
      'prompt: Hi,reply: B,prompt: On',
    ]);
    const unknown = { directory: null, startedAt: null, usage: null, parent: null };
    expect((await archive.catalogue()).sessions).toMatchObject([unknown, unknown]);
  });

  test("AutoGen's initiator prompts, though its role is `assistant`", async () => {
    const chat_history = [
      { role: 'assistant', name: 'ana', content: 'Plan it' },
      { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 'map', arguments: '{}' } }] },
      { role: 'tool', content: 'North', tool_responses: [{ tool_call_id: 'c', content: 'North' }] },
      { role: 'user', name: 'guide', content: 'Go north' },
    ];
    for (const saved of [{ chat_history }, chat_history]) {
      const { told, speakers } = await read({ 'result.json': json(saved) });
      expect(told).toEqual(['prompt: Plan it', 'map: North', 'reply: Go north']);
      expect(speakers).toEqual(['ana', 'guide']);
    }
  });

  test("an AgentChat team's state and its result are one session", async () => {
    const messages = [
      { id: 'one', type: 'TextMessage', source: 'user', content: 'Weather?' },
      {
        type: 'ToolCallRequestEvent',
        source: 'met',
        content: [{ id: 'c', name: 'sky', arguments: '{}' }],
      },
      {
        type: 'ToolCallExecutionEvent',
        source: 'met',
        content: [{ call_id: 'c', content: 'Rain' }],
      },
      { type: 'ToolCallSummaryMessage', source: 'met', content: 'Rain' },
      { type: 'CodeExecutionEvent', source: 'met', result: { exit_code: 0, output: '12 mm' } },
      { type: 'TextMessage', source: 'poet', content: 'Wet' },
    ];
    const agent_states = { met: { message_buffer: messages }, boss: { message_thread: messages } };
    const archive = await read(
      { 'state.json': json({ type: 'TeamState', agent_states }) },
      { 'result.json': json({ messages }) },
    );
    expect(archive.ids).toHaveLength(1);
    expect(archive.told).toEqual(['prompt: Weather?', 'sky: Rain', 'other: 12 mm', 'reply: Wet']);
    expect(archive.speakers).toEqual([undefined, 'poet']);
  });
});

const ROOT = '00000000-0000-4000-8000-000000000000';
const said = (uuid, parent_message_uuid, sender, content) => ({
  uuid,
  parent_message_uuid,
  sender,
  content,
});
const artifact = (input) => [
  { type: 'tool_use', id: null, name: 'artifacts', input: { id: 'soup', ...input } },
  { type: 'tool_result', tool_use_id: null, content: text('OK') },
];
const chat = {
  uuid: '11111111-1111-4111-8111-111111111111',
  name: 'Soup',
  chat_messages: [
    said('p0', ROOT, 'human', text('A stew')),
    said('r0', 'p0', 'assistant', text('Beans')),
    said('p1', ROOT, 'human', text('A soup for ana@orchard.org')),
    said('r1', 'p1', 'assistant', text('Nettles')),
    said('r2', 'p1', 'assistant', [
      ...text('<antArtifact identifier="soup" type="text/markdown">\nOne leek\n</antArtifact>'),
      ...artifact({ command: 'update', old_str: 'One leek', new_str: 'Two leeks' }),
      ...text('Enjoy'),
    ]),
  ],
};

describe('claude.ai', () => {
  const left = ({ main }) => story({ turns: main.turns.filter(({ abandoned }) => abandoned) });

  test('edits and retries are branches, and the named leaf is the live one', async () => {
    expect(left(await read({ 'c.json': json([chat]) }))).toEqual([
      'prompt: A stew',
      'reply: Beans',
      'reply: Nettles',
    ]);
    const saved = await read({ 'c.json': json({ ...chat, current_leaf_message_uuid: 'r1' }) });
    expect(left(saved)).toContain('reply: Enjoy');
    expect(left(saved)).not.toContain('reply: Nettles');
  });

  test('a later, zipped export adds only what is new', async () => {
    const earlier = {
      'conversations.json': json([{ ...chat, chat_messages: chat.chat_messages.slice(0, 4) }]),
      'projects/a.json': '{}',
    };
    const zip = zipSync({
      '../users.json': strToU8('[]'),
      'conversations.json': strToU8(json([chat])),
    });
    const archive = await read(earlier, { 'data.zip': zip });
    expect(archive.stored()).toEqual((await read({ 'c.json': `\ufeff${json([chat])}` })).stored());
  });

  test("an export's manifest says which zip to fetch, and never quotes its link", async () => {
    const data_files = ['projects-000', 'conversations-000', 'conversations-001'].map((name) => ({
      category: name.split('-')[0],
      filename: `${name}.zip`,
      export_url: `https://claude.example/once/${name}`,
    }));
    const manifest = { 'manifest-1.json': json({ version: '1.0', data_files }) };
    const source = join(writeFiles(manifest), 'manifest-1.json');
    const alone = await stemma(['ingest', '--source', source]);
    expect(alone.code).toBe(1);
    expect(alone.stderr).toContain('Download conversations-000.zip, conversations-001.zip from');
    expect(alone.stderr).not.toContain('claude.example');

    const zip = zipSync({ 'conversations.json': strToU8(json([chat])) });
    const part = await read({ ...manifest, 'conversations-000.zip': zip });
    expect(part.ids).toEqual([chat.uuid]);
    expect(part.warnings).toEqual([expect.stringContaining('Download conversations-001.zip from')]);
  });

  test('a damaged export keeps its whole conversations, and is not quoted', async () => {
    const archive = await read({ 'c.json': `[${json(chat)}, {"name": hunter2` });
    expect(archive.ids).toEqual([chat.uuid]);
    expect(archive.warnings).toEqual([expect.stringMatching(/c\.json is damaged or cut short/)]);
    expect(archive.warnings[0]).not.toContain('hunter2');
  });

  test('a streamed zip is read whole, even where its data looks like the end of an entry', async () => {
    const parts = [];
    const zip = new Zip((_, bytes) => parts.push(bytes));
    for (const [name, text] of [
      ['conversations.json', json([chat])],
      ['a.bin', 'PK\x07\x08 PK\x03\x04 '.repeat(9)],
    ].reverse()) {
      const entry = new ZipPassThrough(name);
      zip.add(entry);
      entry.push(strToU8(text), true);
    }
    zip.end();
    const archive = await read({ 'data.zip': Buffer.concat(parts) });
    expect([archive.ids, archive.warnings]).toEqual([[chat.uuid], []]);
  });

  test('a zip that declares too much is refused', async () => {
    const zip = Buffer.from(zipSync({ 'conversations.json': strToU8(json([chat])) }));
    zip.writeUInt32LE(3 * 1024 ** 3, zip.lastIndexOf('PK\x01\x02') + 24);
    const archive = await read({ 'big.zip': zip, 'chat.json': json(talk('Hi')) });
    expect(archive.ids).not.toContain(chat.uuid);
    expect(archive.warnings).toEqual([expect.stringContaining('unpacks to over 2 GB')]);
  });
});

test("Dify's pages join in order, however they arrive", async () => {
  const item = (n, extra) => ({
    id: `m${n}`,
    conversation_id: 'c',
    query: `Q${n}`,
    answer: `A${n}`,
    created_at: 1780000000 + n,
    parent_message_id: '00000000-0000-0000-0000-000000000000',
    ...extra,
  });
  const agent_thoughts = [
    { thought: 'A2', tool: 'a;b', tool_input: '{"a":{},"b":{}}', observation: '{"a":"x","b":"y"}' },
  ];
  const page = (name, ...data) => ({ [name]: json({ has_more: true, data }) });
  const pages = [
    page('1.json', item(3), item(4, { parent_message_id: 'm2' })),
    page('3.json', item(1)),
    page('2.json', item(2, { agent_thoughts })),
  ];
  const joined = await read(Object.assign({}, ...pages));
  expect(joined.told.join().replace(/prompt: |reply: /g, '')).toBe(
    'Q1,A1,Q2,a: x,b: y,A2,Q3,A3,Q4,A4',
  );
  expect(joined.rewinds).toHaveLength(1);
  expect((await read(...pages)).stored()).toEqual(joined.stored());
});

const anemoi = {
  question: { Question: 'How deep is the well?', 'Final answer': 'forty-one' },
  answerAttempt: { sessionId: 's', questionId: 'q', answer: '40 m' },
  threads: [
    {
      id: 't',
      name: 'Plan',
      creatorId: 'lead',
      messages: [
        {
          id: 'm',
          threadId: 't',
          senderId: 'lead',
          content: 'Go',
          timestamp: 1780000000000,
          mentions: ['web'],
        },
      ],
    },
  ],
};

test("Anemoi's messages name their sender and mentions", async () => {
  const { told, speakers } = await read({ 'result.json': json(anemoi) });
  expect(told).toEqual(['prompt: How deep is the well?', 'other: ', 'reply: Go', 'reply: 40 m']);
  expect(speakers).toEqual(['Question', 'lead to web', 'Answer']);
});

test('a Coral thread keeps the messages that closing it erased', async () => {
  const state = (thread) => ({
    's.json': json({
      base: { id: 's' },
      threads: [{ id: 't', name: 'Plan', creatorName: 'lead', ...thread }],
    }),
  });
  const open = state({ messages: [{ id: 'm', threadId: 't', senderName: 'lead', text: 'Go' }] });
  const { told } = await read(open, state({ messages: [], state: { summary: 'Went' } }));
  expect(told).toEqual(['other: ', 'reply: Go', 'reply: Went']);
});

test('other files are counted, and settings, stores and sites are passed over', async () => {
  const history = json(talk('Not a source'));
  const files = {
    'chat.json': json(talk('Hi')),
    'data.json': json({ rows: [{ chat_messages: [] }] }),
    'stemma.config.json': history,
    '.claude/settings.json': history,
    '.claude/todos/a.json': history,
    'store/a/meta.jsonl': '{"format":1}\n',
    'store/a/main.jsonl': jsonl(talk('Stored')),
    'site/index.html': '',
    'site/sessions.json': history,
  };
  const { ids, report } = await read(files);
  expect([ids.length, report.skippedFiles]).toEqual([1, 2]);
  const folder = writeFiles(files);
  for (const file of ['data.json', '.claude/settings.json']) {
    await expect(ingested(join(folder, file))).rejects.toMatchObject({
      hint: expect.stringMatching(/claude\.ai.*Dify/),
    });
  }
});

test('pages are labelled and redacted, invent nothing, and offer no resume command', async () => {
  const site = await build([
    '--source',
    writeFiles({ 'c.json': json([chat]), 'a.json': json(anemoi) }),
  ]);
  const page = site.read(`/sessions/${chat.uuid}/`);
  for (const words of [
    'From claude.ai',
    'Directory unknown',
    'Date unknown',
    'Tokens unknown',
    'Nettles',
    'Enjoy',
  ])
    expect(page).toContain(words);
  expect(page).not.toMatch(/--resume|stemma restore|ana@orchard/);
  expect(site.read(`/artefacts/${chat.uuid}/soup.md/`)).toContain('Two leeks');
  expect(site.catalogue.sessions.find(({ id }) => id === chat.uuid).rewinds).toBe(2);
});

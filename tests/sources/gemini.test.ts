// Invented Gemini CLI chats, in the old form and the new.
import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changesMade } from '../../src/model/actions.ts';
import { why } from '../../src/pipeline/why/why.ts';
import { itemsOf, liveItemsOf } from '../../src/transcript/transcript.ts';
import { agentGuarantees, jsonl, PRIVATE } from '../support/agent-guarantees.ts';
import { archiveOf, IMAGE, ingested, story, writeFiles } from '../support/ingest.ts';

const ID = '0a1b2c3d-0000-4000-8000-000000000001';
const CHATS = 'tmp/orchard/chats';
const FILE = `${CHATS}/session-2026-05-01T00-00-0a1b2c3d.jsonl`;
const projectHash = createHash('sha256').update('/srv/orchard').digest('hex');
const header = { sessionId: ID, projectHash, startTime: '2026-05-01T00:00:00.000Z', kind: 'main' };

let clock = Date.UTC(2026, 4, 1);
function message(type, content, more) {
  const timestamp = new Date((clock += 1000)).toISOString();
  return { id: randomUUID(), timestamp, type, content, ...more };
}
const tokens = { input: 100, cached: 40, output: 5, thoughts: 2 };
const user = (text, more) => message('user', [{ text }], more);
const reply = (text, more) => message('gemini', text, { model: 'gemini-3', tokens, ...more });
const madeUp = (text) => message('gemini', [{ text }]);
const answer = (name, output) => [{ functionResponse: { id: 'c', name, response: { output } } }];
function call(name, args, output, more) {
  return { id: 'c', name, args, status: 'success', result: answer(name, output), ...more };
}
const calls = (...toolCalls) => reply('', { toolCalls });
const context = () =>
  user(`<session_context>\n- **Workspace Directories:**\n  - /srv/orchard\n${PRIVATE}`);

async function read(lines, others = {}) {
  const archive = await ingested(writeFiles({ [FILE]: jsonl([header, ...lines]), ...others }));
  const { main, subagents } = archive.transcript(ID);
  const actions = itemsOf(main).flatMap(({ action }) => action ?? []);
  const [entry] = (await archive.catalogue()).sessions;
  return { ...archive, main, subagents, actions, entry, told: story(main) };
}
const live = (thread) => liveItemsOf(thread).map(({ text }) => text);

agentGuarantees({
  name: 'gemini',
  folderName: '.gemini',
  env: (folder) => ({ GEMINI_CLI_HOME: join(folder, '..') }),
  write(folder, turns) {
    const messages = turns.flatMap(({ prompt, output, reply: text }) => [
      message('user', [{ text: prompt }, { text: `<hook_context>${PRIVATE}</hook_context>` }]),
      calls(
        call('run_shell_command', { command: 'ls' }, `Output: ${output}`, { description: PRIVATE }),
      ),
      reply([{ text, thoughtSignature: PRIVATE }]),
    ]);
    const lines = [
      header,
      { $set: { messages: [context()], memoryScratchpad: PRIVATE } },
      { id: 'new', type: 'novelty', content: PRIVATE },
      ...messages.map((one, at) => ({ ...one, id: `m${at}` })),
    ];
    const login = JSON.stringify({ ...header, messages: [user(PRIVATE)] });
    const files = { 'oauth_creds.json': login, 'tmp/orchard/logs.json': login };
    writeFiles({ ...files, [FILE]: jsonl(lines) }, folder);
    return { id: ID, file: join(folder, FILE) };
  },
});

test('a message that is written again is shown and counted once', async () => {
  const thoughts = [{ subject: 'Counting', description: 'One by one.' }];
  const first = reply('Looking.', { thoughts });
  const { told, entry } = await read([
    user('Count the pears'),
    first,
    { ...first, toolCalls: [call('glob', { pattern: '*' }, 'pears.txt')] },
    message('user', answer('glob', 'pears.txt')),
    { $set: { summary: 'Pear census' } },
  ]);
  expect(told).toEqual([
    'prompt: Count the pears',
    'thinking: **Counting**\n\nOne by one.',
    'reply: Looking.',
    'glob: pears.txt',
  ]);
  expect(entry).toMatchObject({
    title: 'Pear census',
    usage: { input: 60, cacheRead: 40, output: 7 },
  });
});

test('a prompt is what was typed, with its images', async () => {
  const spliced = [{ text: '\n--- Content from referenced files ---' }, { text: PRIVATE }];
  const image = { inlineData: { mimeType: 'image/png', data: IMAGE.source.data } };
  const { told, main } = await read([
    message('user', [{ text: 'See @a.png' }, ...spliced, image]),
    message('info', 'Request cancelled.'),
    user("Here is the user's editor context as a JSON object."),
    user('Review this at length', { displayContent: [{ text: '/review' }] }),
    message('error', 'Out of quota'),
    user(
      'I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\npears\n```',
    ),
  ]);
  expect(told).toEqual([
    'prompt: See @a.png',
    'interruption: ',
    'prompt: /review',
    'error: Out of quota',
    'shell: ls',
    'output: pears',
  ]);
  expect(itemsOf(main)[0].images).toMatchObject([{ width: 1 }]);
});

test('commands have their exit status, in both forms of result', async () => {
  const shell = (output, more) => call('run_shell_command', { command: 'a\nb' }, output, more);
  const { actions } = await read([
    user('Go'),
    calls(
      shell(
        'Command: a\nb\nDirectory: (root)\nOutput: one\nError: (none)\nExit Code: 0\nSignal: 0\nBackground PIDs: (none)\nProcess Group PGID: 7',
      ),
      shell('Output: Error: no\nExit Code: 2\nProcess Group PGID: 7'),
      shell('[Operation Cancelled] Reason: User denied execution.', { status: 'cancelled' }),
      shell('', { status: 'executing', result: null }),
    ),
  ]);
  expect(actions).toMatchObject([
    { status: 'ok', printed: 'one' },
    { status: 'failed', printed: 'Error: no', exitCode: 2 },
    { status: 'refused' },
    { status: 'unanswered' },
  ]);
});

test('an edit has its recorded diff, and a path from the project root', async () => {
  const fileDiff = '--- a\n+++ a\n@@ -1,1 +1,1 @@\n-fig fig\n+pear pear\n';
  const args = { file_path: 'a', old_string: 'fig', new_string: 'pear', expected_replacements: 2 };
  const said = 'Successfully modified file: a (2 replacements). Here is the updated code:\npear';
  const resultDisplay = { fileDiff, originalContent: 'fig fig\n' };
  const { actions } = await read(
    [user('Go'), calls(call('replace', args, said, { resultDisplay }))],
    { 'tmp/orchard/.project_root': '/srv/grove\n' },
  );
  const [change] = changesMade(actions[0]);
  expect(change).toMatchObject({ path: '/srv/grove/a', hunks: [{ header: '@@ -1,1 +1,1 @@' }] });
  expect([change.apply(change.original.text), actions[0].output]).toEqual(['pear pear\n', []]);
});

test('a rewind abandons its message and all after it', async () => {
  const [kept, second] = [[user('One'), reply('1')], user('Two')];
  const { main, entry } = await read([
    ...[...kept, second, reply('2'), { $rewindTo: second.id }],
    ...[{ $set: { messages: kept } }, user('Three'), reply('3')],
  ]);
  expect([live(main), entry.usage.output]).toEqual([['One', '1', 'Three', '3'], 21]);
});

test('a rewind to a reply abandons the rest of its turn', async () => {
  const wrong = reply('Wrong');
  const lines = [user('One'), reply('1'), wrong, { $rewindTo: wrong.id }, user('Two')];
  expect(live((await read(lines)).main)).toEqual(['One', '1', 'Two']);
});

describe.each([
  ['$set', (_, messages) => [{ $set: { messages } }]],
  ['lines and $set', (_, messages) => [...messages, { $set: { messages } }]],
  [
    'lines and $patch',
    (old, messages) => [...messages, { $patch: { removeIds: old.map(({ id }) => id) } }],
  ],
])('a history that is restated by %s', (_, restate) => {
  const old = [user('Go on'), reply('1'), user('Go on'), reply('2')];
  const summary = () => [
    user('Pears so far'),
    madeUp('Got it. Thanks for the additional context!'),
  ];
  const compacted = [...summary(), user('Go on'), madeUp('2')];

  test('shows only its summary, once', async () => {
    const again = [...summary(), user('Go on'), madeUp('2')];
    const lines = [...old, ...restate(old, compacted), ...restate(compacted, again)];
    expect((await read([...lines, user('Go on')])).told).toEqual([
      ...['prompt: Go on', 'reply: 1', 'prompt: Go on', 'reply: 2'],
      ...['compaction: ', 'summary: Pears so far', 'prompt: Go on'],
    ]);
  });

  test('can be rewound into', async () => {
    const lines = [...old, ...restate(old, compacted), { $rewindTo: compacted[2].id }];
    expect(live((await read([...lines, user('Stop')])).main)).toEqual(['Go on', '1', 'Stop']);
  });
});

test('a patch replaces words and results, unless it masks or joins them', async () => {
  const [one, two, said] = [user('One'), user('Two'), reply('Draft')];
  const [first, second] = [calls(call('glob', {}, 'old')), calls(call('glob', {}, 'whole'))];
  const result = ({ id }, text) => ({ id, toolCalls: [{ id: 'c', result: answer('glob', text) }] });
  const joined = { id: one.id, content: [...one.content, ...two.content] };
  const updates = [result(first, 'new'), result(second, '<tool_output_masked>'), joined];
  const { told } = await read([
    ...[one, two, first, second, said],
    { $patch: { id: said.id, content: [{ text: 'Hm', thought: true }, { text: 'Final' }] } },
    { $patch: { updates, removeIds: [two.id], orderIds: [said.id] } },
  ]);
  expect(told).toEqual(['prompt: One', 'prompt: Two', 'glob: new', 'glob: whole', 'reply: Final']);
});

test('an old file finds its directory by the hash, and gives way to its twin', async () => {
  const listing = call('read_file', { absolute_path: '/srv/orchard/src/a.txt' }, 'pears');
  const messages = [message('user', 'Read it'), calls(listing)];
  const folder = writeFiles({
    [FILE.slice(0, -1)]: JSON.stringify({ ...header, messages }, null, 2),
  });
  const archive = await ingested(folder);
  expect((await archive.catalogue()).sessions).toMatchObject([{ directory: '/srv/orchard' }]);
  writeFiles({ [FILE]: jsonl([header, ...messages, reply('Done')]) }, folder);
  await ingested(folder, archive.root);
  expect(story(archive.transcript(ID).main)).toEqual([
    'prompt: Read it',
    'read_file: pears',
    'reply: Done',
  ]);
});

test('a subagent is shown at the call that started it, even if only its session is named', async () => {
  const report = "Subagent 'generalist' finished.\nTermination Reason: GOAL\nResult:\nSix.";
  const task = { agent_name: 'generalist', prompt: 'Count' };
  const folder = writeFiles({
    [FILE]: jsonl([
      header,
      user('Go'),
      calls(call('invoke_agent', task, report, { agentId: 'kid' })),
    ]),
    [`${CHATS}/${ID}/kid.jsonl`]: jsonl([
      { ...header, sessionId: 'kid', kind: 'subagent' },
      ...[user('Your task: count'), reply(''), message('user', answer('glob', 'six files'))],
    ]),
  });
  const archive = await ingested(join(folder, FILE));
  const { main, subagents } = archive.transcript(ID);
  expect(story(main).at(-1)).toBe('invoke_agent: Six.');
  expect(subagents).toMatchObject([{ agent: 'kid', type: 'generalist', startedBy: { call: {} } }]);
  expect(story(subagents[0])).toEqual(['prompt: Your task: count', 'glob: six files']);
  expect((await archive.catalogue()).sessions).toMatchObject([{ id: ID, usage: { output: 14 } }]);
});

test('why finds the edits of a session that names no directory', async () => {
  const wrote = call(
    'write_file',
    { file_path: 'notes/a.md', content: 'Pears' },
    'Created new file',
  );
  const { run, root, entry } = await read([user('Note it'), calls(wrote)]);
  const archive = await archiveOf(run);
  const found = (path) => why(run.workspace, archive, path, root).matches.length;
  expect([entry.directory, found('notes/a.md'), found('a.md')]).toEqual([null, 1, 0]);
});

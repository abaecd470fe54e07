// Invented Codex rollouts, of each generation.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changesMade } from '../../src/model/actions.ts';
import { withdrawTarget } from '../../src/pipeline/remove/remove.ts';
import { commitsOf } from '../../src/transcript/git.ts';
import { itemsOf, liveItemsOf } from '../../src/transcript/transcript.ts';
import { agentGuarantees, jsonl, PRIVATE } from '../support/agent-guarantees.ts';
import { IMAGE, ingested, story, writeFiles } from '../support/ingest.ts';
import { patchOf } from '../support/patch.ts';
import { succeed } from '../support/stemma.ts';

let clock = Date.UTC(2026, 4, 1);
function newId() {
  const hex = (clock += 5000).toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`;
}

class Rollout {
  lines = [];
  total = 0;

  constructor(meta = {}, { id = newId(), isPaginated = !!meta.history_base, suffix = '' } = {}) {
    Object.assign(this, {
      id,
      isPaginated,
      name: `sessions/2026/05/01/rollout-2026-05-01T00-00-00-${id}${suffix}.jsonl`,
    });
    this.start = meta.history_base?.end_ordinal_exclusive ?? 0;
    const timestamp = new Date(clock).toISOString();
    this.add('session_meta', {
      id,
      timestamp,
      cwd: '/srv/orchard',
      base_instructions: { text: PRIVATE },
      creator_user_id: PRIVATE,
      ...meta,
    });
  }

  get end() {
    return this.start + this.lines.length;
  }

  add(type, payload) {
    const ordinal = this.isPaginated ? this.end : undefined;
    this.lines.push({ timestamp: new Date((clock += 10)).toISOString(), ordinal, type, payload });
    return this;
  }

  item = (type, fields) => this.add('response_item', { type, ...fields });
  event = (type, fields) => this.add('event_msg', { type, ...fields });
  completed = (type, fields) => this.event('item_completed', { item: { type, ...fields } });
  say = (role, text, ...more) =>
    this.item('message', { role, content: [{ type: 'input_text', text }, ...more] });
  result = (call_id, output) => this.item('function_call_output', { call_id, output });
  script = (call_id, input) => this.item('custom_tool_call', { call_id, name: 'exec', input });

  call(call_id, name, input, output) {
    this.item('function_call', { call_id, name, arguments: JSON.stringify(input) });
    return output === undefined ? this : this.result(call_id, output);
  }

  ask(text, { turn = newId(), blocks = [] } = {}) {
    if (turn) this.event('task_started', { turn_id: turn });
    this.say('developer', PRIVATE).say('user', `# AGENTS.md instructions\n${PRIVATE}`);
    this.add('turn_context', { model: 'gpt-invented', user_instructions: PRIVATE });
    this.say('user', text, ...blocks);
    if (this.isPaginated)
      return this.completed('UserMessage', { content: [{ type: 'text', text }] });
    return this.event('user_message', { message: text });
  }

  answer(text) {
    this.item('reasoning', { summary: [], encrypted_content: PRIVATE });
    this.event('agent_message', { message: text }).say('assistant', text);
    const last_token_usage = { input_tokens: 100, cached_input_tokens: 60, output_tokens: 7 };
    const info = { total_token_usage: { total_tokens: (this.total += 107) }, last_token_usage };
    for (let times = 0; times < 2; times += 1)
      this.event('token_count', { info, rate_limits: { plan: PRIVATE } });
    return this.event('task_complete', { last_agent_message: text });
  }

  turn = (prompt, reply, options) => this.ask(prompt, options).answer(reply);

  /** A fork as old versions make it: every line again, with the time of the copy. */
  copy(meta = {}) {
    const fork = new Rollout({ forked_from_id: this.id, ...meta });
    for (const { type, payload } of this.lines) fork.add(type, payload);
    clock += 5000;
    return Object.assign(fork, { total: this.total });
  }
}

const folderOf = (rollouts, folder) =>
  writeFiles(Object.fromEntries(rollouts.map(({ name, lines }) => [name, jsonl(lines)])), folder);
const read = (...rollouts) => ingested(folderOf(rollouts));
const exited = (code, text) =>
  `Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${text}`;
const printed = (...texts) =>
  ['Script completed\nWall time 0.1 seconds\nOutput:\n', ...texts].map((text) => ({
    type: 'input_text',
    text,
  }));
const pointerTo = (rollout, end, thread_id = rollout.id) => ({
  history_base: { thread_id, end_ordinal_exclusive: end },
});
const entryOf = async (archive, id) =>
  (await archive.catalogue()).sessions.find((one) => one.id === id);

async function actionsIn(rollout) {
  const { main } = (await read(rollout)).transcript(rollout.id);
  return itemsOf(main).flatMap(({ action }) => action ?? []);
}

describe('guarantees', () => {
  const [id, ...turnIds] = [newId(), newId(), newId(), newId()];
  agentGuarantees({
    name: 'codex',
    env: (folder) => ({ CODEX_HOME: folder }),
    write(folder, turns) {
      const rollout = new Rollout({}, { id }).event('novelty', { text: PRIVATE });
      turns.forEach(({ prompt, output, reply }, at) => {
        rollout.ask(prompt, { turn: turnIds[at] });
        rollout.call('call_0', 'exec_command', { cmd: 'make' }, exited(0, output)).answer(reply);
      });
      const history = jsonl([{ role: 'user', content: PRIVATE }]);
      writeFiles(
        { 'auth.json': history, 'history.jsonl': history, 'log/chat.jsonl': history },
        folder,
      );
      return { id, file: join(folderOf([rollout], folder), rollout.name) };
    },
  });
});

test('the oldest files, which have no envelope', async () => {
  const id = '5b0c6f0e-3a52-4c1e-9d57-0f6a2b7c8d90';
  const say = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const lines = [
    { id, timestamp: '2025-08-01T10:00:00.000Z', instructions: PRIVATE },
    { record_type: 'state' },
    say('user', '<environment_context>\n<cwd>/srv/orchard</cwd>\n</environment_context>'),
    say('user', 'List the trees'),
    { type: 'reasoning', summary: [{ text: 'A listing will do.' }] },
    {
      type: 'function_call',
      call_id: 'a',
      name: 'shell',
      arguments: '{"command":["bash","-lc","ls trees"]}',
    },
    {
      type: 'function_call_output',
      call_id: 'a',
      output: '{"output":"no trees","metadata":{"exit_code":2}}',
    },
    say('assistant', 'There are none.'),
  ];
  const archive = await ingested(join(writeFiles({ 'saved.jsonl': jsonl(lines) }), 'saved.jsonl'));
  const { main } = archive.transcript(id);
  expect(story(main)).toEqual([
    'prompt: List the trees',
    'thinking: A listing will do.',
    'shell: no trees',
    'reply: There are none.',
  ]);
  expect(itemsOf(main)[2].action).toMatchObject({
    command: 'ls trees',
    exitCode: 2,
    status: 'failed',
  });
  expect(await entryOf(archive, id)).toMatchObject({
    directory: '/srv/orchard',
    startedAt: lines[0].timestamp,
    usage: null,
  });
});

test('only what was typed is a prompt', async () => {
  const image = { type: 'input_image', image_url: `data:image/png;base64,${IMAGE.source.data}` };
  const rollout = new Rollout()
    .ask('## Open tabs:\n- pears.txt\n\n## My request for Codex:\nWhat is this?', {
      blocks: [image],
    })
    .answer('Here goes.\n<proposed_plan>\n# Pick pears\n</proposed_plan>')
    .say(
      'user',
      '<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 1\nOutput:\nnone\n</result>\n</user_shell_command>',
    )
    .event('entered_review_mode', { user_facing_hint: 'current changes' })
    .ask('Review the current code changes')
    .event('exited_review_mode')
    .answer('Looks fine.')
    .add('compacted', {
      message: 'A summary follows.\nLooks fine.',
      replacement_history: [PRIVATE],
    })
    .event('turn_aborted');
  const { main } = (await read(rollout)).transcript(rollout.id);
  expect(story(main)).toEqual([
    ...[
      'prompt: What is this?',
      'reminder: ## Open tabs:\n- pears.txt',
      'reply: Here goes.\n',
      'proposed_plan: ',
    ],
    ...[
      'shell: ls',
      'output: Exit code: 1\nnone',
      'command: current changes',
      'reply: Looks fine.',
      'compaction: ',
      'interruption: ',
    ],
  ]);
  expect(itemsOf(main)[0].images).toMatchObject([{ width: 1 }]);
  expect(itemsOf(main)[3].action).toMatchObject({ kind: 'plan', text: '# Pick pears\n' });
});

test('a command that was waited for is one call, with all of its output', async () => {
  const running = (text) =>
    `Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n${text}`;
  const rollout = new Rollout()
    .ask('Commit')
    .call('a', 'exec_command', { cmd: 'git commit -m Pears', yield_time_ms: 9 }, running('hooks\n'))
    .call('b', 'write_stdin', { session_id: 7, chars: '' }, running(''))
    .event('exec_command_end', { call_id: 'a', exit_code: 0, aggregated_output: 'all again' })
    .call('c', 'write_stdin', { session_id: 7 }, exited(0, '[main abc1234] Pears\n'));
  const actions = await actionsIn(rollout);
  expect(actions).toMatchObject([{ status: 'ok', printed: 'hooks\n[main abc1234] Pears\n' }]);
  expect([actions[0].inputs, commitsOf(actions[0])]).toEqual([
    {},
    [{ hash: 'abc1234', subject: 'Pears', branch: 'main' }],
  ]);
});

test.for([
  [['/bin/zsh', '-lc']],
  [['C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe', '-NoProfile', '-Command']],
  [['pwsh.exe', '-Command']],
  [['cmd.exe', '/c']],
])('a command is shown without the %j that ran it', async ([shell]) => {
  const rollout = new Rollout()
    .ask('Look')
    .call('a', 'shell', { command: [...shell, 'git status'] }, exited(0, ''));
  expect(await actionsIn(rollout)).toMatchObject([{ command: 'git status' }]);
});

test("a question shows what was chosen, even where a choice's label holds a comma", async () => {
  const options = ['Pears', 'Pears, then figs'].map((label) => ({ label }));
  const questions = [{ id: 'fruit', question: 'Which?', options }];
  const answers = { fruit: { answers: ['Pears, then figs'] } };
  const rollout = new Rollout()
    .ask('Plant')
    .call('a', 'request_user_input', { questions }, JSON.stringify({ answers }));
  expect(await actionsIn(rollout)).toMatchObject([
    { questions: [{ answer: 'Pears, then figs', choices: [{ chosen: false }, { chosen: true }] }] },
  ]);
});

test('a patch of several files, however it was sent', async () => {
  const patch = [
    '*** Begin Patch',
    '*** Add File: a.md',
    '+# A',
    '*** Update File: b.txt',
    '*** Move to: c.txt',
    '@@',
    ' one',
    '-two',
    '+three',
    '*** Delete File: ../d.txt',
    '*** End Patch',
  ].join('\n');
  const changes = {
    '/srv/orchard/a.md': { type: 'add', content: '# A\n' },
    '/srv/orchard/b.txt': {
      type: 'update',
      move_path: '/srv/orchard/c.txt',
      unified_diff: '@@ -1,2 +1,2 @@\n one\n-two\n+three\n',
    },
    '/srv/d.txt': { type: 'delete', content: PRIVATE },
  };
  const rollout = new Rollout({}, { isPaginated: true })
    .ask('Tidy up')
    .item('custom_tool_call', { call_id: 'a', name: 'apply_patch', input: patch })
    .completed('FileChange', { id: 'a', changes })
    .result('a', 'Success. Updated the following files:\nA a.md\n')
    .call('b', 'shell', { command: ['apply_patch', patch] }, 'Success.')
    .call('c', 'exec_command', { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` }, exited(0, 'Success.'))
    .script('d', `const patch = ${JSON.stringify(patch)};\ntext(await tools.apply_patch(patch));`)
    .completed('FileChange', { id: 'exec-1', changes })
    .result('d', printed('{}'))
    .script('e', 'await tools.apply_patch(load("patch"));')
    .completed('FileChange', { id: 'exec-2', changes })
    .result('e', printed())
    .call(
      'f',
      'shell',
      { command: ['apply_patch', patch] },
      'apply_patch verification failed: no such line',
    );
  const made = (await actionsIn(rollout)).map((action) =>
    changesMade(action).map(({ movedFrom, path, apply }) => [movedFrom, path, apply('one\ntwo\n')]),
  );
  const files = [
    [undefined, '/srv/orchard/a.md', '# A\n'],
    ['/srv/orchard/b.txt', '/srv/orchard/c.txt', 'one\nthree\n'],
    [undefined, '/srv/d.txt', undefined],
  ];
  expect(made).toEqual([files, files, files, files, [], files, []]);
});

test("a script's commands are shown once each, even when they end turns later", async () => {
  const ended = (command, exit_code, aggregated_output) => ({
    id: `exec-${command}`,
    command: ['/bin/bash', '-lc', command],
    exit_code,
    aggregated_output,
  });
  const rollout = new Rollout({}, { isPaginated: true })
    .ask('Look around')
    .script('a', 'text((await tools.exec_command({"cmd": "grep tools.x"})).output);')
    .result('a', 'Script running with cell ID 3\nWall time 1 seconds\nOutput:\n')
    .script('b', 'for (const cmd of ["ls", "pwd"]) text((await tools.exec_command({cmd})).output);')
    .completed('CommandExecution', ended('ls', 0, 'pears.txt\n'))
    .result('b', printed('pears.txt\n', 'and more'))
    .turn('Go on', 'Gone on.')
    .completed('CommandExecution', ended('grep tools.x', 1, 'late\n'));
  expect(await actionsIn(rollout)).toMatchObject([
    { kind: 'run', command: 'grep tools.x', exitCode: 1, status: 'failed', printed: 'late\n' },
    {
      label: 'Script',
      output: [{ language: 'js' }, { text: expect.stringMatching(/^\s*and more$/) }],
    },
    { kind: 'run', command: 'ls', status: 'ok', printed: 'pears.txt\n' },
  ]);
});

test.for([
  ['with', undefined],
  ['without', null],
])('a fork that copies, %s turn ids', async ([, turn]) => {
  const parent = new Rollout()
    .turn('Plant pears', 'Planted.', { turn })
    .turn('Plant figs', 'Figs too.', { turn });
  const fork = parent
    .copy()
    .event('thread_rolled_back', { num_turns: 1 })
    .turn('Plant plums', 'Plums too.', { turn });
  const archive = await read(parent, fork);
  const [, planted] = itemsOf(archive.transcript(parent.id).main);
  expect(await entryOf(archive, fork.id)).toMatchObject({
    parent: { id: parent.id, kind: 'fork', evidence: 'recorded', forkPoint: planted.uuid },
    ...{ prompts: 1, rewinds: 0, usage: { input: 40, cacheRead: 60, output: 7 } },
  });
  await withdrawTarget(archive.run, `${fork.id}#${planted.uuid}`, false);
  expect(JSON.stringify(archive.stored())).not.toContain('Planted');
});

test('a revert, and a fork that points into it, which exports from the root', async () => {
  const first = new Rollout({}, { isPaginated: true }).turn('Plant pears', 'Planted.');
  const kept = first.end;
  first.turn('Plant figs', 'Figs too.');
  const rollout = newId();
  const revert = new Rollout(pointerTo(first, kept), { id: first.id, suffix: `_${rollout}` });
  Object.assign(revert, { total: 107 }).turn('Plant plums', 'Plums too.');
  const fork = new Rollout({ forked_from_id: first.id, ...pointerTo(revert, revert.end, rollout) });
  fork.turn('Water them', 'Watered.');
  revert.turn('Prune them', 'Pruned.');
  const folder = folderOf([first, revert, fork]);
  const archive = await ingested(folder);
  expect(await entryOf(archive, first.id)).toMatchObject({
    prompts: 4,
    rewinds: 1,
    usage: { output: 28 },
  });
  expect(await entryOf(archive, fork.id)).toMatchObject({
    prompts: 1,
    parent: { id: first.id },
    usage: { output: 7 },
  });

  const alone = await ingested(join(folder, fork.name));
  const { stdout } = await succeed(['export', fork.id, '--root', alone.root]);
  expect(stdout.match(/(?<=^> )(?:Plant|Water|Prune) \w+/gm)).toEqual([
    'Plant pears',
    'Plant plums',
    'Water them',
  ]);
  expect(stdout).toContain('## Codex');
  expect((await read(fork)).warnings).toEqual([
    expect.stringContaining(`file of ${rollout}, which was not found`),
  ]);
});

test('a file that is migrated, archived and renamed keeps its addresses and its rewound turns', async () => {
  const [id, one, two, three] = [newId(), newId(), newId(), newId()];
  const legacy = new Rollout({}, { id }).turn('Plant pears', 'Planted.', { turn: one });
  legacy.turn('Again', 'Figs.', { turn: two }).event('thread_rolled_back', { num_turns: 1 });
  const folder = folderOf([legacy]);
  const archive = await ingested(folder);
  const main = () => archive.transcript(id).main;
  expect(liveItemsOf(main()).map(({ text }) => text)).toEqual(['Plant pears', 'Planted.']);

  await ingested(folderOf([legacy.turn('Again', 'Plums.', { turn: three })], folder), archive.root);
  const shape = () =>
    main().turns.map(({ items, abandoned }) => [
      abandoned,
      items.map(({ anchor, text }) => anchor + text),
    ]);
  const before = shape();
  const migrated = new Rollout({}, { id, isPaginated: true });
  migrated.turn('Plant pears', 'Planted.', { turn: one }).turn('Again', 'Plums.', { turn: three });
  rmSync(join(folder, legacy.name));
  migrated.name = migrated.name.replace('sessions/2026/05/01', 'archived_sessions');
  await ingested(folderOf([migrated], folder), archive.root);
  expect(shape()).toEqual(before);
  writeFileSync(join(folder, 'session_index.jsonl'), jsonl([{ id, thread_name: 'Planting' }]));
  await ingested(folder, archive.root);
  expect(await entryOf(archive, id)).toMatchObject({
    title: 'Planting',
    rewinds: 1,
    usage: { output: 21 },
  });
});

test('a subagent is shown at its call, without the history that it was given', async () => {
  const parent = new Rollout().ask('Get the pears counted');
  parent.call('a', 'spawn_agent', { message: 'Count the pears', agent_type: 'explorer' });
  const child = parent.copy({
    source: { subagent: { thread_spawn: { parent_thread_id: parent.id } } },
  });
  child.turn('Count the pears', 'Six pears.');
  const status = { completed: 'Six pears.' };
  parent
    .result('a', JSON.stringify({ agent_id: child.id }))
    .call(
      'b',
      'wait_agent',
      { targets: [child.id] },
      JSON.stringify({ status: { [child.id]: status } }),
    )
    .say(
      'user',
      `<subagent_notification>\n${JSON.stringify({ agent_path: child.id, status })}\n</subagent_notification>`,
    )
    .call('c', 'send_message', { target: child.id, message: `gAAAAA${'B'.repeat(40)}` }, '');
  const archive = await read(parent, child);
  const { subagents } = archive.transcript(parent.id);
  expect(subagents).toMatchObject([
    { agent: child.id, title: 'Count the pears', startedBy: { call: { followUp: 'Six pears.' } } },
  ]);
  expect(story(subagents[0])).toEqual(['other: ', 'prompt: Count the pears', 'reply: Six pears.']);
  expect(archive.stored()[`${parent.id}/main.jsonl`].match(/Six pears|gAAAAA/g)).toEqual([
    'Six pears',
  ]);
  expect((await archive.catalogue()).sessions).toMatchObject([
    { id: parent.id, usage: { output: 7 } },
  ]);
});

test('an index of titles that cannot be read costs only the titles', async () => {
  const rollout = new Rollout().turn('Plant pears', 'Planted.');
  const folder = folderOf([rollout]);
  mkdirSync(join(folder, 'session_index.jsonl'));
  expect((await entryOf(await ingested(folder), rollout.id)).title).toBe('Plant pears');
});

test('a compressed file is read, and a damaged one costs a warning', async () => {
  const [sound, cut] = [
    new Rollout().turn('Plant pears', 'Planted.'),
    new Rollout().turn('Plant figs', 'No.'),
  ];
  const folder = folderOf([sound, cut]);
  for (const { name, lines } of [sound, cut]) {
    // One frame with one raw block, as RFC 8878 lays them out.
    const bytes = Buffer.from(jsonl(lines));
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
    head.writeUIntLE(bytes.length * 8 + 1, 6, 3);
    writeFileSync(
      join(folder, name),
      Buffer.concat([head, name === cut.name ? bytes.subarray(9) : bytes]),
    );
    renameSync(join(folder, name), join(folder, `${name}.zst`));
  }
  const archive = await ingested(folder);
  expect(story(archive.transcript(sound.id).main)).toEqual([
    'prompt: Plant pears',
    'reply: Planted.',
  ]);
  expect(archive.warnings).toEqual([expect.stringContaining('is not a whole Zstandard file')]);
});

test('a summary of reasoning that is restated as it grows is shown once', async () => {
  const rollout = new Rollout().ask('Think');
  const think = (...texts) =>
    rollout.item('reasoning', { summary: texts.map((text) => ({ text })) });
  think('Pears');
  const archive = await read(rollout);
  think('Pears');
  think('Pears', 'Figs').say('assistant', 'Both.');
  think('Pears', 'Figs');
  const { transcript } = await ingested(folderOf([rollout]), archive.root);
  expect(story(transcript(rollout.id).main).slice(1)).toEqual([
    'thinking: Pears\n\nFigs',
    'reply: Both.',
    'thinking: Pears\n\nFigs',
  ]);
});

test('a call of an MCP tool has its text, its images and its failure', async () => {
  const rollout = new Rollout().ask('Look');
  const use = (call_id, content, end) => {
    rollout.item('function_call', { call_id, namespace: 'mcp__shed__', name: 'look' });
    end(call_id).result(call_id, `Wall time: 0.1 seconds\nOutput:\n${JSON.stringify(content)}`);
  };
  const ended = (result) => (call_id) => rollout.event('mcp_tool_call_end', { call_id, result });
  const said = (text) => [{ type: 'text', text }];
  use('a', [...said('A\npear'), { type: 'image', data: IMAGE.source.data }], ended({ Ok: {} }));
  use('b', said('Locked'), ended({ Ok: { isError: true } }));
  use('c', said('Gone'), ended({ Err: 'Gone' }));
  use('d', said('Dark'), (id) => rollout.completed('McpToolCall', { id, status: 'failed' }));
  use('e', [{ type: 'pear' }], ended({ Ok: {} }));
  const calls = itemsOf((await read(rollout)).transcript(rollout.id).main).slice(1);
  expect(calls.map(({ action, result }) => `${action.status}: ${result.text}`)).toEqual([
    ...['ok: A\npear', 'failed: Locked', 'failed: Gone', 'failed: Dark'],
    'ok: [{"type":"pear"}]',
  ]);
  expect(calls[0]).toMatchObject({ name: 'mcp__shed__look', result: { images: [{ width: 1 }] } });
});

test('long texts are read in linear time', async () => {
  const [log, opened] = ['a line\n'.repeat(100_000), '<proposed_plan>\n'.repeat(40_000)];
  const rollout = new Rollout()
    .ask(log)
    .script('a', `text('${'\\"'.repeat(200_000)}')`)
    .say('assistant', opened);
  const [prompt, , reply] = itemsOf((await read(rollout)).transcript(rollout.id).main);
  expect([prompt.text.trim() === log.trim(), reply.text.trim() === opened.trim()]).toEqual([
    true,
    true,
  ]);
});

test('a fork whose first line is damaged is not taken for its parent', async () => {
  const parent = new Rollout().turn('Plant pears', 'Planted.');
  const fork = parent.copy().turn('Plant plums', 'Plums too.');
  const files = { [fork.name]: `{"timestamp":"20\n${jsonl(fork.lines.slice(1))}` };
  const archive = await ingested(writeFiles(files, folderOf([parent])));
  expect(story(archive.transcript(parent.id).main)).toHaveLength(2);
  expect(await entryOf(archive, fork.id)).toMatchObject({
    parent: { id: parent.id },
    prompts: 1,
    usage: { output: 7 },
  });
  expect(archive.warnings).toEqual([expect.stringContaining(':1: skipped a damaged line')]);
});

test('a byte order mark and Windows line ends change nothing', async () => {
  const rollout = new Rollout().turn('Plant pears', 'Planted.');
  const text = `\uFEFF${jsonl(rollout.lines).replaceAll('\n', '\r\n')}`;
  const archive = await ingested(writeFiles({ [rollout.name]: text }));
  expect([archive.stored(), archive.warnings]).toEqual([(await read(rollout)).stored(), []]);
});

test('a file that is added and then patched without line numbers has a net diff, until it is moved', async () => {
  const patch = (body) => ({ input: `*** Begin Patch\n${body}\n*** End Patch` });
  const rollout = new Rollout()
    .ask('Write')
    .call('a', 'apply_patch', patch('*** Add File: a.md\n+one\n+two'), 'Success.')
    .call('b', 'apply_patch', patch('*** Update File: a.md\n@@\n one\n-two\n+three'), 'Success.');
  expect(await patchOf(await read(rollout), rollout.id)).toContain('+1,2 @@\n+one\n+three\n');

  const move = patch('*** Update File: a.md\n*** Move to: b.md\n@@\n-one\n+four');
  rollout.call('c', 'apply_patch', move, 'Success.');
  expect(await patchOf(await read(rollout), rollout.id)).not.toContain('+++ b/a.md');
});

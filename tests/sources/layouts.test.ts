import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { messageFinder } from '../../src/archive/notes/citation.ts';
import { presentCall } from '../../src/emit/calls/present.ts';
import { itemsOf } from '../../src/transcript/transcript.ts';
import { IMAGE, ingested, readBack, spilledTo, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';

function chat(name = 'chat', prompt = 'Hello') {
  const session = new Session(name);
  session.turn(prompt, 'Hi');
  return session;
}

function agentOf(owner, agentId, task = 'Count the files') {
  const agent = new Session(agentId, { sessionId: owner.id, agentId, isSidechain: true });
  agent.turn(task, 'Three');
  return agent;
}

const agentsIn = ({ subagents: agents }) =>
  agents.map((agent) => [agent.agent, agent.startedBy?.call.name, ...story(agent)]);
const WORK = ['prompt: Count the files', 'reply: Three'];

test.for(['', 'projects', 'projects/shop', 'projects/shop/FILE'])(
  'the source .claude/%s gives the session with its subagents in both layouts',
  async (path) => {
    const main = chat();
    main.tool('Task', { prompt: 'x' }, 'Three', { structured: { agentId: 'flat' } });
    main.tool('Agent', { prompt: 'y' }, 'Three', { structured: { agentId: 'nested' } });
    const folder = writeFiles({
      [`projects/shop/${main.id}.jsonl`]: main.jsonl,
      'projects/shop/agent-flat.jsonl': agentOf(main, 'flat').jsonl,
      [`projects/shop/${main.id}/subagents/agent-nested.jsonl`]: agentOf(main, 'nested').jsonl,
      [`projects/shop/${main.id}/subagents/model-calls/1.jsonl`]: chat('side').jsonl,
      [`projects/shop/${main.id}.orphaned-1.jsonl`]: chat('orphan').jsonl,
      [`projects/shop/${main.id}.jsonl.superseded-1`]: chat('old').jsonl,
      'projects/shop/memory/note.jsonl': chat('memory').jsonl,
      'history.jsonl': chat('history').jsonl,
      'todos/list.jsonl': chat('todo').jsonl,
    });
    const archive = await ingested(join(folder, path.replace('FILE', `${main.id}.jsonl`)));
    expect([...archive.report.outcomes]).toEqual([[main.id, 'added']]);
    expect(agentsIn(archive.transcript(main.id))).toEqual([
      ['flat', 'Task', ...WORK],
      ['nested', 'Agent', ...WORK],
    ]);
  },
);

test('a stray side folder or a looping link does not hide the sessions beside it', async () => {
  const source = writeFiles({ 'one.jsonl': chat().jsonl, 'tool-results/a.txt': 'text' });
  symlinkSync('loop', join(source, 'loop'));
  const { report, warnings } = await ingested(source);
  expect([...report.outcomes.keys()]).toEqual(['one']);
  expect(warnings).toEqual([expect.stringContaining('leads back to itself')]);
});

test('one id in two folders is one session with the records of both', async () => {
  const main = chat();
  const before = main.jsonl;
  main.turn('Moved', 'Noted');
  const archive = await ingested(writeFiles({ 'a/one.jsonl': main.jsonl, 'b/one.jsonl': before }));
  expect(story(archive.transcript('one').main)).toEqual([
    'prompt: Hello',
    'reply: Hi',
    'prompt: Moved',
    'reply: Noted',
  ]);
});

test('files that are not conversations are counted, and not stored', async () => {
  const main = chat();
  const local = new Session('local');
  local.user('<command-name>/model</command-name>');
  local.user('<local-command-stdout>Set</local-command-stdout>');
  const lone = new Session('lone', { sessionId: 'one' });
  lone.assistant('Ready');
  const owner = { id: 'one' };
  const { report, stored } = await ingested(
    writeFiles({
      'one.jsonl': main.jsonl,
      'empty.jsonl': '',
      'titles.jsonl': '{"type":"summary","summary":"Gone","leafUuid":"x"}\n',
      'local.jsonl': local.jsonl,
      'agent-warm.jsonl': agentOf(owner, 'warm', 'Warmup').jsonl,
      'agent-lone.jsonl': lone.jsonl,
      'one/subagents/agent-acompact-1.jsonl': agentOf(owner, 'c').jsonl,
    }),
  );
  expect(report.skippedFiles).toBe(6);
  expect(Object.keys(stored())).toEqual(['one/main.jsonl', 'one/meta.jsonl']);
});

describe('subagents', () => {
  test('are tied to their call by a meta file, a workflow run or the result text', async () => {
    const main = chat();
    main.tool('Task', {}, 'Done');
    const toolUseId = main.records.at(-2).message.content[0].id;
    main.tool('Workflow', {}, 'Started', { structured: { runId: 'run1' } });
    main.tool('Agent', {}, 'Done\nagentId: c');
    const longId = 'd'.repeat(100);
    const archive = await ingested(
      writeFiles({
        'one.jsonl': main.jsonl,
        'one/subagents/agent-a.jsonl': agentOf(main, 'a').jsonl,
        'one/subagents/agent-a.meta.json': JSON.stringify({ toolUseId, description: 'Counter' }),
        'one/subagents/workflows/run1/agent-b.jsonl': agentOf(main, 'b').jsonl,
        'one/subagents/workflows/run1/journal.jsonl': 'not a transcript',
        'one/subagents/agent-c.jsonl': agentOf(main, 'c').jsonl,
        [`one/subagents/agent-${longId}.jsonl`]: agentOf(main, longId).jsonl,
      }),
    );
    expect(agentsIn(archive.transcript('one'))).toEqual([
      ['a', 'Task', ...WORK],
      ['b', 'Workflow', ...WORK],
      ['c', 'Agent', ...WORK],
      [longId, undefined, ...WORK],
    ]);
    expect(archive.transcript('one').subagents[0].title).toBe('Counter');
    expect(archive.warnings).toEqual([]);
  });

  test('written inline and interleaved are taken apart', async () => {
    const main = chat();
    const [a, b] = ['Task A', 'Task B'].map((prompt) => {
      main.tool('Task', { prompt }, 'Done');
      const agent = new Session(prompt, { isSidechain: true });
      agent.turn(prompt, `Did ${prompt}`);
      return agent.records;
    });
    main.records.push(a[0], b[0], a[1], b[1]);
    const { told, subagents: agents } = await readBack(main.jsonl);
    expect(told).toEqual(['prompt: Hello', 'reply: Hi', 'Task: Done', 'Task: Done']);
    expect(
      agents.map((agent) => [agent.startedBy.call.input.prompt, ...story(agent)]).sort(),
    ).toEqual([
      ['Task A', 'prompt: Task A', 'reply: Did Task A'],
      ['Task B', 'prompt: Task B', 'reply: Did Task B'],
    ]);
  });

  test('that survive only in progress records keep their work', async () => {
    const main = chat();
    main.assistant([{ type: 'tool_use', id: 'call', name: 'Task', input: {} }]);
    const work = new Session('work');
    work.user('Count the files');
    work.tool('Bash', { command: 'ls' }, 'a b c');
    for (const message of [...work.records, work.records[0]]) {
      const data = { type: 'agent_progress', agentId: 'p', message, normalizedMessages: ['echo'] };
      main.add({ type: 'progress', parentToolUseID: 'call', data });
    }
    const archive = await readBack(main.jsonl);
    expect(agentsIn(archive)).toEqual([['p', 'Task', 'prompt: Count the files', 'Bash: a b c']]);
    expect(archive.told.slice(2)).toEqual(['Task: (none)']);
    const relay = main.records.at(-2).uuid;
    expect(messageFinder(archive)({ from: relay, to: relay }).messages).toMatchObject([
      { agent: 'p', item: { name: 'Bash' } },
    ]);
    expect(archive.stored()['one/main.jsonl']).not.toContain('echo');
    expect((await archive.catalogue()).usage.output).toBe(20);
  });
});

test('spilled output is read whole, shown once, and only from tool-results', async () => {
  const main = chat();
  const outside = join(writeFiles({ 'private.txt': 'private' }), 'private.txt');
  main.tool('Bash', {}, spilledTo('C:\\elsewhere\\big.txt'), {
    structured: { stdout: 'the start\nand' },
  });
  main.tool('Bash', {}, spilledTo(outside));
  const archive = await ingested(
    writeFiles({
      'one.jsonl': main.jsonl,
      'one/tool-results/big.txt': 'the start\nand the end',
      'one/tool-results/unnamed.txt': 'unnamed',
    }),
  );
  const [, , found, absent] = itemsOf(archive.transcript('one').main);
  expect(presentCall(found.action, null).blocks).toEqual([
    { type: 'text', label: 'Output', text: 'the start\nand the end' },
  ]);
  expect(absent.result.text).toContain('Preview');
  expect(Object.keys(archive.stored()).filter((file) => file.includes('outputs'))).toHaveLength(1);
});

test('an image is one file however often it is sent, and only a raster image is kept', async () => {
  const main = new Session('images');
  const svg = { type: 'image', source: { data: btoa('<svg width="1" height="1"></svg>') } };
  main.user([IMAGE, svg, { type: 'image', source: { data: '!' } }]);
  main.tool('Read', {}, [IMAGE]);
  const archive = await readBack(main.jsonl);
  const [prompt, call] = itemsOf(archive.main);
  const kept = { file: expect.stringMatching(/\.png$/), width: 1, height: 1 };
  expect(prompt.images).toEqual([kept, {}, {}]);
  expect(call.result.images).toEqual([prompt.images[0]]);
  expect(readFileSync(join(archive.store, 'one/images', prompt.images[0].file), 'base64')).toBe(
    IMAGE.source.data,
  );
  expect(Object.keys(archive.stored())).toHaveLength(3);
});

describe('a message typed mid-turn', () => {
  const attach = (main) =>
    main.add({ type: 'attachment', attachment: { type: 'queued_command', prompt: 'Also this' } });

  test.for([
    [
      'whose only copy is its queue line',
      'Also this',
      'remove',
      undefined,
      ['mid-turn: Also this'],
    ],
    ['saved as an attachment', 'Also this', 'remove', attach, ['mid-turn: Also this']],
    [
      'that became a prompt',
      'Also this',
      'dequeue',
      (main) => main.user('Also this'),
      ['prompt: Also this'],
    ],
    ['that was taken back', 'Also this', 'popAll', undefined, []],
    ['that is a slash command', '/cost', 'remove', undefined, []],
    [
      'that is a notification',
      '<task-notification>Built</task-notification>',
      'remove',
      undefined,
      ['notification: Built'],
    ],
  ])('%s', async ([, content, operation, then, expected]) => {
    const main = new Session('queue');
    main.user('Start');
    main.note({ type: 'queue-operation', operation: 'enqueue', content });
    main.tool('Bash', {}, 'ok');
    main.note({ type: 'queue-operation', operation });
    then?.(main);
    main.assistant('Done');
    expect((await readBack(main.jsonl)).told).toEqual([
      'prompt: Start',
      'Bash: ok',
      ...expected,
      'reply: Done',
    ]);
  });
});

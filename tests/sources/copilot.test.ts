// Invented sessions of Copilot CLI.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changesMade } from '../../src/model/actions.ts';
import { itemsOf, liveItemsOf } from '../../src/transcript/transcript.ts';
import { derivedUuid } from '../../src/util/ids.ts';
import { agentGuarantees, jsonl, PRIVATE } from '../support/agent-guarantees.ts';
import { IMAGE, ingested, story, writeFiles } from '../support/ingest.ts';
import { scratch } from '../support/stemma.ts';

class Log {
  lines = [];
  added = 0;
  folder = scratch();
  root = scratch();

  constructor(name = 'copilot') {
    this.id = derivedUuid(name);
    this.name = `session-state/${this.id}/events.jsonl`;
    this.add('session.start', { sessionId: this.id, context: { cwd: '/srv/orchard' } });
    this.add('system.message', { content: PRIVATE }).add('hook.start', { input: PRIVATE });
  }

  add(type, data = {}) {
    const timestamp = new Date(Date.UTC(2026, 4, 1, 0, 0, (this.added += 1))).toISOString();
    const id = derivedUuid(`${this.id}/${this.added}`);
    this.lines.push({ type, data, id, timestamp, agentId: this.agentId });
    return this;
  }

  prompt(content, more = {}) {
    return this.add('user.message', { content, transformedContent: PRIVATE, ...more });
  }

  reply(content, more = {}) {
    const opaque = { reasoningOpaque: PRIVATE, encryptedContent: PRIVATE };
    return this.add('assistant.message', { content, model: 'm1', ...opaque, ...more });
  }

  start(toolName, input, toolCallId = 'call_0') {
    return this.add('tool.execution_start', { toolCallId, toolName, arguments: input });
  }

  end(content, more = {}) {
    const result = { content, detailedContent: PRIVATE };
    return this.add('tool.execution_complete', {
      toolCallId: 'call_0',
      success: true,
      result,
      ...more,
    });
  }

  shutdown(inputTokens) {
    const usage = { inputTokens, outputTokens: 5, cacheReadTokens: 20, cacheWriteTokens: 10 };
    return this.add('session.shutdown', { modelMetrics: { m1: { usage } } });
  }

  async ingest(others = {}) {
    writeFiles({ [this.name]: jsonl(this.lines), ...others }, this.folder);
    const archive = await ingested(this.folder, this.root);
    const entry = async () => (await archive.catalogue()).sessions.find(({ id }) => id === this.id);
    return { ...archive, ...archive.transcript(this.id), entry };
  }
}

agentGuarantees({
  name: 'copilot',
  env: (folder) => ({ COPILOT_HOME: folder }),
  write(folder, turns) {
    const log = new Log().add('novelty', { content: PRIVATE });
    for (const { prompt, output, reply } of turns)
      log
        .prompt(prompt)
        .start('bash', { command: 'ls' })
        .end(`${output}\n<exited with exit code 0>`)
        .reply(reply);
    writeFiles({ [log.name]: jsonl(log.lines), 'config.json': PRIVATE }, folder);
    return { id: log.id, file: join(folder, log.name) };
  },
});

test('calls that share an id keep their own results, statuses and changes', async () => {
  const log = new Log().prompt('Go');
  log.start('bash', { command: 'false' }).end('no\n<shellId: 3 completed with exit code 2>');
  log.start('view', { path: 'a.txt' }).end('7. pear\n8. fig');
  log.start('ask_user', { question: 'Which?', choices: ['Pear', 'Fig'] }).end('User selected: Fig');
  log.start('exit_plan_mode', { summary: 'Pick figs.' }).end('Plan approved!');
  log.start('apply_patch', '*** Begin Patch\n*** Delete File: a.txt\n*** End Patch').end('Deleted');
  log.start('create', { path: 'b.txt', file_text: 'fig' });
  log.end(undefined, { success: false, error: { message: 'No.', code: 'rejected' } });
  const actions = itemsOf((await log.ingest()).main).flatMap(({ action }) => action ?? []);
  expect(actions).toMatchObject([
    { status: 'failed', exitCode: 2, printed: 'no' },
    { path: '/srv/orchard/a.txt', lines: { first: 7, count: 2 } },
    { questions: [{ answer: 'Fig', choices: [{ chosen: false }, { chosen: true }] }] },
    { kind: 'plan', text: 'Pick figs.', outcome: 'approved' },
    { status: 'ok' },
    { status: 'refused' },
  ]);
  expect(actions.flatMap(changesMade)).toMatchObject([{ path: '/srv/orchard/a.txt' }]);
});

test('only what was typed is a prompt, and nothing is shown twice', async () => {
  const attachments = [{ type: 'blob', mimeType: 'image/png', data: IMAGE.source.data }];
  const log = new Log().prompt('See', { attachments }).prompt(PRIVATE, { source: 'skill-pears' });
  log.add('assistant.reasoning', { content: 'Hm.' }).reply('', { reasoningText: 'Hm.' });
  log.prompt(PRIVATE, { isAutopilotContinuation: true });
  log.start('task_complete', { summary: 'Seen.' }).end('Seen.');
  log.add('session.task_complete', { summary: 'Seen.' });
  log
    .add('tool.user_requested', { toolCallId: 'call_0', arguments: { command: 'pwd' } })
    .end('/srv');
  log.add('session.compaction_complete', { success: true, summaryContent: 'We saw.' }).add('abort');
  const { main } = await log.ingest();
  expect(story(main)).toEqual([
    ...['prompt: See', 'thinking: Hm.', 'other: ', 'reply: Seen.', 'shell: pwd', 'output: /srv'],
    ...['compaction: ', 'summary: We saw.', 'interruption: '],
  ]);
  expect(itemsOf(main)[0].images).toHaveLength(1);
});

test('subagents are parted from the main thread, even two with one id', async () => {
  const log = new Log().prompt('Go');
  for (const fruit of ['pear', 'fig']) {
    log.start('task', { prompt: `Find a ${fruit}` }).agentId = 'call_0';
    log.add('subagent.started', { toolCallId: 'call_0', agentName: 'explore' });
    log.prompt(`Find a ${fruit}`, { source: `agent-${log.id}` }).reply(`A ${fruit}.`);
    log.agentId = undefined;
    log.end(`A ${fruit}.`);
  }
  const { main, subagents } = await log.ingest();
  const started = itemsOf(main).flatMap(({ action }) => action?.delegation.subagent ?? []);
  expect(started.map((id) => story(subagents.find(({ agent }) => agent === id)))).toEqual([
    ['prompt: Find a pear', 'reply: A pear.'],
    ['prompt: Find a fig', 'reply: A fig.'],
  ]);
});

test('a rewind abandons the stored lines that it deleted, and the last shutdown counts', async () => {
  const log = new Log().prompt('One').reply('First.');
  const kept = log.lines.length;
  await log.prompt('Two').reply('Second.').shutdown(100).ingest();
  const live = ({ main }) => liveItemsOf(main).map(({ text }) => text);
  log.lines.length = kept;
  log.add('session.info', { infoType: 'rewind', message: 'Rewound.' });
  expect(live(await log.ingest())).toEqual(['One', 'First.', 'Rewound.']);
  await log.prompt('Three').reply('Third.').shutdown(200).ingest();
  const archive = await log.prompt('Four').reply('Fourth.').shutdown(300).ingest();
  expect(live(archive).slice(3)).toEqual(['Three', 'Third.', 'Four', 'Fourth.']);
  expect(story(archive.main)).toContain('reply: Second.');
  expect((await archive.entry()).usage).toMatchObject({ input: 270, output: 5, cacheRead: 20 });
});

test('an old flat file moves into a folder, whose workspace.yaml names the session', async () => {
  const log = new Log().prompt('One').reply('First.');
  const { name } = log;
  log.name = `session-state/${log.id}.jsonl`;
  await log.ingest();
  log.name = name;
  log.prompt('Two').reply('Second.');
  const workspace = name.replace('events.jsonl', 'workspace.yaml');
  const archive = await log.ingest({ [workspace]: `name: |-\n  Pears\nuser: ${PRIVATE}\n` });
  expect(story(archive.main)).toHaveLength(4);
  expect((await archive.entry()).title).toBe('Pears');
  expect(JSON.stringify(archive.stored())).not.toContain(PRIVATE);
});

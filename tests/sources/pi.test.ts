// Invented pi sessions, of each version.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changesMade } from '../../src/model/actions.ts';
import { itemsOf, liveItemsOf } from '../../src/transcript/transcript.ts';
import { agentGuarantees, jsonl, PRIVATE } from '../support/agent-guarantees.ts';
import { IMAGE, ingested, story, writeFiles } from '../support/ingest.ts';
import { patchOf } from '../support/patch.ts';

const usage = { input: 10, output: 5, cacheRead: 20, cacheWrite: 1 };
const text = (words) => ({ type: 'text', text: words, textSignature: PRIVATE });

class Session {
  entries = [];
  leaf = null;

  constructor(id, header = {}, hour = 0) {
    this.id = id;
    this.clock = Date.UTC(2026, 4, 1, hour);
    this.name = `sessions/--srv-orchard--/2026-05-01T00-00-00-000Z_${id}.jsonl`;
    const timestamp = new Date(this.clock).toISOString();
    this.header = { type: 'session', version: 3, id, timestamp, cwd: '/srv/orchard', ...header };
  }

  add(type, fields, wait = 1000) {
    const [id, timestamp] = [`e${this.entries.length}`, new Date((this.clock += wait))];
    this.entries.push({ type, id, parentId: this.leaf, timestamp, ...fields });
    this.leaf = id;
    return this;
  }

  say(role, content, more) {
    return this.add('message', {
      message: { role, content, timestamp: this.clock + 1000, ...more },
    });
  }

  reply(blocks, more) {
    return this.say('assistant', blocks, { model: 'gpt-5', usage, ...more });
  }

  turn(prompt, reply) {
    return this.say('user', prompt).reply([text(reply)]);
  }

  call(name, input, output, isError = false) {
    this.reply([{ type: 'toolCall', id: 'c', name, arguments: input, thoughtSignature: PRIVATE }]);
    return this.say('toolResult', [text(output)], { toolCallId: 'c', isError, details: PRIVATE });
  }

  from(leaf) {
    return Object.assign(this, { leaf });
  }

  /** As version 1 wrote it. */
  withoutIds() {
    const entries = this.entries.map((one) => ({ ...one, id: undefined, parentId: undefined }));
    return { ...this, entries, header: { ...this.header, version: undefined } };
  }
}

function folderOf(sessions, folder) {
  const files = sessions.map(({ name, header, entries }) => [name, jsonl([header, ...entries])]);
  return writeFiles(Object.fromEntries(files), folder);
}

async function read(...sessions) {
  const archive = await ingested(folderOf(sessions));
  const { main } = archive.transcript(sessions[0].id);
  const listed = new Map((await archive.catalogue()).sessions.map((one) => [one.id, one]));
  return { ...archive, main, listed, told: story(main) };
}
const live = (thread) => liveItemsOf(thread).map((item) => item.text ?? item.name);

agentGuarantees({
  name: 'pi',
  env: (folder) => ({ PI_CODING_AGENT_DIR: folder }),
  write(folder, turns) {
    const session = new Session('one')
      .say('system', PRIVATE)
      .add('custom', { data: PRIVATE })
      .add('custom_message', { content: PRIVATE, display: false })
      .add('novelty', { content: PRIVATE });
    const thinking = { type: 'thinking', thinking: '', thinkingSignature: PRIVATE };
    for (const { prompt, output, reply } of turns)
      session
        .say('user', prompt)
        .call('bash', { command: 'ls' }, output)
        .reply([thinking, text(reply)]);
    const login = new Session('login').turn(PRIVATE, PRIVATE);
    folderOf([session, { ...login, name: 'auth.json' }], folder);
    return { id: session.id, file: join(folder, session.name) };
  },
});

test('prompts are apart from what was added to them, and from commands', async () => {
  const { told, main } = await read(
    new Session('a')
      .say('user', [
        text('<file name="/a">\nfigs\n</file>\nLook'),
        { type: 'image', data: IMAGE.source.data },
      ])
      .reply([{ type: 'thinking', thinking: 'Hm.' }], { stopReason: 'aborted' })
      .say('user', '<skill name="prune" location="/s">\nCut it.\n</skill>\n\nthe pear')
      .reply([], { stopReason: 'error', errorMessage: 'Overloaded' })
      .say('bashExecution', undefined, { command: 'false', output: 'no\n', exitCode: 1 })
      .say('hookMessage', 'Saved', { display: true }),
  );
  expect(told).toEqual([
    ...['prompt: Look', 'expansion: <file name="/a">\nfigs\n</file>', 'thinking: Hm.'],
    ...['interruption: ', 'prompt: /skill:prune the pear', 'expansion: Cut it.'],
    ...['error: Overloaded', 'shell: false', 'output: Exit code: 1\nno', 'other: Saved'],
  ]);
  expect(itemsOf(main)[0].images).toMatchObject([{ width: 1 }]);
});

test('calls that share an id keep their own results', async () => {
  const edits = [{ oldText: 'fig', newText: 'pear' }];
  const { main } = await read(
    new Session('a')
      .say('user', 'Go')
      .call('bash', { command: 'make' }, 'no rule\n\nCommand exited with code 2', true)
      .call('bash', { command: 'sleep 9' }, 'Command aborted', true)
      .call('edit', { path: 'a', edits }, 'Successfully replaced 1 block(s) in a.'),
  );
  const actions = itemsOf(main).flatMap(({ action }) => action ?? []);
  expect(actions.slice(0, 2)).toMatchObject([
    { status: 'failed', exitCode: 2, printed: 'no rule' },
    { status: 'interrupted' },
  ]);
  const [change] = changesMade(actions[2]);
  expect([change.path, change.apply('a fig')]).toEqual(['/srv/orchard/a', 'a pear']);
});

test('the path to the last entry is live, and a branch may be returned to', async () => {
  const session = new Session('a').turn('One', '1').turn('Two', '2');
  session.from('e1').add('branch_summary', { summary: 'Tried two' }).turn('Three', '3');
  expect(live((await read(session)).main)).toEqual(['One', '1', 'Tried two', 'Three', '3']);
  session.from('e3').turn('Four', '4');
  expect(live((await read(session)).main)).toEqual(['One', '1', 'Two', '2', 'Four', '4']);
  session.from(null).turn('Anew', '5');
  expect(live((await read(session)).main)).toEqual(['Anew', '5']);
});

test('a branch within a turn abandons the rest of it, also in what was stored', async () => {
  const session = new Session('a').say('user', 'Go').call('ls', {}, 'a');
  const archive = await read(session.reply([text('Wrong')]));
  await ingested(folderOf([session.from('e2').turn('Instead', 'Right')]), archive.root);
  expect(live(archive.transcript('a').main)).toEqual(['Go', 'ls', 'Instead', 'Right']);
});

test('summaries and other requests add tokens, and no system prompt', async () => {
  const { told, listed, stored } = await read(
    new Session('a')
      .turn('One', '1')
      .add('compaction', { summary: 'Counted', usage, systemMessage: { content: PRIVATE } })
      .add('usage', { kind: 'cache_warm', model: 'small', usage })
      .add('session_info', { name: 'Pear census' }),
  );
  expect(told.slice(2)).toEqual(['compaction: ', 'summary: Counted']);
  expect(listed.get('a')).toMatchObject({ title: 'Pear census', usage: { output: 15 } });
  expect(JSON.stringify(stored())).not.toContain(PRIVATE);
});

test('a version 1 file that pi rewrites with ids keeps its addresses', async () => {
  const session = new Session('a').turn('One', '1').call('ls', {}, 'a').turn('One', '1');
  const archive = await read(session.withoutIds());
  const before = archive.stored();
  await ingested(folderOf([session]), archive.root);
  expect([archive.told.length, archive.stored()]).toEqual([5, before]);
});

test.for([
  ['parentSession', (entry) => entry],
  ['branchedFrom', (entry) => ({ ...entry, timestamp: '2026-05-01T01:00:00.001Z' })],
])(
  'a fork by %s shares its copy with its parent, whose tokens count once',
  async ([field, copy]) => {
    const parent = new Session('parent').turn('One', '1').turn('Two', '2');
    const fork = new Session(
      'fork',
      { [field]: `C:\\pi\\${parent.name.replaceAll('/', '\\')}` },
      1,
    );
    fork.entries = parent.entries.slice(0, 2).map(copy);
    fork.from('e1').turn('Three', '3');
    const { listed, transcript } = await read(fork, parent);
    const [own, theirs] = ['fork', 'parent'].map((id) => itemsOf(transcript(id).main));
    expect(
      own.map(({ uuid, time }, at) => uuid === theirs[at].uuid && time === theirs[at].time),
    ).toEqual([true, true, false, false]);
    expect(listed.get('fork')).toMatchObject({ parent: { id: 'parent' }, usage: { output: 5 } });
    expect((await read(fork)).listed.get('fork').parent).toMatchObject({ id: 'parent' });
  },
);

test('sessions that began at one moment with one prompt share nothing', async () => {
  const sessions = ['a', 'b'].map((id) =>
    new Session(id)
      .add('model_change', { id })
      .from(id)
      .add('thinking_level_change', {}, 0)
      .turn('One', '1'),
  );
  const { transcript } = await read(...sessions);
  const uuids = sessions.flatMap(({ id }) => itemsOf(transcript(id).main).map(({ uuid }) => uuid));
  expect(new Set(uuids).size).toBe(4);
});

test("an edit that deletes all of a line's text keeps its line break", async () => {
  const input = { path: 'a', oldText: 'fig', newText: '' };
  const { main } = await read(new Session('a').say('user', 'Go').call('edit', input, 'Success'));
  const [change] = changesMade(itemsOf(main)[1].action);
  expect(change.apply('pear\nfig\nplum\n')).toBe('pear\n\nplum\n');
});

test.for([
  [{}, 'pear\nfig\n', true],
  [{ offset: 2 }, 'pear\nfig\n', false],
  [{}, 'pear\nfig\n\n[Showing lines 1-2 of 9. Use offset=3 to continue.]', false],
  [{}, 'pear\nfig\n\n... (7 more lines not shown. Use offset=3 to continue reading)', false],
])(
  'only a whole read gives the text that an edit started from: %j %j',
  async ([range, shown, isWhole]) => {
    const session = new Session('a')
      .say('user', 'Go')
      .call('read', { path: 'a', ...range }, shown)
      .call('edit', { path: 'a', oldText: 'fig', newText: 'plum' }, 'Success');
    expect(await patchOf(await read(session), 'a')).toContain(
      isWhole ? ' pear\n-fig\n+plum\n' : 'its earlier text is not known',
    );
  },
);

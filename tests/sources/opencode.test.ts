// Invented OpenCode databases and exports.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { changesMade } from '../../src/model/actions.ts';
import { defaultGroups, findGroups } from '../../src/sources/find.ts';
import { opencode } from '../../src/sources/opencode/agent.ts';
import { readDatabase } from '../../src/sources/opencode/sqlite.ts';
import { itemsOf, liveItemsOf } from '../../src/transcript/transcript.ts';
import { agentGuarantees, PRIVATE } from '../support/agent-guarantees.ts';
import { IMAGE, ingested, story, writeFiles } from '../support/ingest.ts';
import { scratch } from '../support/stemma.ts';

const START = Date.UTC(2026, 4, 1);
const TOKENS = { total: 135, input: 100, output: 10, reasoning: 5, cache: { read: 20, write: 0 } };
const text = (words, more = {}) => ({ type: 'text', text: words, ...more });
const tool = (name, input, output, metadata = {}, more = {}) => ({
  type: 'tool',
  tool: name,
  callID: 'call_0',
  metadata: { signature: PRIVATE },
  state: { status: 'completed', input, output, metadata: { echo: PRIVATE, ...metadata }, ...more },
});
const failed = (name, input, error) => tool(name, input, undefined, {}, { status: 'error', error });

class Chat {
  messages = [];

  constructor(name = 'Orchard', info = {}, created = START) {
    this.id = `ses_20c685993ffe${name}`;
    this.clock = created;
    const time = { created, updated: created };
    this.info = {
      id: this.id,
      directory: '/srv/orchard',
      title: name,
      version: '1.14.30',
      time,
      ...info,
    };
  }

  add(info, parts) {
    const created = (this.info.time.updated = this.clock += 1000);
    this.messages.push({
      info: { id: `msg_${created}${this.id}`, time: { created }, ...info },
      parts,
    });
    return this;
  }

  user(...parts) {
    this.add({ role: 'user', system: PRIVATE, summary: { diffs: [PRIVATE] } }, parts);
    this.parentID = this.messages.at(-1).info.id;
    return this;
  }

  assistant(parts, info = {}) {
    const { parentID } = this;
    return this.add({ role: 'assistant', parentID, modelID: 'm1', tokens: TOKENS, ...info }, parts);
  }

  turn(prompt, reply) {
    return this.user(text(prompt)).assistant([text(reply)]);
  }

  fork(name, length) {
    const fork = new Chat(name, { title: `${this.info.title} (fork #1)` }, this.clock + 60_000);
    fork.messages = this.messages.slice(0, length).map(({ info, parts }) => ({
      info: { ...info, id: info.id + name, parentID: info.parentID && info.parentID + name },
      parts,
    }));
    return fork;
  }

  get exported() {
    return JSON.stringify({ info: this.info, messages: this.messages }, null, 2);
  }
}

const literal = (value) =>
  value === undefined
    ? 'NULL'
    : `'${(typeof value === 'object' ? JSON.stringify(value) : `${value}`).replaceAll("'", "''")}'`;
const insert = (table, ...values) => `INSERT INTO ${table} VALUES (${values.map(literal).join()});`;

/** Statements that leave a database with just these sessions. */
function sqlFor(chats) {
  const times = 'time_created integer, time_updated integer';
  const tables = Object.entries({
    credential: 'value',
    session: `id PRIMARY KEY, parent_id, directory, title, version, revert, share_url, ${times}`,
    message: `id PRIMARY KEY, session_id, ${times}, data`,
    part: `id PRIMARY KEY, message_id, session_id, ${times}, data`,
  }).map(([name, columns]) => `DROP TABLE IF EXISTS ${name}; CREATE TABLE ${name} (${columns});`);
  const rows = chats.flatMap(
    ({ info: { id, parentID, directory, title, version, revert, time }, messages }) => [
      insert(
        'session',
        id,
        parentID,
        directory,
        title,
        version,
        revert,
        PRIVATE,
        time.created,
        time.updated,
      ),
      ...messages.flatMap(({ info: { id: message, ...data }, parts }) => [
        insert('message', message, id, data.time.created, 1, data),
        ...parts.map((part, at) =>
          insert('part', `${message}/${100 + at}`, message, id, 1, 1, part),
        ),
      ]),
    ],
  );
  return ['BEGIN;', ...tables, insert('credential', PRIVATE), ...rows, 'COMMIT;'].join('\n');
}

function connect(file) {
  mkdirSync(dirname(file), { recursive: true });
  const database = new sqlite.Database(file);
  database.exec(
    'PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL',
  );
  return database;
}

function saved(chats, file = join(scratch(), 'opencode.db')) {
  const database = connect(file);
  database.exec(sqlFor(chats));
  database.close();
  return file;
}

async function readBack(chat, ...others) {
  const archive = await ingested(saved([chat, ...others]));
  return { ...archive, ...archive.transcript(chat.id) };
}

const liveTexts = (thread) => liveItemsOf(thread).map((item) => item.text);

agentGuarantees({
  name: 'opencode',
  folderName: 'opencode',
  env: (folder) => ({ XDG_DATA_HOME: dirname(folder), OPENCODE_DB: '' }),
  write(folder, turns) {
    const chat = new Chat();
    for (const { prompt, output, reply } of turns)
      chat
        .user(text(prompt), text(PRIVATE, { synthetic: true }))
        .assistant([tool('bash', { command: 'ls' }, output, { exit: 0 })])
        .assistant([{ type: 'reasoning', text: '', metadata: { opaque: PRIVATE } }, text(reply)]);
    chat.messages[1].parts.push({ type: 'novelty', text: PRIVATE });
    writeFiles({ 'auth.json': PRIVATE }, folder);
    return { id: chat.id, file: saved([chat], join(folder, 'opencode.db')) };
  },
});

describe('the database', () => {
  const chat = new Chat().turn('Hello', 'Only in the WAL.');
  const stateOf = (folder) =>
    ['.', ...readdirSync(folder)].map((name) => {
      const stats = statSync(join(folder, name));
      const bytes = stats.isFile() && readFileSync(join(folder, name), 'base64');
      return [name, stats.mtimeMs, stats.ctimeMs, bytes];
    });
  async function expectUntouched(file) {
    const before = stateOf(dirname(file));
    const archive = await ingested(file);
    expect(liveTexts(archive.transcript(chat.id).main)).toEqual(['Hello', 'Only in the WAL.']);
    expect(stateOf(dirname(file))).toEqual(before);
  }

  test('gets no file beside it', () => expectUntouched(saved([chat])));

  test('is read with its commits, while a writer holds it in mid-transaction', async () => {
    const file = saved([]);
    const writer = connect(file);
    onTestFinished(() => writer.close());
    writer.exec(`${sqlFor([chat])} PRAGMA cache_size = 1; BEGIN; DELETE FROM part;`);
    writer.exec('INSERT INTO credential VALUES (zeroblob(100000))');
    expect(readFileSync(file, 'latin1')).not.toContain('Only in the WAL');
    await expectUntouched(file);
  });

  test.skipIf(spawnSync('sqlite3', ['-version']).error)(
    'is read beside native SQLite',
    async () => {
      const file = saved([]);
      const writer = spawn('sqlite3', [file]);
      onTestFinished(() => void writer.kill());
      writer.stdin.write(`${sqlFor([chat])}\nSELECT 'done';\n`);
      await once(writer.stdout, 'data');
      expect(readdirSync(dirname(file))).toContain('opencode.db-shm');
      await expectUntouched(file);
    },
  );

  test('is read again if a checkpoint came between two queries', () => {
    const file = saved([chat]);
    let attempts = 0;
    const rows = readDatabase(file, (query) => {
      const sessions = query('SELECT title FROM session');
      if (attempts++ === 0) saved([new Chat('Later').turn('x'.repeat(50_000), 'Yes.')], file);
      return sessions;
    });
    expect(rows).toEqual([{ title: 'Later' }]);
  });

  test('gives a new version only to the session that changed', () => {
    const [quiet, busy] = ['A', 'B'].map((name) => new Chat(name).turn(name, 'So'));
    const versions = (file) => findGroups(file, () => undefined).map(({ version }) => version);
    const file = saved([quiet, busy]);
    const before = versions(file);
    busy.messages[1].parts[0].text += ' far so good. '.repeat(1000);
    const after = versions(saved([quiet, busy], file));
    expect(after.map((version, at) => version === before[at])).toEqual([true, false]);
  });

  test('may be named by OPENCODE_DB', () => {
    vi.stubEnv('OPENCODE_DB', saved([chat], join(scratch(), 'work (2).sqlite')));
    expect(defaultGroups(opencode)).toMatchObject([{ name: chat.id }]);
  });

  test('costs a warning if it is damaged', async () => {
    const files = {
      'opencode.db': 'not a database '.repeat(99),
      [`exports/${chat.id}.json`]: chat.exported,
    };
    const { warnings, report } = await ingested(writeFiles(files));
    expect(warnings).toEqual([
      expect.stringMatching(/^Cannot read the database .* It was skipped/),
    ]);
    expect([...report.outcomes.keys()]).toEqual([chat.id]);
  });
});

test('an export gives the same store as the database, and the old storage tree a warning', async () => {
  const chat = new Chat().turn('Hello', 'Hello to you.');
  const exported = await ingested(join(writeFiles({ 'any.json': chat.exported }), 'any.json'));
  expect(exported.stored()).toEqual((await readBack(chat)).stored());
  const files = { 'storage/session/abc/ses_1.json': '{}', 'exports/ses_2.json': chat.exported };
  expect((await ingested(writeFiles(files))).warnings).toEqual([
    expect.stringContaining('an old OpenCode'),
  ]);
});

test('calls that share an id keep their own results, statuses and changes', async () => {
  const listing =
    '<path>/a</path>\n<type>file</type>\n<content>\n1: pear\n\n(End of file - total 1 lines)\n</content>';
  const questions = [{ question: 'Which?', options: [{ label: 'Pear' }, { label: 'Fig' }] }];
  const chat = new Chat().user(text('Go')).assistant([
    tool('bash', { command: 'false' }, 'no', { exit: 2 }),
    tool(
      'read',
      { filePath: 'a.txt' },
      `${listing}\n\n<system-reminder>\n${PRIVATE}\n</system-reminder>`,
    ),
    tool(
      'question',
      { questions },
      'User has answered your questions: "Which?"="Fig". You can now continue.',
    ),
    tool('write', { filePath: 'b.txt', content: 'fig' }, 'Wrote file successfully.', {
      exists: false,
    }),
    failed(
      'edit',
      { filePath: 'c.txt' },
      'The user rejected permission to use this specific tool call.',
    ),
    failed('bash', { command: 'sleep 9' }, 'Tool execution aborted'),
    tool('bash', { command: 'sleep 8' }, undefined, {}, { status: 'running' }),
  ]);
  const { main, stored } = await readBack(chat);
  const actions = itemsOf(main).flatMap(({ action }) => action ?? []);
  expect(actions).toMatchObject([
    { status: 'failed', exitCode: 2, printed: 'no' },
    { path: '/srv/orchard/a.txt', text: 'pear' },
    { questions: [{ answer: 'Fig', choices: [{ chosen: false }, { chosen: true }] }] },
    ...['ok', 'refused', 'interrupted', 'unanswered'].map((status) => ({ status })),
  ]);
  expect(actions.flatMap(changesMade)).toMatchObject([{ path: '/srv/orchard/b.txt', isNew: true }]);
  expect(JSON.stringify(stored())).not.toContain(PRIVATE);
});

test('only what was typed is a prompt', async () => {
  const error = { name: 'APIError', data: { message: 'Overloaded', responseHeaders: PRIVATE } };
  const chat = new Chat()
    .user(text('See'), { type: 'file', url: `data:image/png;base64,${IMAGE.source.data}` })
    .assistant([], { error })
    .user(text('The following tool was executed by the user', { synthetic: true }))
    .assistant([tool('bash', { command: 'pwd' }, '/srv')])
    .user({ type: 'compaction' })
    .assistant([text('We saw.')], { summary: true })
    .user(text('Continue', { synthetic: true }))
    .assistant([], { error: { name: 'MessageAbortedError' } });
  const { main } = await readBack(chat);
  expect(story(main)).toEqual([
    ...['prompt: See', 'error: Overloaded', 'shell: pwd', 'output: /srv'],
    ...['compaction: ', 'summary: We saw.', 'interruption: '],
  ]);
  expect(itemsOf(main)[0].images).toHaveLength(1);
});

test('subagents nest, and reasoning is counted once in either way of writing it', async () => {
  const chat = new Chat();
  const child = new Chat('Child', { parentID: chat.id }).user(text('Look'));
  const grandchild = new Chat('Grandchild', { parentID: child.id }).turn('Look closer', 'A pear.');
  const task = ({ id }) =>
    tool('task', { prompt: 'Look' }, `task_id: ${id}\n\n<task_result>\nA pear.\n</task_result>`, {
      sessionId: id,
    });
  child.assistant([task(grandchild)], { tokens: { ...TOKENS, total: 130 } });
  chat.user(text('Go')).assistant([task(child)]);
  const { main, subagents, catalogue } = await readBack(chat, child, grandchild);
  expect(story(main)).toEqual(['prompt: Go', 'task: A pear.']);
  expect(subagents.map(({ agent }) => agent).sort()).toEqual([child.id, grandchild.id]);
  expect((await catalogue()).sessions).toMatchObject([{ usage: { input: 300, output: 40 } }]);
});

test('a fork finds its parent by what it copied, whose tokens count once', async () => {
  const parent = new Chat('P').turn('One', 'First.').turn('Two', 'Second.');
  const fork = parent.fork('F', 2).turn('Three', 'Third.');
  const second = fork.fork('A', 4).turn('Four', 'Fourth.');
  const stranger = new Chat('S', {}, START + 1).turn('One', 'First.');
  const { sessions } = await (await readBack(parent, fork, second, stranger)).catalogue();
  expect(
    Object.fromEntries(sessions.map((one) => [one.id, [one.parent?.id, one.usage.input]])),
  ).toEqual({
    [parent.id]: [undefined, 200],
    [fork.id]: [parent.id, 100],
    [second.id]: [fork.id, 100],
    [stranger.id]: [undefined, 100],
  });
});

test('undone turns are abandoned, return with a redo, and stay stored once deleted', async () => {
  const chat = new Chat().turn('One', 'First.').turn('Two', 'Second.');
  const [file, root] = [join(scratch(), 'opencode.db'), scratch()];
  const shown = async (revert) => {
    chat.info.revert = revert;
    return (await ingested(saved([chat], file), root)).transcript(chat.id).main;
  };
  const revert = { messageID: chat.messages[2].info.id, diff: PRIVATE };
  expect(liveTexts(await shown(revert))).toEqual(['One', 'First.']);
  expect(liveTexts(await shown())).toEqual(['One', 'First.', 'Two', 'Second.']);
  await shown(revert);
  chat.messages.length = 2;
  chat.turn('Three', 'Third.');
  const main = await shown();
  expect(liveTexts(main)).toEqual(['One', 'First.', 'Three', 'Third.']);
  expect(story(main)).toContain('reply: Second.');
});

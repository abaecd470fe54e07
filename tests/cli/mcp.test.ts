import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { edit, write } from '../support/artefacts.ts';
import { kilnFamily } from '../support/family.ts';
import { connect } from '../support/mcp.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { readTree, scratch, succeed } from '../support/stemma.ts';

const root = scratch();
const family = kilnFamily();
const long = new Session('long', { cwd: '/home/ana/pots' });
const flood = `${'🏺'.repeat(30_000)}${'clay '.repeat(10_000)}end`;
long.note({ type: 'custom-title', customTitle: 'Pots '.repeat(9000) });
long.user(flood);
const after = long.assistant('That is a lot of pots, codename Bluebird.');
long.thinking('A private doubt.');
write(long, '/home/ana/pots/list.md', 'one jug\n');
const edited = edit(long, '/home/ana/pots/list.md', 'one', 'two');

let server, atFirst;
beforeAll(async () => {
  server = await connect(root);
  atFirst = await server.json('search', { query: 'baffle' });
  const source = writeSource([...Object.values(family), long]);
  await succeed(['ingest', '--root', root, '--source', source, '--author', 'Ana']);
});
afterAll(async () => {
  await server.client.close();
  expect(server.faults).toEqual([]);
});

test('starts on an empty archive, and finds what is ingested later', async () => {
  expect(atFirst).toEqual({
    total: 0,
    hits: [],
    best: [],
    corrections: [],
    hint: 'The archive has no sessions.',
  });
  const { tools } = await server.client.listTools();
  expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual(Array(6).fill(true));
  const { hits } = await server.json('search', { query: 'bluebird', directory: '~/pots' });
  expect(hits).toMatchObject([
    { session: long.id, message: after, citation: `[[session:${long.id}#${after}]]` },
  ]);
  expect((await server.json('search', { query: 'bluebird', author: 'Bo' })).total).toBe(0);
  expect((await server.call('search', { query: 'bluebird', autor: 'Bo' })).isError).toBe(true);
});

test('says what to try next, in terms of its own tools', async () => {
  const hint = expect.stringContaining('the author "Anna". Choose from: Ana.');
  expect(await server.json('list_sessions', { author: 'Anna' })).toMatchObject({ hint });
  expect(await server.json('search', { query: 'pots', author: 'Anna' })).toMatchObject({ hint });
  expect((await server.call('lineage', { id: 'zzzz' })).text).toContain('The list_sessions tool');
});

test("takes a message's address in place of ids", async () => {
  const id = `/sessions/${long.id}/#m-${after}`;
  const { text } = await server.call('read_session', { id, context: 0 });
  expect(text).toContain('Bluebird');
  expect(text).not.toContain('clay');
  expect((await server.json('lineage', { id })).sessions).toMatchObject([{ id: long.id }]);
  expect((await server.json('read_artefact', { id })).total).toBe(1);
});

test('pages through the catalogue, however long a title is', async () => {
  const ids = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await server.json('list_sessions', { limit: 3, offset });
    expect(JSON.stringify(page).length).toBeLessThan(20_000);
    ids.push(...page.sessions.map(({ id }) => id));
    offset = page.next_offset;
  }
  expect(ids.sort()).toEqual([...Object.values(family), long].map(({ id }) => id).sort());
});

test('gives one enormous message in bounded pages that lose nothing', async () => {
  let whole = '';
  for (let offset = '0'; offset !== undefined;) {
    const { parts, text } = await server.call('read_session', { id: long.id, offset: +offset });
    expect(text.length).toBeLessThanOrEqual(20_000);
    expect(text.isWellFormed()).toBe(true);
    whole += parts[0];
    offset = /"offset": (\d+)/.exec(parts[1])?.[1];
  }
  expect(whole.includes(flood)).toBe(true);
  expect(whole).not.toMatch(/private doubt|list\.md/);
});

test('reads around a message, past a long neighbour, at any depth and in inherited history', async () => {
  const around = async (input) => (await server.call('read_session', input)).text;
  expect(await around({ id: long.id, message: after, depth: 'everything' })).toMatch(
    /Bluebird[^]*private doubt/,
  );
  const call = await around({ id: long.id, message: edited.slice(0, 8), context: 0 });
  expect(call).toContain('**Edit**');
  expect(call).not.toContain('Bluebird');
  const first = family.root.records.find(({ uuid }) => uuid).uuid;
  expect(await around({ id: family.late.id, message: first })).toContain('Plan the firing.');
});

test('traces ancestors and descendants, and no cousins', async () => {
  const { sessions } = await server.json('lineage', { id: family.gas.id });
  expect(sessions.map(({ id, relation }) => [id, relation])).toEqual([
    [family.root.id, 'ancestor'],
    [family.gas.id, 'self'],
    [family.sdk.id, 'descendant'],
    [family.sdkAgain.id, 'descendant'],
  ]);
  expect(sessions[1].parent).toMatchObject({
    evidence: 'recorded',
    reason: expect.stringContaining('stamped'),
  });
});

test('reads each version of a document', async () => {
  const read = (input) => server.call('read_artefact', { id: long.id, path: 'list.md', ...input });
  expect((await read({})).parts).toEqual([expect.stringContaining('version 2 of 2'), 'two jug\n']);
  expect((await read({ version: 1 })).parts[1]).toBe('one jug\n');
  expect((await read({ version: 3 })).text).toContain('These can be read: 1, 2.');
  expect((await read({ path: 'lists.md' })).text).toMatch(/Did you mean.*\n {2}list\.md/);
  expect((await read({ path: undefined })).text).toContain('"path":"list.md"');
});

test('an unknown id is a tool error that names near matches', async () => {
  const reply = await server.call('lineage', { id: `${family.wood.id.slice(0, 7)}z` });
  expect(reply).toMatchObject({ isError: true, text: expect.stringContaining(family.wood.id) });
});

test('obeys a new rule and a pulled withdrawal at once, and leaves content/ as it is', async () => {
  const found = async (query) => (await server.json('search', { query })).total;
  const content = join(root, 'content');
  const teammate = scratch();
  cpSync(content, join(teammate, 'content'), { recursive: true });
  await succeed(['remove', family.gas.id, '--root', teammate]);
  expect([await found('uneven'), await found('bluebird')]).toEqual([1, 1]);

  // Only the marks arrive, so the session and its forks still hold the words.
  const marks = join('content/transcripts', family.gas.id, 'withdrawn.jsonl');
  cpSync(join(teammate, marks), join(root, marks));
  const before = readTree(content);
  expect(await found('uneven')).toBe(0);
  const fork = await server.call('read_session', { id: family.sdk.id });
  expect(fork.text).toContain('The baffle helps.');
  expect(fork.text).not.toContain('uneven');
  expect((await server.call('read_session', { id: family.gas.id })).isError).toBe(true);

  const config = { redact: { patterns: ['Bluebird'] } };
  writeFileSync(join(root, 'stemma.config.json'), JSON.stringify(config));
  expect([await found('bluebird'), await found('codename')]).toEqual([0, 1]);
  expect(readTree(content)).toEqual(before);

  // Once another command has brought the store up to date, it is read in place again.
  await succeed(['list', '--root', root]);
  expect(await found('codename')).toBe(1);
  expect(existsSync(join(root, '.stemma/cache/passages/.copy'))).toBe(false);
});

import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { sessionFile } from '../../../src/agents/claude-code/folder.ts';
import { textOf, toBlocks } from '../../../src/model/records.ts';
import { withdrawTarget } from '../../../src/pipeline/remove/remove.ts';
import { mover } from '../../../src/pipeline/restore/move.ts';
import { restoreSession } from '../../../src/pipeline/restore/restore.ts';
import { filesBelow } from '../../../src/util/files.ts';
import { derivedUuid } from '../../../src/util/ids.ts';
import { archiveOf, IMAGE, ingested, writeFiles } from '../../support/ingest.ts';
import { apiFaults } from '../../support/messages-api.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { scratch, stemma, succeed } from '../../support/stemma.ts';

const call = (id, name, input = {}) => ({ type: 'tool_use', id, name, input });
const result = (id, content, is_error) => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  is_error,
});

const shop = new Session('shop');
const asked = shop.user('Price the plums. Write to ana@orchard.farm about it.');
shop.thinking('Plums are dear this year.');
const reply = { message: { id: 'msg_parallel' } };
const said = shop.assistant('Reading both.', reply);
const read = shop.assistant([call('t1', 'Read', { file_path: '/home/ana/shop/plums.md' })], reply);
const ran = shop.assistant([call('t2', 'Bash', { command: 'ls /home/ana/shop' })], reply);
shop.user([result('t2', 'plums.md'), { type: 'text', text: 'Be brief.' }]);
shop.user([result('t1', '3 a kilo')]);
const priced = shop.assistant('Three a kilo.');
const rewound = shop.turn('Double it.', 'Six a kilo.');
shop.turn('Double it again.', 'Twelve a kilo.');
shop.leaf = priced;
shop.user('Halve it.');
const queuedAt = '2026-03-01T09:00:12.500Z';
shop.note({
  type: 'queue-operation',
  operation: 'enqueue',
  timestamp: queuedAt,
  content: 'And round it up.',
});
shop.note({ type: 'queue-operation', operation: 'remove', timestamp: queuedAt });
const halved = shop.assistant('Two a kilo.');
const OPENING = [
  'user: Price the plums. Write to [redacted:email] about it.',
  'assistant: Reading both.',
  'assistant: Read',
  'assistant: Bash',
  'user: 3 a kilo',
  'user: plums.md',
  'user: Be brief.',
  'assistant: Three a kilo.',
];

const long = new Session('long');
const early = long.turn('Count the pears.', 'Forty pears.');
const kept = long.turn('And the figs?', 'Nine figs.');
const summary = derivedUuid('summary');
long.add({
  type: 'system',
  subtype: 'compact_boundary',
  parentUuid: null,
  logicalParentUuid: kept,
  compactMetadata: { trigger: 'auto', preservedMessages: { anchorUuid: summary, uuids: [kept] } },
});
long.user('We counted fruit.', { isCompactSummary: true, uuid: summary });
long.turn('Add them.', 'Forty-nine.');
const [late, trimmed] = [long.fork('late'), shop.fork('trimmed')];
late.records.splice(0, 4);
late.turn('Subtract them.', 'Thirty-one.');
trimmed.records = trimmed.records.slice(-1);
trimmed.turn('Print a label.', 'Printed.');

const odd = new Session('odd', { cwd: 'D:\\Work\\Shop' });
odd.assistant([
  { type: 'text', text: ' ' },
  call('same.id', 'Read', { file_path: 'd:\\work\\shop\\a\\b.png' }),
]);
odd.user([result('same.id', [IMAGE]), result('lost', 'A result with no call')]);
odd.assistant([call('same.id', 'ToolSearch'), call('t3', 'Bash'), call('t4', 'Bash')]);
odd.user([
  result('same.id', [{ type: 'tool_reference', tool_name: 'mcp__till__open' }]),
  result('t3', '', true),
  result('t4', [IMAGE], true),
]);
odd.user([{ type: 'document', title: 'prices.pdf', source: { type: 'base64', data: 'JVBE' } }]);
odd.assistant('Overloaded', { isApiErrorMessage: true, message: { model: '<synthetic>' } });
odd.assistant([call('t5', 'Bash')]);

let stored;
let claude;
beforeAll(async () => {
  const chat = JSON.stringify([
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content: 'Hello' },
  ]);
  stored = await ingested(
    writeSource([shop, long, late, trimmed, odd], writeFiles({ 'chat.json': chat })),
  );
});
beforeEach(() => void vi.stubEnv('CLAUDE_CONFIG_DIR', (claude = scratch())));
afterEach(() => void vi.unstubAllEnvs());

/** Restores, and holds every file to the API's rules and to one straight chain. */
async function restore(id, at, { run, store } = stored, into = scratch()) {
  const restored = restoreSession(store, await archiveOf(run), { id, at, into });
  const text = readFileSync(restored.file, 'utf8');
  const records = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const messages = records.flatMap(({ message }) => message ?? []);
  expect(apiFaults(messages)).toEqual([]);
  const uuids = records.map(({ uuid }) => uuid);
  expect(records.map(({ parentUuid }) => parentUuid)).toEqual([null, ...uuids.slice(0, -1)]);
  expect(new Set(uuids).size).toBe(uuids.length);
  const told = records.flatMap(({ type, message, attachment, content }) =>
    toBlocks(message?.content ?? attachment?.prompt ?? content).map(
      (block) => `${type}: ${block.text ?? block.name ?? textOf(block.content)}`,
    ),
  );
  const blocks = messages.flatMap(({ content }) => toBlocks(content));
  return { ...restored, into, text, records, blocks, told };
}

test('the live path is restored, with only its directory and path arguments moved', async () => {
  const { told, blocks, records, text, into } = await restore(shop.id);
  expect(told).toEqual([
    ...OPENING,
    'user: Halve it.',
    'attachment: And round it up.',
    'assistant: Two a kilo.',
  ]);
  expect(blocks.flatMap(({ input }) => input ?? [])).toEqual([
    { file_path: join(into, 'plums.md') },
    { command: 'ls ~/shop' },
  ]);
  expect(new Set(records.map(({ cwd }) => cwd))).toEqual(new Set([into]));
  expect(text).not.toMatch(/"(?:model|usage)"/);
});

const COMPACTED = [
  'system: Conversation compacted',
  'user: We counted fruit.',
  'assistant: Nine figs.',
  'user: Add them.',
  'assistant: Forty-nine.',
];

test.for([
  ['at a prompt', shop, asked.slice(0, 8), OPENING.slice(0, 1)],
  ['at a reply', shop, `m-${said}`, OPENING.slice(0, 2)],
  ['at one of two parallel calls', shop, read, OPENING.slice(0, 7)],
  [
    'on an abandoned branch',
    shop,
    rewound,
    [...OPENING, 'user: Double it.', 'assistant: Six a kilo.'],
  ],
  ['after a compaction', long, undefined, COMPACTED],
  ['before a compaction', long, early, ['user: Count the pears.', 'assistant: Forty pears.']],
  [
    'a fork that starts at a compaction',
    late,
    undefined,
    [...COMPACTED, 'user: Subtract them.', 'assistant: Thirty-one.'],
  ],
  [
    'at a message that only an ancestor holds',
    late,
    early,
    ['user: Count the pears.', 'assistant: Forty pears.'],
  ],
  [
    'a fork that lacks its start',
    trimmed,
    halved,
    [...OPENING, 'user: Halve it.', 'attachment: And round it up.', 'assistant: Two a kilo.'],
  ],
])('restoring %s', async ([, session, at, told]) => {
  expect((await restore(session.id, at)).told).toEqual(told);
});

test('what the API would refuse is mended or named', async () => {
  const { told, blocks, into } = await restore(odd.id);
  expect(told).toEqual([
    'user: [The archive does not hold the start of this conversation.]',
    'assistant: Read',
    'user: ',
    ...['assistant: ToolSearch', 'assistant: Bash', 'assistant: Bash'],
    'user: [Definition of the tool mcp__till__open: not restored]',
    'user: [No output]',
    expect.stringMatching(/^user: \[Image \w+\.png: not restored\]$/),
    'user: [Document prices.pdf: not restored]',
    'assistant: Bash',
    'user: [The archive holds no result for this call.]',
  ]);
  expect(blocks[1].input).toEqual({ file_path: join(into, 'a', 'b.png') });
  expect(blocks[2].content).toEqual([IMAGE]);
});

test('a refusal names its cause, and writes nothing', async () => {
  const { id: chat } = (await stored.catalogue()).sessions.find(({ title }) => /^Hi/.test(title));
  await expect(restore(chat)).rejects.toThrow('is from a message history');
  await expect(restore(shop.id, early)).rejects.toThrow('No such message');
  await expect(restore(long.id, long.records[4].uuid)).rejects.toThrow('no conversation up to');
  await expect(restore(shop.id, asked, stored, join(claude, 'gone'))).rejects.toThrow(
    'no such directory',
  );
  expect(filesBelow(claude)).toEqual([]);
});

test('a continued copy is a recorded fork, which withdrawals reach, also through a second copy', async () => {
  const archive = await ingested(writeSource([shop]));
  const carryOn = async (id, at, author) => {
    const restored = await restore(id, at, archive);
    const more = new Session(restored.id, { cwd: restored.into, start: '2026-04-01T09:00:00Z' });
    Object.assign(more, { id: restored.id, leaf: restored.records.at(-1).uuid });
    more.turn(`${author} goes on.`, 'Very well.');
    appendFileSync(restored.file, more.jsonl);
    await ingested(restored.file, archive.root, author);
    return restored.id;
  };
  const bens = await carryOn(shop.id, undefined, 'Ben');
  const cats = await carryOn(bens, undefined, 'Cat');
  const dans = await carryOn(shop.id, read, 'Dan');
  const { sessions } = await archiveOf(archive.run);
  const recorded = { kind: 'fork', evidence: 'recorded' };
  expect([bens, cats, dans].map((id) => sessions.get(id))).toMatchObject([
    {
      author: 'Ben',
      prompts: 1,
      usage: { output: 10 },
      descent: { parent: { ...recorded, id: shop.id, forkPoint: halved } },
    },
    {
      author: 'Cat',
      prompts: 1,
      usage: { output: 10 },
      descent: { parent: { ...recorded, id: bens } },
    },
    {
      author: 'Dan',
      prompts: 1,
      usage: { output: 10 },
      descent: { parent: { ...recorded, id: shop.id, forkPoint: ran } },
    },
  ]);

  const { stdout } = await stemma(['export', cats, '--no-tools', '--root', archive.root]);
  expect(stdout).toMatch(
    /## Ana .*\s+> Price the plums[^]*## Ben .*\s+> Ben goes on[^]*## Cat .*\s+> Cat goes/,
  );

  const words = /Price the plums|3 a kilo|round it up/;
  expect(archive.stored()[`${cats}/main.jsonl`]).toMatch(/Price the plums.*3 a kilo.*round it up/s);
  for (const uuid of [asked, read, derivedUuid(`enqueue/${queuedAt}/1`)])
    await withdrawTarget(archive.run, `${shop.id}#${uuid}`, false);
  expect(JSON.stringify(archive.stored())).not.toMatch(words);
  const again = await restore(cats, undefined, archive);
  expect(again.text).not.toMatch(words);
  expect(again.told.slice(0, 2)).toEqual([
    'user: [A message was withdrawn here.]',
    'assistant: Reading both.',
  ]);
  expect(again.authors).toEqual(['Cat', 'Ben', 'Ana']);

  await withdrawTarget(archive.run, dans, false);
  await expect(restore(dans, undefined, archive)).rejects.toThrow('was withdrawn');
  await withdrawTarget(archive.run, bens, false);
  expect((await restore(cats, undefined, archive)).authors).toEqual(['Cat', 'Ana']);
});

test('in a clone of the same repository, a file keeps its place', () => {
  const remote = '[remote "origin"]\nurl = https://git.example/farm/shop.git';
  const clone = writeFiles({ '.git/HEAD': 'ref: refs/heads/main', '.git/config': remote });
  const launchedBelow = (name) => ({
    directory: '~/shop/web',
    checkout: { root: '~/shop', remote: name },
  });
  const move = mover([launchedBelow('git.example/farm/shop')], clone);
  expect(['~/shop/web/a.ts', '~/shop/b.ts', '~/shopping/c.ts'].map(move)).toEqual([
    join(clone, 'web/a.ts'),
    join(clone, 'b.ts'),
    undefined,
  ]);
  expect(mover([launchedBelow('git.example/farm/barn')], clone)('~/shop/web/a.ts')).toBe(
    join(clone, 'a.ts'),
  );
});

test('a project folder is named as Claude Code names it', () => {
  const nameOf = (directory) => basename(dirname(sessionFile('id', directory)));
  expect(nameOf('/srv/my_app.v2/😀 日本')).toBe('-srv-my-app-v2------');
  expect(nameOf(`/tmp/${'orchard'.repeat(30)}/é😀`)).toBe(
    `-tmp-${'orchard'.repeat(30).slice(0, 195)}-7gilrw`,
  );
  vi.stubEnv('CLAUDE_CODE_PROJECT_DIR_NAME', 'work');
  expect(nameOf('/srv/shop')).toBe('work');
});

test('the command adds one private file, says what it holds, and prints a line for the shell', async () => {
  const folder = writeFiles({ "ben's $(shop)/README": '' });
  const real = join(folder, "ben's $(shop)");
  symlinkSync(real, join(folder, 'link'));
  const { stdout, stderr } = await succeed(
    [
      'restore',
      `${shop.id.slice(0, 8)}#${priced}`,
      '--into',
      'link',
      '--json',
      '--root',
      stored.root,
    ],
    { cwd: folder, env: { HOME: claude, CLAUDE_CONFIG_DIR: '' } },
  );
  const { id, file, command, ...others } = JSON.parse(stdout);
  expect(others).toEqual({});
  expect(filesBelow(claude)).toEqual([
    `.claude/projects/${real.replace(/[^a-z\d]/gi, '-')}/${id}.jsonl`,
  ]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).not.toContain('Halve it');
  expect(stderr).toMatch(/Redacted values: 1 \(email 1\).*work of Ana.*tool results included/s);

  const run = (line) =>
    execFileSync('sh', ['-c', `claude() { pwd -P; echo "$@"; }; ${line}`], {
      cwd: folder,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  expect(run(command)).toBe(`${real}\n--resume ${id}\n`);
  const { resume } = (await archiveOf(stored.run)).sessions.get(shop.id).commands;
  expect(run(resume), 'the page’s command, once its directory is gone').toBe(
    `${folder}\n--resume ${shop.id}\n`,
  );
});

import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { beforeAll, expect, test } from 'vitest';
import { contextOf } from '../../src/archive/context.ts';
import { openSession } from '../../src/archive/open.ts';
import { briefMarkdown } from '../../src/emit/brief.ts';
import { exportSession } from '../../src/pipeline/export/session.ts';
import { exportSqlite } from '../../src/pipeline/export/sqlite.ts';
import { exportVault } from '../../src/pipeline/export/vault.ts';
import { writeFile } from '../../src/util/files.ts';
import { downloadName } from '../../src/emit/download-name.ts';
import { write } from '../support/artefacts.ts';
import { kilnFamily } from '../support/family.ts';
import { archiveOf, openRoot } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { checkout, readTree, scratch, stemma, succeed } from '../support/stemma.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const PULL_REQUEST = 'https://git.example.org/ana/shop/pull/7';

const root = scratch();
const run = (...args) => stemma(['export', ...args, '--root', root]);
const family = kilnFamily();
family.lateSdk.note({ type: 'tag', tag: 'thin' });

const busy = new Session('busy');
busy.user([
  { type: 'text', text: 'Copy this teapot.' },
  { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } },
]);
busy.tool('ExitPlanMode', { plan: '# Old plan' }, 'User has approved your plan.');
for (let at = 0; at < 30; at += 1) busy.turn(`Step ${at}: ${'急須 *_* '.repeat(40)}`, 'Done.');
busy.tool(
  'ExitPlanMode',
  { plan: `# Spout first\n\n\`\`\`\n${'pull\n'.repeat(900)}\`\`\`` },
  'User has approved your plan.',
);
const todos = [
  { content: 'Throw the body', status: 'completed' },
  { content: 'Fit the lid', status: 'in_progress' },
];
busy.tool('TodoWrite', { todos }, 'Todos have been modified successfully.');
busy.tool('TaskCreate', { subject: 'Buy clay' }, 'Task #1 created successfully: Buy clay');
busy.tool('TaskCreate', { subject: 'Sign it' }, 'Task #2 created successfully: Sign it');
busy.tool('TaskUpdate', { taskId: '1', status: 'completed' }, 'Updated task #1 status');
busy.tool('Bash', { command: 'git commit -m "Add a spout"' }, '[main 1a2b3c4d] Add a spout');
busy.tool('Bash', { command: 'gh pr create --title "A teapot"' }, PULL_REQUEST);
write(busy, '/home/ana/shop/teapot.md', 'round\n');
busy.assistant('The lid is next.');

const delegating = new Session('delegating');
const report = 'Nine jugs are cracked.';
delegating.user('Have the jugs checked.');
delegating.tool('Agent', { description: 'Check jugs', prompt: 'Check them.' }, report, {
  structured: { status: 'completed', agentId: 'a1' },
});
const checker = new Session('checker', {
  isSidechain: true,
  agentId: 'a1',
  sessionId: delegating.id,
});
checker.user('Check them.');
checker.tool('SubagentHandback', { message: report }, 'Delivered.');
checker.assistant(report);

let opened, archive;
const open = ({ id }) => openSession(opened.store, contextOf(archive, archive.sessions.get(id)));
beforeAll(async () => {
  const source = writeSource([...Object.values(family), busy, delegating]);
  writeFile(join(source, delegating.id, 'subagents/agent-a1.jsonl'), checker.jsonl);
  await succeed(['ingest', '--root', root, '--source', source, '--author', 'Ana']);
  opened = await openRoot(root);
  archive = await archiveOf(opened.run);
});

test.concurrent.for([
  [[], "give a session's id"],
  [['--all'], '--all needs --out'],
  [['abc', '--sqlite', 'a.db'], '--sqlite takes no id'],
  [['--brief', '--all'], "cannot be used with option '--all'"],
  [['--sqlite', 'a.db', '--no-tools'], "cannot be used with option '--no-tools'"],
  [['abc', '--tag', 'x'], '--tag goes only with --all'],
  [['abc', '--agent', 'x'], '--agent or --source goes only with --all'],
  [['abc', '--max-size', '4k'], '--max-size goes only with --brief'],
])('%j is wrong usage', async ([args, message]) => {
  expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('an export to a file says where it went', async () => {
  const out = join(scratch(), 'one.md');
  expect((await run(busy.id, '--out', out)).stdout).toBe(`Exported ${busy.id} to ${out}.\n`);
});

test('a hand-off says where things stand, and links to what it leaves out', async () => {
  const { stdout } = await run(busy.id.slice(0, 8), '--brief', '--max-size', '4k');
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(4000);
  expect(stdout).toMatch(/Copy this teapot[^]*\d+ prompts left out \(`\/sessions\/[^]*Step 29/);
  expect(stdout).toMatch(/## Latest plan \(approved\)[^]*Spout first[^]*```\n\nThe rest \(`/);
  expect(stdout).toContain('- [ ] Fit the lid (in progress)\n- [ ] Sign it\n');
  expect(stdout).toMatch(/`teapot\.md`[^]*The lid is next\./);
  expect(stdout).not.toMatch(/Old plan|Throw the body|Buy clay/);
});

test('a hand-off names pull requests and commits, however little room it has', () => {
  for (const size of [1000, 4000]) {
    expect(briefMarkdown(open(busy), size, (route) => route)).toContain(
      `## Pull requests\n\n- [#7](${PULL_REQUEST}) A teapot\n\n## Commits\n\n- \`1a2b3c4d\` Add a spout\n`,
    );
  }
});

test('an export links only to what is beside it, or on a site whose address is known', async () => {
  const targets = async (session, config, out) => {
    const { workspace } = opened.run;
    const configured = { ...workspace, config: { ...workspace.config, ...config } };
    const markdown = await exportSession(configured, archive, session.id, {
      tools: true,
      thinking: true,
      out,
    });
    return [...markdown.matchAll(/(!?)\[[^\]]+\]\((.+?)\)/g)].map(([, mark, url]) => mark + url);
  };
  const site = 'https://example.org/team/';
  const out = join(scratch(), 'teapot.md');
  const [image] = await targets(busy, { site }, out);
  expect(existsSync(join(dirname(out), image.slice(1)))).toBe(true);
  expect(await targets(busy, { site })).toEqual([`!${site}sessions/${image.slice(1)}`]);
  expect(await targets(busy, { site, lock: true })).toEqual([`${site}sessions/${image.slice(1)}`]);
  expect(await targets(family.late, { site }, out)).toContain(`${site}sessions/${family.root.id}/`);
  expect([...(await targets(busy, {})), ...(await targets(family.late, {}, out))]).toEqual([]);
});

test("a subagent's report is given once", async () => {
  const markdown = await exportSession(opened.run.workspace, archive, delegating.id, {
    tools: true,
  });
  expect(markdown.match(/Nine jugs are cracked/g)).toHaveLength(1);
  expect(markdown).toMatch(/Nine jugs[^]*# Subagent[^]*Hand back[^]*given above/);
});

test.for([
  ['Fix: "a/b" <c>?*\\|. ', '2026-03-01-fix-a-b-c'],
  ['Ana’s cafe\u0301\u202e 急須', '2026-03-01-anas-café-急須'],
  ['../..', '2026-03-01-0123abcd'],
  ['glaze '.repeat(40), `2026-03-01${'-glaze'.repeat(8)}`],
])('a download of %j is named %s', ([title, name]) => {
  expect(downloadName({ id: '0123abcd-4567', title, startedAt: '2026-03-01T09:00:00Z' })).toBe(
    name,
  );
});

test('a hand-off fits every size, and is whole when there is room', () => {
  const brief = (session, size, site = '') =>
    briefMarkdown(open(session), size, (route) => site + route);
  for (const size of [1000, 1500, 2345, 9000]) {
    for (const site of ['', `https://example.org/${'a'.repeat(900)}`])
      expect(Buffer.byteLength(brief(busy, size, site))).toBeLessThanOrEqual(size);
  }
  expect(brief(busy, 100_000)).not.toMatch(/The rest|left out/);
  expect(brief(family.late, 4000)).toMatch(/Forked from[^]*Plan the firing[^]*So far[^]*plan\.md/);
});

test('the database has the documented schema, answers the documented queries, and counts history once', async () => {
  const folder = scratch();
  const path = join(folder, 'archive.db');
  exportSqlite(opened.run, archive, path);
  expect((await run('--sqlite', path)).code).toBe(0);
  expect(readdirSync(folder)).toEqual(['archive.db']);
  const database = new sqlite.Database(path, { readOnly: true });
  const docs = readFileSync(join(checkout, 'docs/export.md'), 'utf8');
  const tables = [...docs.matchAll(/^\| `(\w+)` +\| A [^|]+\|(.*)\|$/gm)];
  expect(tables).toHaveLength(6);
  for (const [, table, columns] of tables)
    expect(database.all(`PRAGMA table_info(${table})`).map(({ name }) => name)).toEqual(
      columns.match(/\w+/g),
    );

  const [said, files, fertile] = [...docs.matchAll(/```sql\n([^`]+)```/g)].map(([, sql]) =>
    database.all(sql),
  );
  expect(said).toMatchObject([{ speaker: 'Ana', excerpt: 'Pick a [glaze].' }]);
  expect(files[0]).toEqual({ path: '~/shop/gas.md', sessions: 1, added: 2, removed: 0 });
  expect(fertile[0]).toMatchObject({ id: family.root.id, descendants: 6 });
  const repeated =
    "SELECT text FROM messages WHERE text != 'Done.' GROUP BY kind, text HAVING count(*) > 1";
  expect(database.all(repeated)).toEqual([]);
  expect(database.all('PRAGMA foreign_key_check')).toEqual([]);
  database.close();
});

test("someone else's database is not replaced", () => {
  const path = join(scratch(), 'theirs.db');
  const database = new sqlite.Database(path);
  database.exec('CREATE TABLE sessions (id)');
  database.close();
  const before = readFileSync(path);
  expect(() => exportSqlite(opened.run, archive, path)).toThrow('not a database that Stemma wrote');
  expect(readFileSync(path)).toEqual(before);
});

/** The files that a folder's Markdown links to. */
function targetsIn(folder) {
  return Object.entries(readTree(folder)).flatMap(([file, text]) =>
    [...text.matchAll(/\]\(([\w./-]+)\)/g)].map(([, target]) =>
      join(folder, dirname(file), target),
    ),
  );
}

test('a fork links to its parent in a vault that leaves the parent out', async () => {
  const out = scratch();
  expect((await run('--all', '--out', out, '--tag', 'thin')).stdout).toContain('1 session ');
  expect(targetsIn(out)).toContain(join(out, `sessions/${family.root.id}.md`));
  expect(targetsIn(out).filter((path) => !existsSync(path))).toEqual([]);
  expect(JSON.stringify(readTree(out))).not.toContain('Order celadon');
});

test('a vault gives each message a block id, and lists its sessions by title', () => {
  const out = scratch();
  exportVault(opened.run, archive, out, { tools: true, thinking: true });
  const tree = readTree(out);
  const [asked, wrote] = family.root.records.flatMap(({ uuid }) => uuid ?? []);
  const note = tree[`sessions/${family.root.id}.md`];
  expect(note).toContain(`> Plan the firing.\n\n^${asked}\n\n`);
  expect(note).toMatch(new RegExp(String.raw`plan\.md.* \^${wrote}\n`));
  const titles = tree['titles.md'].match(/(?<=^- \[)\w+/gm);
  expect(titles.join(' ')).toBe('Add Add Copy Have Kiln Kiln Kiln Thin Try');
});

test("exporting again drops what was withdrawn, and spares people's files", async () => {
  const out = scratch();
  writeFile(join(out, 'sessions/mine.md'), 'Mine.');
  exportVault(opened.run, archive, out, { tools: true, thinking: true });
  expect(targetsIn(out).filter((path) => path.endsWith('.png'))).toHaveLength(1);
  expect(targetsIn(out).filter((path) => !existsSync(path))).toEqual([]);

  const edited = `sessions/${family.wood.id}.md`;
  appendFileSync(join(out, edited), 'My remark.');
  writeFileSync(join(out, 'index.md'), 'My index.');
  await succeed(['remove', busy.id, '--root', root]);
  const again = await run('--all', '--out', out);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining(edited) });
  const tree = readTree(out);
  expect(JSON.stringify(tree)).not.toMatch(/teapot|\.png/);
  expect(existsSync(join(out, 'sessions', busy.id))).toBe(false);
  expect(tree).toMatchObject({ 'sessions/mine.md': 'Mine.', 'index.md': 'My index.' });
  expect(tree[edited]).toMatch(/My remark\.$/);
});

test('no export takes the place of a file in the store', async () => {
  const before = opened.stored();
  const main = join(opened.store, busy.id, 'main.jsonl');
  expect(await run(busy.id, '--out', main)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is in the store'),
  });
  expect(() => exportSqlite(opened.run, archive, `${main}.db`)).toThrow('is in the store');
  expect(opened.stored()).toEqual(before);
});

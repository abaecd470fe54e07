import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { homeOutput } from '../../src/emit/pages/home.ts';
import { rowOf } from '../../src/emit/pages/lists.ts';
import { weekOutputs, weeksOf } from '../../src/emit/pages/weeks.ts';
import { writeFile } from '../../src/util/files.ts';
import { shortPath } from '../../src/util/paths.ts';
import { archiveOf, ingested } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { succeed } from '../support/stemma.ts';

const commit = (session, hash, subject) =>
  session.tool('Bash', { command: `git commit -m "${subject}"` }, `[main ${hash}] ${subject}`);
const fail = (session, text) => session.tool('Bash', { command: 'make' }, text, { isError: true });
const CANCELLED = '<tool_use_error>Sibling tool call errored</tool_use_error>';

// Sunday night, and then Tuesday.
const till = new Session('till', { start: '2026-02-15T23:30:00Z' });
till.user('Add tax to the till');
const taxed = commit(till, '1a2b3c4', 'Add tax');
till.assistant('Tax is in.');
till.time = Date.parse('2026-02-17T09:00:00Z');
const asked = till.user('Now round <b>[the](sums)</b>');
till.tool('AskUserQuestion', { questions: [{ question: 'Which way?' }] }, '', {
  structured: { answers: { 'Which way?': 'Half up' } },
});
till.tool('Write', { file_path: '/home/ana/shop/sums.md', content: '# Rounding\n' }, 'Created');
till.tool('TodoWrite', {
  todos: [
    { content: 'Round', status: 'completed' },
    { content: 'Mend receipts', status: 'pending' },
  ],
});
fail(till, 'Exit code 2\nbuilding it all now\nError: port 3000 is in use');
fail(till, CANCELLED);
const rounded = till.assistant('Sums are rounded.');

const fork = till.fork('fork');
fork.user('Try rounding down instead');
commit(fork, '5d6e7f8', 'Round down');
fork.assistant('Rounded down.');

const depot = new Session('depot', { cwd: '/srv/depot', start: '2026-02-18T09:00:00Z' });
depot.user('Ship the crates');
depot.tool('Bash', { command: 'gh pr create --title "Ship"' }, 'https://github.com/a/b/pull/7');
fail(depot, CANCELLED);
const refused = fail(depot, 'Exit code 1\nError: port 8080 is in use');

const slight = new Session('slight', { start: '2026-02-19T09:00:00Z' });
slight.turn('What day is it?', 'Thursday.');

let root, run, archive;
const digest = async (...args) => (await succeed(['digest', '--root', root, ...args])).stdout;
const withoutLinks = (markdown) => markdown.replace(/\]\(\/[^)]*\)/g, ']');
const link = (session, uuid) => `/sessions/${session.id}/#m-${uuid}`;

beforeAll(async () => {
  ({ root } = await ingested(writeSource([till, fork, slight])));
  ({ run } = await ingested(writeSource([depot]), root, 'Ben'));
  archive = await archiveOf(run);
});

test('the digest tells the latest week, with inherited work once and typed text as text', async () => {
  const markdown = await digest();
  expect(withoutLinks(markdown)).toMatchInlineSnapshot(`
    "# 16 – 22 Feb 2026

    2 authors · 4 sessions · 1 commit · 1 pull request · 1 document · 1 broke off

    ## \\~/shop

    ### Ana

    - **[Try rounding down instead]** (17 Feb 2026, 1 file changed)
      - Ended: [Rounded down.]
      - Committed: [5d6e7f8 Round down]
      - Wrote: [Rounding]
      - Answered: [Which way? → Half up]
      - Left open: [Mend receipts]
      - Family: [Add tax to the till → Sums are rounded.]

    ## /srv/depot

    ### Ben

    - **[Ship the crates]** (18 Feb 2026)
      - Broke off: [A failure: the last Bash call failed, and no reply followed.]
      - Pull requests: [\\#7 Ship]

    ## Errors that recur

    - Error: port 3000 is in use (2 sessions)
      - [Add tax to the till]
      - [Ship the crates]

    ## 1 slight session

    [What day is it?]
    "
  `);
  expect(markdown).toContain(`](${link(depot, refused)})`);
});

test('a session shows in each week only what happened then', () => {
  const [, earlier] = weeksOf(archive);
  expect(earlier).toMatchObject({ name: '2026-W07', totals: ['Ana', '1 session', '1 commit'] });
  expect(earlier.sections[0].entries).toMatchObject([
    {
      story: [{ label: 'Last said', text: 'Tax is in.' }],
      groups: [{ lines: [{ text: '1a2b3c4 Add tax', href: link(till, taxed) }] }],
    },
  ]);
});

test('dates choose what happened, and not whole sessions', async () => {
  const markdown = await digest('--since', '2026-02-17', '--until', '2026-02-17T09:01Z');
  expect(markdown).toContain('# 17 Feb 2026\n\nAna · 1 session · 1 document\n');
  expect(markdown).toContain(`Asked: [Now round \\<b>\\[the\\](sums)\\</b>](${link(till, asked)})`);
  expect(markdown).toContain(`Ended: [Sums are rounded.](${link(till, rounded)})`);
});

test('a slight session is shown when there is nothing else', async () => {
  expect(withoutLinks(await digest('--since', '2026-02-19'))).toContain('Ended: [Thursday.]');
});

test('a busy week goes on over pages, and loses no entry', () => {
  const [week] = weeksOf(archive);
  const [section] = week.sections;
  const entries = Array(400).fill(section.entries[0]);
  const pages = weekOutputs([{ ...week, sections: [{ ...section, entries }] }])
    .flatMap((output) => output.pages)
    .filter(({ kind }) => kind === 'week');
  expect(pages[1].route).toBe('/weeks/2026-W08/~2/');
  expect(pages.flatMap(({ sections }) => sections[0].entries)).toHaveLength(400);
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(160_000);
});

test('a row has its outcome ahead of its tokens', () => {
  expect(rowOf(archive.sessions.get(till.id))).toMatchObject({
    ending: 'Sums are rounded.',
    facts: [
      '15 Feb 2026',
      'Ana',
      '1 file changed',
      '1 commit',
      '2 prompts',
      '904 tokens',
      '~/shop',
    ],
  });
});

test('the home page has one row for a family, the people and the latest week', () => {
  const [home] = homeOutput(archive, [], [], weeksOf(archive)[0]).pages;
  expect(
    home.recent.map(({ title, links, isSlight }) => [title, links?.[0].text, isSlight]),
  ).toEqual([
    ['What day is it?', undefined, true],
    ['Ship the crates', undefined, undefined],
    ['Try rounding down instead', 'Family of 2 sessions', undefined],
  ]);
  expect(home.people.map(({ name, sessions }) => `${name} ${sessions}`)).toEqual([
    'Ana 3',
    'Ben 1',
  ]);
  expect(home.week.href).toBe('/weeks/2026-W08/');
});

test.for([
  ['~/work/shop', '~/work/shop'],
  [
    '/var/folders/zz/a1b2c3d4e5f6g7h8i9j0k1l2m3/T/shop/web',
    '…/a1b2c3d4e5f6g7h8i9j0k1l2m3/T/shop/web',
  ],
  [`/srv/${'x'.repeat(50)}`, `…/${'x'.repeat(50)}`],
])('%s is shown as %s', ([path, shown]) => {
  expect(shortPath(path)).toBe(shown);
});

test('weeks follow the time zone, and withdrawn text is in none', async () => {
  await succeed(['remove', `${till.id}#${asked}`, '--root', root]);
  writeFile(join(root, 'stemma.config.json'), '{ "timeZone": "Asia/Kathmandu" }');
  const markdown = await digest('2026-w08');
  expect(markdown).toContain('1a2b3c4 Add tax');
  expect(markdown).not.toContain('Now round');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readCuration } from '../../src/config/curation.ts';
import { directoryRoute, fileHistory } from '../../src/model/path-routes.ts';
import { distinctWords, filterRows, findPath } from '../../src/search/rows.ts';
import { filesBelow, writeFile } from '../../src/util/files.ts';
import { elementsOf, parseHtml, textOf, withClass, withTag } from '../support/html.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, scratch, succeed } from '../support/stemma.ts';

function launched(cwd, start = '2026-03-01T09:00:00Z') {
  const session = new Session(cwd, { cwd, start });
  session.turn(`Launched in ${Buffer.from(cwd).toString('hex')}`, 'Yes.');
  return session;
}

const LOOKALIKES = ['/a/b-c', '/a/b/c', '/a/b_c', '/a/B/c', '/a/日本', '/a/中国'];
const lookalikes = LOOKALIKES.map((path) => launched(path));
const shop = ['/Users/ana/work/shop', '/home/ben/work/shop', 'C:\\Users\\cy\\work\\shop'].map(
  (path) => launched(path),
);
const windows = [
  launched('D:\\Data\\Tides'),
  launched('d:\\data\\tides\\', '2026-03-02T09:00:00Z'),
];
const aliased = ['/srv/till', '/opt/till/web'].map((path) => launched(path));
const outside = launched('/tmp/hotfix');
outside.note({ type: 'worktree-state', worktreeSession: { originalCwd: '/home/ben/work/shop' } });

const worker = launched('/home/ana/work/shop/.claude/worktrees/tax');
worker.envelope.gitBranch = 'tax/&vat';
worker.records.forEach((record) => (record.gitBranch = 'tax/&vat'));
const written = worker.tool(
  'Write',
  { file_path: '/home/ana/work/shop/.claude/worktrees/tax/src/tax.ts', content: 'a\nb\n' },
  'File created',
);
const committed = worker.tool(
  'Bash',
  { command: 'git commit -m "Add tax"' },
  '[tax 1a2b3c4] Add tax\n 1 file changed',
);
worker.tool('Bash', { command: 'false' }, 'Exit code 1', { isError: true });
worker.assistant('Big', {
  message: { model: 'claude-large-2', usage: { input_tokens: 2_000_000, output_tokens: 100_000 } },
});
const read = shop[0].tool('Read', { file_path: '/Users/ana/work/shop/src/tax.ts' }, '1→a');

aliased[0].time += 3 * 24 * 3600 * 1000;
aliased[0].tool('Write', { file_path: '/srv/till/web/x/../app.ts', content: 'a' }, 'File created');
aliased[1].tool('Write', { file_path: '/opt/till/web/app.ts', content: 'b' }, 'File created');
const quiet = aliased[0].tool(
  'Bash',
  { command: 'git commit -qm "Hush now" && git log --oneline -2' },
  'abcdef1 Hush now\n0123456 Hush',
);

const strayed = new Session('strayed', { cwd: '/srv/spare' });
strayed.envelope.isSidechain = true;
strayed.turn('Count the crates', 'Nine.');

const CONFIG = {
  site: 'https://archive.example.org/team/',
  directories: { Till: ['/srv/till', '/opt/till/'] },
  prices: { 'claude-large': { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 } },
  budgets: { tokens: 1_000_000, toolCalls: 2 },
  links: [{ label: 'Trace', url: 'https://traces.example.org/s/{id}?on={branch}' }],
  redact: { words: ['Bluebird'] },
};
const CURATION = `\ufeff${worker.id.slice(0, 9)}:
  title: Fix issue #42
  summary: Why & how
  tags: money
  featured: yes
${worker.id}:
  title: Tax <b> for Bluebird
  tags: 2026, money
12e45678:
  title: Lost
`.replaceAll('\n', '\r\n');

let site;
const page = (route) => parseHtml(site.read(route));
const idsOn = (route) =>
  withClass(page(route), 'title')
    .map(({ properties }) => properties.href.split('/').at(-2))
    .sort();
const idsOf = (sessions) => sessions.map(({ id }) => id).sort();
const hrefs = (node) => withTag(node, 'a').map(({ properties }) => properties.href);
const rowsOf = (route) => JSON.parse(site.read(`${route}~rows.json`));

beforeAll(async () => {
  const root = scratch();
  writeFile(join(root, 'stemma.config.json'), JSON.stringify(CONFIG));
  writeFile(join(root, 'content/curation.yaml'), CURATION);
  const source = scratch();
  writeFile(join(source, strayed.id, 'subagents/agent-a1.jsonl'), strayed.jsonl);
  site = await build(
    [
      '--source',
      writeSource([...lookalikes, ...shop, ...windows, ...aliased, outside, worker], source),
    ],
    root,
  );
});

describe('directories', () => {
  test('paths that look alike have separate pages, also on a case-blind disk', () => {
    LOOKALIKES.forEach((path, index) =>
      expect(idsOn(directoryRoute(path))).toEqual([lookalikes[index].id]),
    );
    const files = filesBelow(site.root).filter((file) => file.includes('directories/'));
    expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(files.length);
    expect(idsOn(directoryRoute('/a'))).toEqual(idsOf(lookalikes));
  });

  test("teammates' checkouts are one directory, and worktrees sit with it", () => {
    expect(idsOn(directoryRoute('~/work/shop'))).toEqual(idsOf([...shop, outside, worker]));
    expect(textOf(withClass(page(directoryRoute('~/work/shop')), 'beside')[0])).toContain(
      'src/tax.ts1 session+2 −0',
    );
  });

  test('the index starts with the busiest tree, and orders what is in one whatever its case', () => {
    const names = withTag(withClass(page('/directories/'), 'entries')[0], 'a').map(textOf);
    expect(names.slice(0, 5)).toEqual(['/a', 'b-c', 'B/c', 'b/c', 'b_c']);
    expect(names[7]).toBe('~/work/shop');
  });

  test('Windows ignores case', () => {
    expect(idsOn(directoryRoute('D:/Data/Tides'))).toEqual(idsOf(windows));
  });

  test('the config gives several paths one name', async () => {
    expect(idsOn(directoryRoute('Till'))).toEqual(idsOf(aliased));
    expect(textOf(page(directoryRoute('Till')))).toContain('web/app.ts2 sessions');
    expect(site.catalogue.sessions.find(({ id }) => id === aliased[0].id).directory).toBe(
      '/srv/till',
    );
    const { stdout } = await succeed(['list', '--root', site.root, '--directory', 'Till']);
    expect(aliased.map(({ id }) => stdout.includes(id.slice(0, 8)))).toEqual([true, true]);
  });
});

describe('the list of sessions', () => {
  const chosen = (filters) =>
    filterRows(rowsOf('/sessions/'), Object.entries(filters))
      .map(({ href }) => href.split('/').at(-2))
      .sort();

  test.for([
    [{ since: '2026-03-03', until: '2026-03-04' }, [aliased[0]]],
    [{ directory: '/Users/cy/work/shop/' }, [...shop, outside, worker]],
  ])('agrees with `list` on %j', async ([filters, sessions]) => {
    const flags = Object.entries(filters).flatMap(([name, value]) => [`--${name}`, value]);
    const { stdout } = await succeed(['list', '--json', '--root', site.root, ...flags]);
    expect(chosen(filters)).toEqual(idsOf(sessions));
    expect(idsOf(JSON.parse(stdout).sessions)).toEqual(idsOf(sessions));
  });

  test('a session of several days shows them, and dates the wrong way round keep none', () => {
    const [row] = filterRows(rowsOf('/sessions/'), [['since', '2026-03-04']]);
    expect(row.facts[0]).toBe('1 – 4 Mar 2026');
    expect(chosen({ since: '2026-03-04', until: '2026-03-01' })).toEqual([]);
  });

  test('the calendar counts as the list does, on the days with work', () => {
    const links = withTag(withClass(page('/'), 'calendar')[0], 'a');
    expect(links.map(textOf).map((text) => text.trim())).toEqual([
      `1 Mar 2026: ${chosen({ until: '2026-03-01' }).length} sessions`,
      '2 Mar 2026: 2 sessions',
      '4 Mar 2026: 1 session',
    ]);
  });

  test('`list --json` says why it has fewer', async () => {
    const { stdout, stderr } = await succeed(['list', '--json', '--root', site.root]);
    const { length } = rowsOf('/sessions/');
    expect(JSON.parse(stdout).sessions).toHaveLength(length - 1);
    expect(stderr).toContain(`leaves out 1 of the ${length} sessions`);
  });

  test("a prompt's words are kept once each, within a bound", () => {
    const prompt = `Tides, "tide" (C++) - Café .env TIDES ${'Zm9v'.repeat(99)}`;
    expect(distinctWords(prompt)).toBe('.env c++ cafe tides');
    expect(distinctWords(`${'潮'.repeat(300)}汐`)).toContain('汐');
    const log = Array.from({ length: 50_000 }, (_, line) => `line${line}x`).join('\n');
    expect(distinctWords(log).length).toBeLessThanOrEqual(8000);
  });
});

describe('a pasted path', () => {
  const TAX = '~/shop/src/Tax.ts';
  const rows = [`${TAX}.bak`, TAX, '~/shop/lib/tax.ts', '~/My shop/a/b.ts'].map((title) => ({
    title,
  }));
  const found = (typed) => findPath(rows, typed).rows.map(({ title }) => title);

  test.for([
    TAX,
    '/home/ben/shop/src/tax.ts:42',
    'C:\\Users\\cy\\shop\\src\\tax.ts(42,7)',
    'file:///C:/Users/cy/shop/src/tax.ts',
    './src/tax.ts:42:7',
    '.\\src\\tax.ts',
    '../../src/tax.ts#L4-L9',
    'a/src/tax.ts',
    '+++ b/src/tax.ts',
    ' "src/tax.ts" ',
    'src/tax.ts:42:7: error: no such rate',
  ])('%s finds its file first', (typed) => {
    expect(found(typed)).toEqual([TAX, `${TAX}.bak`]);
  });

  test('may have a space, or a real folder named a', () => {
    for (const typed of ['/Users/ana/My shop/a/b.ts:1', 'a/b.ts'])
      expect(found(typed)).toEqual(['~/My shop/a/b.ts']);
  });

  test('from another checkout finds what ends most like it', () => {
    expect(findPath(rows, '/ci/build/src/tax.ts:3')).toEqual({
      rows: [{ title: TAX }],
      ending: 'src/Tax.ts',
    });
    expect(findPath(rows, '/ci/build/src/ax.ts')).toEqual({ rows: [] });
  });
});

test('a pasted path leads to the calls that touched it, in any worktree', () => {
  const [row, ...others] = findPath(
    rowsOf('/files/'),
    '/Users/ana/work/shop/.claude/worktrees/tax/src/tax.ts',
  ).rows;
  const history = fileHistory('~/work/shop/src/tax.ts');
  expect([row.href, others]).toEqual([history.route, []]);
  const section = elementsOf(page(history.page)).find(
    ({ properties }) => properties.id === history.anchor,
  );
  expect(
    hrefs(section)
      .filter((href) => href.includes('#'))
      .sort(),
  ).toEqual(
    [`/team/sessions/${worker.id}/#m-${written}`, `/team/sessions/${shop[0].id}/#m-${read}`].sort(),
  );
});

test.for(['1a2b', '1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d', 'add TAX'])(
  '%s leads to the call that made the commit',
  (typed) => {
    expect(filterRows(rowsOf('/commits/'), [['q', typed]]).map(({ href }) => href)).toEqual([
      `/sessions/${worker.id}/#m-${committed}`,
    ]);
    expect(filterRows(rowsOf('/commits/'), [['q', `9${typed}`]])).toEqual([]);
  },
);

test('a quiet commit is known by the log line that repeats its subject', () => {
  expect(filterRows(rowsOf('/commits/'), [['q', 'hush']])).toMatchObject([
    { title: 'abcdef1 Hush now', href: `/sessions/${aliased[0].id}/#m-${quiet}` },
  ]);
});

test("a commit and a change bear their own day, and not their session's first", () => {
  const [commit] = filterRows(rowsOf('/commits/'), [['q', 'hush']]);
  const [file] = filterRows(rowsOf('/files/'), [['q', 'app.ts']]);
  expect([commit.facts[0], file.facts[0]]).toEqual(['4 Mar 2026', '4 Mar 2026']);
});

test('usage prices what it can, and flags a session over budget', () => {
  const rows = withTag(page('/usage/'), 'tr').map(({ children }) => children.map(textOf));
  expect(rows).toContainEqual(['claude-large-2', '2.1M', '2M', '100K', '0', '0', '$7.50']);
  expect(rows.find(([name]) => name === 'claude-test').at(-1)).toBe('No price');
  expect(rows).toContainEqual(['Bash', '3', '1']);
  expect(idsOn('/usage/')).toEqual([worker.id]);
  expect(withClass(page('/usage/'), 'tag').map(textOf)).toEqual([
    'Over budget: 2.1M tokens',
    'Over budget: 3 tool calls',
  ]);
});

describe('curation', () => {
  const TITLE = 'Tax <b> for [redacted:word]';

  test('gives a title, a summary, tags and a place on the home page, and is never rewritten', () => {
    expect(site.catalogue.sessions.find(({ id }) => id === worker.id)).toMatchObject({
      title: TITLE,
      tags: ['money', '2026'],
    });
    expect(withClass(page(`/sessions/${worker.id}/`), 'summary').map(textOf)).toEqual([
      'Why & how',
    ]);
    expect(textOf(withTag(page('/'), 'section')[0])).toContain(`Featured${TITLE}Why & how`);
    expect(site.stderr).toContain('curation.yaml: "12e45678" names no session');
    expect(readFileSync(join(site.root, 'content/curation.yaml'), 'utf8')).toBe(CURATION);
  });

  test('warns of a clash between two entries for one session, and of an unquoted #', () => {
    expect(site.stderr.match(/(?<=curation\.yaml).*(?:one session|comment).*/g)).toEqual([
      expect.stringMatching(/^:2: "#" starts a comment in YAML, but this one was kept/),
      `: "${worker.id.slice(0, 9)}" and "${worker.id}" name one session, and differ in "title". That of "${worker.id}" is used. Join the entries.`,
    ]);
  });

  test.for([
    ['abc:\n  titel: x', 'Did you mean "abc.title"?'],
    ['abc:\n  title: a: b', 'curation.yaml:2 is not valid YAML'],
    ['abc:\n  title: a\nabc:\n  title: b', 'curation.yaml:3 repeats a key'],
  ])('%j is refused', ([text, message]) => {
    const path = join(scratch(), 'curation.yaml');
    writeFile(path, text);
    expect(() => readCuration(path)).toThrow(message);
  });

  test('reaches the canonical address, the link preview, the feed, the sitemap and llms.txt', () => {
    const address = `https://archive.example.org/team/sessions/${worker.id}/`;
    const head = elementsOf(page(`/sessions/${worker.id}/`)).map(({ properties }) => properties);
    expect(head.find(({ rel }) => rel?.includes('canonical')).href).toBe(address);
    expect(head.find(({ property }) => property === 'og:title').content).toBe(TITLE);
    expect(site.read('/feed.xml')).toContain(
      `<title>Tax &#60;b&#62; for [redacted:word]</title><link href="${address}"/>`,
    );
    expect(site.read('/sitemap.xml')).toContain(`<loc>${address}</loc>`);
    expect(site.read('/llms.txt')).toContain('conversations with Claude.');
    expect(site.read('/llms.txt')).toContain(`(${address.slice(0, -1)}.md): Why`);
  });
});

test('a link template has its values encoded', () => {
  expect(hrefs(page(`/sessions/${worker.id}/`))).toContain(
    `https://traces.example.org/s/${worker.id}?on=tax%2F%26vat`,
  );
});

import { afterAll, beforeAll, expect, test } from 'vitest';
import { directoriesOf } from '../../src/archive/directories.ts';
import { Selection } from '../../src/archive/selection.ts';
import { directoriesOutputs } from '../../src/emit/pages/directories.ts';
import { fileOutputs } from '../../src/emit/pages/files.ts';
import { usageOutputs } from '../../src/emit/pages/usage.ts';
import { sessionFacets } from '../../src/emit/passages.ts';
import { directoryRoute } from '../../src/model/path-routes.ts';
import { totalTokens } from '../../src/model/usage.ts';
import { setTimeZone } from '../../src/util/days.ts';
import { archiveOf, ingested, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';

const SHOP = 'forge.example/acme/shop';
/** The tokens of one invented reply. */
const REPLY = 113;

function sessionIn(cwd, { root, push = 'git push', ...options } = {}) {
  const session = new Session(cwd, { cwd, ...options });
  session.turn('Count the stock', 'Done');
  if (!root) return session;
  session.tool('Read', { file_path: `${root}/src/till.ts` }, 'text');
  session.tool('Bash', { command: 'git diff' }, 'diff --git a/src/till.ts b/src/till.ts');
  session.tool('Bash', { command: push }, 'To forge.example:acme/shop.git\n   a..b  main -> main');
  return session;
}

const sessions = {
  ana: sessionIn('/home/ana/shop', { root: '/home/ana/shop' }),
  quiet: sessionIn('/home/ana/shop/docs'),
  ben: sessionIn('/home/ben/code/store/web', { root: '/home/ben/code/store' }),
  named: sessionIn('/srv/shop', { root: '/srv/shop' }),
  visitor: sessionIn('/opt/blog', { root: '/opt/blog', push: 'cd ../shop && git push' }),
  namesake: sessionIn('/opt/shop'),
  upper: sessionIn('/mnt/c/Users/Ava/Mill'),
  lower: sessionIn('/mnt/c/Users/Ava/mill', { start: '2026-03-02T09:00:00Z' }),
  linux: sessionIn('/home/ava/MILL'),
  home: sessionIn('/home/ana', { start: '2026-03-31T21:59:57Z' }),
};
// In Berlin, this reply falls in April and the one before it in March.
sessions.home.turn('And again', 'Done');

let archive, config;
const one = (name) => archive.sessions.get(sessions[name].id);
const pagesOf = (outputs) => outputs.flatMap(({ pages }) => pages);
const directoryPages = () =>
  pagesOf(directoriesOutputs(archive, directoriesOf([...archive.sessions.values()])));

beforeAll(async () => {
  const prices = { claude: { input: 0, output: 100_000, cacheRead: 0, cacheWrite: 0 } };
  const settings = { timeZone: 'Europe/Berlin', directories: { Staging: ['/srv/shop'] }, prices };
  const root = writeFiles({ 'stemma.config.json': JSON.stringify(settings) });
  const { run } = await ingested(writeSource(Object.values(sessions)), root);
  [archive, config] = [await archiveOf(run), run.workspace.config];
});
afterAll(() => setTimeZone('UTC'));

test('sessions are joined by what git printed, and by nothing less', () => {
  expect(Object.fromEntries(Object.keys(sessions).map((name) => [name, one(name).place]))).toEqual({
    ana: SHOP,
    quiet: `${SHOP}/docs`,
    ben: `${SHOP}/web`,
    named: 'Staging',
    visitor: '/opt/blog',
    namesake: '/opt/shop',
    upper: '~/Mill',
    lower: '~/Mill',
    linux: '~/MILL',
    home: '~',
  });
  expect(one('quiet').checkout).toEqual({ root: '~/shop', remote: SHOP });
});

test("a checkout's own path still works as an address and as a filter", () => {
  const targetOf = (path) =>
    directoryPages().find(({ route }) => route === directoryRoute(path)).target;
  expect(['~/shop', '~/code/store/web', '~/mill'].map(targetOf)).toEqual(
    [SHOP, `${SHOP}/web`, '~/Mill'].map((path) => directoryRoute(path)),
  );
  expect(sessionFacets(one('ben')).directory).toEqual(expect.arrayContaining([SHOP, '~/code']));
  const found = (directory) => new Selection({ directory }).sessionsOf(archive).length;
  expect([SHOP, '~/shop'].map(found)).toEqual([3, 2]);
});

test('a file has one history, which its other paths lead to', () => {
  const pages = pagesOf(fileOutputs(archive)).filter(({ kind }) => kind === 'file-histories');
  const filedAs = `${SHOP}/src/till.ts`;
  const history = pages.flatMap(({ files }) => files).find(({ path }) => path === filedAs);
  expect(history.visits).toHaveLength(2);
  expect(new Set(pages.flatMap(({ aliases }) => aliases))).toEqual(
    new Set(['~/shop/src/till.ts', '~/code/store/src/till.ts'].map((path) => ({ path, filedAs }))),
  );
});

test("usage agrees between months, projects and a directory's page", () => {
  const [whole, march, april] = pagesOf(usageOutputs(archive, config));
  const replies = (rows) => rows.map((row) => [row.name, totalTokens(row) / REPLY]);
  expect(replies(whole.projects)).toEqual([
    [SHOP, 9],
    ['/opt/blog', 4],
    ['Staging', 4],
    ['~ itself', 2],
    ['~/Mill', 2],
    ['/opt/shop', 1],
    ['~/MILL', 1],
  ]);
  expect(directoryPages().find(({ title }) => title === SHOP).tokens).toBe(9 * REPLY);
  expect(replies(whole.months)).toEqual([
    ['2026-04', 1],
    ['2026-03', 22],
  ]);
  expect([whole, march, april].map(({ route, total }) => [route, total.cost])).toEqual([
    ['/usage/', 23],
    ['/usage/2026-03/', 22],
    ['/usage/2026-04/', 1],
  ]);
  expect(april.authors[0].href).toBe('/sessions/?author=Ana&month=2026-04');
});

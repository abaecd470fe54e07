import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { sealedFile } from '../../src/model/lock.ts';
import { lockFrom, nameOf, unseal } from '../../src/pipeline/lock/seal.ts';
import { NOTICES } from '../../src/site/lock/pages.ts';
import { write } from '../support/artefacts.ts';
import {
  axeViolations,
  download,
  isFirefox,
  launchBrowser,
  PHONE,
  scrollsSideways,
} from '../support/browser.ts';
import { serveFiles } from '../support/hosts.ts';
import { writeFiles } from '../support/ingest.ts';
import { buildLocked, opened, PASSPHRASE, submit, unlock } from '../support/lock.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, scratch, succeed } from '../support/stemma.ts';

const SALT = '5a'.repeat(16);
const ANOTHER = 'nine plovers run along the tide';
const DRAFT = '# Glaze trials\n\nCeladon crazed, 今日.\n';
const FILLER = 'A paragraph that takes up some room.\n\n'.repeat(60);

const kiln = new Session('kiln');
kiln.turn('Plan the firing.', FILLER);
write(kiln, 'café (1).md', DRAFT);
kiln.assistant('Keep `</pre><b>&amp;` as it is.');
const deep = kiln.user('Is the zeppelin glaze ready?');
kiln.assistant(FILLER);
const regretted = new Session('regretted');
regretted.turn('Name the marmot.', 'Humphrey.');

const KILN = `sessions/${kiln.id}/`;
const REGRETTED = `sessions/${regretted.id}/`;

let browser, lock, sites;

async function rootOf(...sessions) {
  const root = writeFiles({ 'stemma.salt': SALT });
  await succeed(['ingest', '--root', root, '--source', writeSource(sessions)]);
  return root;
}

beforeAll(async () => {
  const [root, cold] = [await rootOf(kiln, regretted), await rootOf(kiln)];
  const plain = await build(['--no-ingest', '--base', '/team/'], root);
  const [first, later] = await Promise.all([root, cold].map((from) => buildLocked(from, '/team/')));
  const [changed, inner] = await Promise.all([
    buildLocked(root, '/team/', ANOTHER),
    buildLocked(cold, '/team/inner/', ANOTHER),
  ]);
  sites = { first, later, changed, inner, plain: plain.dist, cold };
  lock = lockFrom(PASSPHRASE, SALT);
  browser = await launchBrowser({ keepsPages: true, loopbackName: 'archive.test' });
});
afterAll(() => browser?.close());

/** A new host with the first site, and a reader who has never been there. */
async function visit(path, { quirks, ...options } = {}) {
  const host = await serveFiles({ '/team/': sites.first }, quirks);
  const address = `${host.origin}/team/`;
  const context = await browser.newContext({ baseURL: address, ...options });
  context.setDefaultTimeout(15_000);
  onTestFinished(async () => {
    await context.close();
    host.stop();
  });
  const tab = async (path) => {
    const page = await context.newPage();
    if (path !== undefined) await page.goto(path, { waitUntil: 'commit' });
    return page;
  };
  const deploy = (folder) => (host.folders['/team/'] = folder);
  return { host, address, context, tab, deploy, page: await tab(path) };
}

async function unlocked(path, { remember, ...options } = {}) {
  const reader = await visit(path, options);
  await unlock(reader.page, { remember });
  return reader;
}

function copyOf(...folders) {
  const copy = scratch();
  for (const folder of folders) cpSync(folder, copy, { recursive: true });
  return copy;
}

const sealedAt = (folder, path) => join(folder, sealedFile(nameOf(lock, path)));

function pathsLike(pattern) {
  const contents = readFileSync(sealedAt(sites.first, '.contents.json'));
  const paths = JSON.parse(unseal(lock, '.contents.json', contents));
  return paths.filter((path) => pattern.test(path));
}

/** Asks the page itself, since Playwright loses track of one that Back has kept. */
const shows = (page, text) =>
  expect.poll(() => page.evaluate(() => document.body.innerText)).toContain(text);
const showsForm = (page) => shows(page, 'This archive is locked');
const back = (page) => page.evaluate(() => history.back());

async function follow(page, name) {
  await page.getByRole('navigation', { name: 'Site' }).getByRole('link', { name }).click();
  await page.getByRole('heading', { level: 1, name }).waitFor();
  await page.waitForLoadState();
}

async function isAtDeepMessage(page) {
  await expect
    .poll(() => page.evaluate(() => document.querySelector(':target')?.getBoundingClientRect().top))
    .toSatisfy((top) => top > -1 && top < 120);
  expect(await page.evaluate(() => [location.hash, scrollY > 1000])).toEqual([`#m-${deep}`, true]);
}

/** As the browser does to a worker that has been idle for half a minute. Needs Chromium. */
async function stopWorker(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('ServiceWorker.enable');
  await devtools.send('ServiceWorker.stopAllWorkers');
  await devtools.detach();
}

async function hardReload(page) {
  await page.evaluate(() => (window.isOld = true));
  if (isFirefox) await page.evaluate(() => location.reload(true));
  else await (await page.context().newCDPSession(page)).send('Page.reload', { ignoreCache: true });
  await expect.poll(() => page.evaluate(() => window.isOld ?? false)).toBe(false);
}

describe('the form', () => {
  test('refuses a wrong passphrase, and then opens the very place that was asked for', async () => {
    const { page, address } = await visit('about:blank');
    await page.goto(`${KILN}?from=chat#m-${deep}`);
    const steps = await page.evaluate(() => history.length);
    await submit(page, ANOTHER);
    await shows(page, NOTICES.wrong);
    await unlock(page, { passphrase: ` ${PASSPHRASE.normalize('NFD')} ` });
    await isAtDeepMessage(page);
    expect(page.url()).toBe(`${address}${KILN}?from=chat#m-${deep}`);
    expect(await page.evaluate(() => history.length)).toBe(steps);
  });

  test.for(['light', 'dark'])('is accessible on a phone, in the %s', async (colorScheme) => {
    const { page } = await visit('', { colorScheme, viewport: PHONE });
    await submit(page, ANOTHER);
    await shows(page, NOTICES.wrong);
    expect(await axeViolations(page)).toEqual([]);
    expect(await scrollsSideways(page)).toBe(false);
  });

  test('asks for no passphrase over plain HTTP', async () => {
    const { page, address } = await visit();
    await page.goto(address.replace('127.0.0.1', 'archive.test') + KILN);
    await shows(page, NOTICES.insecure);
    expect(await page.getByLabel('Passphrase').isVisible()).toBe(false);
  });

  test('asks for none without service workers', async () => {
    const { page } = await visit();
    await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
    await page.goto(KILN);
    await shows(page, NOTICES.unsupported);
    expect(await page.getByLabel('Passphrase').isVisible()).toBe(false);
  });

  test.skipIf(isFirefox)('does not loop when the developer tools bypass the worker', async () => {
    const { page, context } = await visit(KILN);
    const devtools = await context.newCDPSession(page);
    await devtools.send('Network.enable');
    await devtools.send('Network.setBypassServiceWorker', { bypass: true });
    await submit(page, PASSPHRASE);
    await shows(page, NOTICES.bypassed);
  });
});

describe('reading', () => {
  test('a hard reload comes back to the same place, without asking', async () => {
    const { page } = await unlocked(`${KILN}#m-${deep}`);
    for (let times = 0; times < 2; times += 1) {
      await hardReload(page);
      await opened(page);
      await isAtDeepMessage(page);
    }
  });

  test('search and downloads work, and the host learns only the first address', async () => {
    const { page, host } = await unlocked('search/?q=zeppelin');
    await page.click('.hit');
    await page.waitForURL(`**/${KILN}?mark=zeppelin#m-${deep}`);
    await opened(page);
    await page.click('.downloads summary');
    expect(await download(page.getByRole('link', { name: 'Download everything' }))).toEqual([
      '2026-03-01-plan-the-firing.md',
      readFileSync(join(sites.plain, `sessions/${kiln.id}.md`), 'utf8'),
    ]);
    await follow(page, 'Artefacts');
    await page.getByRole('link', { name: 'Glaze trials' }).click();
    await page.getByRole('heading', { name: 'Glaze trials' }).first().waitFor();
    await opened(page);
    expect(await download(page.locator('a[download]').first())).toEqual(['café (1).md', DRAFT]);
    await page.goto(`sessions/${kiln.id}.md`);
    await shows(page, 'Plan the firing.');
    await page.waitForLoadState('networkidle');
    await page.goto('sessions/none/');
    await opened(page);

    const telling = host.requests
      .flatMap(({ url, referer }) => [url, referer?.replace(host.origin, '') ?? []].flat())
      .filter((url) => !/^\/team\/(?:sealed\/[\da-f]{32}\.bin|lock(?:\.json|-\w+\.js))$/.test(url))
      .filter((url) => !['/', '/favicon.ico'].includes(url));
    expect(telling).toEqual(['/team/search/?q=zeppelin']);
  });

  test('a text or a picture at its own address is shown as it is, and can be locked', async () => {
    const { page } = await unlocked(`sessions/${kiln.id}.md`);
    expect(await page.textContent('pre')).toBe(
      readFileSync(join(sites.plain, `sessions/${kiln.id}.md`), 'utf8'),
    );
    await page.goto('favicon.svg');
    await page.locator('img').evaluate((image) => image.decode());
    await page.getByRole('button', { name: 'Lock' }).click();
    await showsForm(page);
  });

  test.for(['light', 'dark'])(
    'a page, a file and a notice are accessible on a phone, in the %s',
    async (colorScheme) => {
      const { page, host } = await unlocked('', { colorScheme, viewport: PHONE });
      const check = async (path) => {
        await page.goto(path);
        expect(await axeViolations(page), path).toEqual([]);
        expect(await scrollsSideways(page), path).toBe(false);
      };
      for (const path of [REGRETTED, `sessions/${kiln.id}.md`, 'favicon.svg']) await check(path);
      host.first = (_, response) => response.writeHead(503).end();
      await check(KILN);
      await shows(page, NOTICES.unreachable);
    },
  );

  test.skipIf(isFirefox)('a page whose keys are gone says so', async () => {
    const { page } = await unlocked(KILN);
    // As a tab does that the browser has put to sleep.
    await page.evaluate(() => {
      const { onmessage } = navigator.serviceWorker;
      navigator.serviceWorker.onmessage = (event) => event.data.type === 'keys' || onmessage(event);
    });
    await stopWorker(page);
    await page.click('.downloads summary');
    await page.getByRole('link', { name: 'Download everything' }).click();
    await shows(page, NOTICES.locked);
  });

  test('a host that is down is named, and the reader stays in', async () => {
    const { page, host } = await unlocked('');
    host.first = (_, response) => response.writeHead(503).end();
    await page.goto(KILN);
    await shows(page, NOTICES.unreachable);
    host.first = undefined;
    await page.reload();
    await shows(page, 'Plan the firing.');
  });

  test("a host's own sign-in, on another origin, can still be reached", async () => {
    const { page, host } = await unlocked('');
    const other = await serveFiles({
      '/': writeFiles({ 'index.html': 'Sign in', '404.html': '' }),
    });
    onTestFinished(other.stop);
    host.first = (_, response) => response.writeHead(302, { location: other.origin }).end();
    await page.goto(KILN);
    await shows(page, 'Sign in');
  });
});

describe.for([
  ['only serves files', {}],
  [
    'redirects .html, and answers a missing file with 200',
    { redirectsHtml: true, missingStatus: 200 },
  ],
])('on a host that %s', ([, quirks]) => {
  test('an address may lack its last slash', async () => {
    const { page, address } = await unlocked('/team?from=chat#main', { quirks });
    expect(page.url()).toBe(`${address}?from=chat#main`);
    await page.goto(`${KILN.slice(0, -1)}?from=chat#m-${deep}`);
    await isAtDeepMessage(page);
    expect(page.url()).toBe(`${address}${KILN}?from=chat#m-${deep}`);
  });

  test("a missing page is the archive's own", async () => {
    const { page } = await unlocked('nowhere/at-all', { quirks });
    const title = await page.title();
    expect(title).toMatch(/not found/i);
    for (const path of ['sessions/none/', 'sessions/none.md', 'nowhere', '404.html']) {
      await page.goto('');
      await page.goto(path, { waitUntil: 'commit' });
      await expect.poll(() => page.title(), { message: path }).toBe(title);
      await opened(page);
    }
    await page.goto(`${KILN}index.html`);
    await shows(page, 'Plan the firing.');
  });
});

describe('a reader who is not remembered', () => {
  test('is in until the last tab closes', async () => {
    const { page, tab } = await unlocked(KILN);
    const second = await tab(REGRETTED);
    await opened(second);
    await page.close();
    await follow(second, 'Usage');
    await second.close();
    await showsForm(await tab(KILN));
  });

  test.skipIf(isFirefox)('stays in when the browser stops the worker', async () => {
    const { page, tab } = await unlocked(KILN);
    await follow(page, 'Search');
    await stopWorker(page);
    await page.fill('[name=q]', 'marmot');
    await shows(page, '1 match');
    await stopWorker(page);
    await follow(page, 'Usage');
    await stopWorker(page);
    await shows(await tab(REGRETTED), 'Humphrey');
  });
});

test('only a remembered reader is still in after the browser restarts', async () => {
  const [{ address: kept }, { address: forgotten }] = [await visit(), await visit()];
  const profile = scratch();
  const inBrowser = async (use) => {
    const context = await launchBrowser({ profile });
    await use(await context.newPage()).finally(() => context.close());
  };
  await inBrowser(async (page) => {
    for (const address of [kept, forgotten]) {
      await page.goto(address);
      await unlock(page, { remember: address === kept });
    }
  });
  await inBrowser(async (page) => {
    await page.goto(kept + REGRETTED);
    await shows(page, 'Humphrey');
    await page.goto(forgotten + REGRETTED, { waitUntil: 'networkidle' });
    await showsForm(page);
  });
});

describe('Lock', () => {
  test.for([true, false])('locks every tab, and Back; remembered: %s', async (remember) => {
    const { page, tab } = await unlocked(REGRETTED, { remember });
    const [second, text] = [await tab(KILN), await tab(`sessions/${kiln.id}.md`)];
    await opened(second);
    await shows(text, 'Plan the firing.');
    await page.bringToFront();
    await page.goto(`sessions/${regretted.id}.md`);
    await page.goto('usage/');
    await page.getByRole('button', { name: 'Lock' }).click();
    for (const each of [page, second, text]) await showsForm(each);
    for (const path of [`sessions/${regretted.id}.md`, REGRETTED]) {
      await back(page);
      await expect.poll(() => page.evaluate(() => location.pathname)).toBe(`/team/${path}`);
      await showsForm(page);
    }
    if (!isFirefox) await stopWorker(second);
    await showsForm(await tab(KILN));
    await unlock(second);
  });
});

describe('a deployment', () => {
  test('from a cold build keeps a remembered reader in', async () => {
    const { page, tab, deploy } = await unlocked('sessions/', { remember: true });
    await shows(page, '2 sessions');
    if (!isFirefox) await stopWorker(page);
    await page.close();
    deploy(sites.later);
    await shows(await tab('sessions/'), '1 session');
  });

  test('withdraws a page from Back and from its address, and Back keeps the others', async () => {
    const { page, deploy } = await unlocked(REGRETTED);
    await page.evaluate(() => (window.isKept = true));
    await follow(page, 'Usage');
    await back(page);
    await shows(page, 'Humphrey');
    expect(await page.evaluate(() => window.isKept)).toBe(true);
    await page.evaluate(() => history.forward());
    await expect.poll(() => page.evaluate(() => location.pathname)).toBe('/team/usage/');
    deploy(sites.later);
    await back(page);
    await expect.poll(() => page.evaluate(() => document.title)).toMatch(/not found/i);
    expect((await page.goto(`sessions/${regretted.id}.md`)).status()).toBe(404);
  });

  test('during reading is named, and a reload mends it', async () => {
    const { page, deploy } = await unlocked('search/?q=zeppelin');
    await shows(page, '1 match');
    deploy(sites.later);
    await page.fill('[name=q]', 'marmot');
    await shows(page, NOTICES.updated);
    await page.reload();
    await shows(page, 'Nothing found');
  });

  test('that is half done is named, and its gaps are not kept', async () => {
    const { page, deploy } = await visit(KILN);
    const half = deploy(copyOf(sites.first));
    for (const path of pathsLike(/\.css$/)) writeFileSync(sealedAt(half, path), '');
    for (const path of ['404.html', 'usage/index.html']) rmSync(sealedAt(half, path));
    await unlock(page);
    await shows(page, NOTICES.damaged);
    await page.goto('usage/');
    await shows(page, NOTICES.updated);
    deploy(sites.first);
    await page.goto(KILN);
    expect(await page.evaluate(() => getComputedStyle(document.body).margin)).toBe('0px');
  });

  test.for([false, true])('with a new passphrase says so; old files stay: %s', async (stay) => {
    const { page, deploy } = await unlocked('', { remember: true });
    deploy(stay ? copyOf(sites.first, sites.changed) : sites.changed);
    await page.goto(`${KILN}#m-${deep}`);
    await shows(page, NOTICES.changed);
    await submit(page, PASSPHRASE);
    await shows(page, NOTICES.wrong);
    await unlock(page, { passphrase: ANOTHER });
    await isAtDeepMessage(page);
  });

  test('with a new passphrase is named on a page that is open, and on one that Back kept', async () => {
    const { page, tab, deploy } = await unlocked(REGRETTED);
    await follow(page, 'Usage');
    const searching = await tab('search/');
    await opened(searching);
    deploy(sites.changed);
    await searching.fill('[name=q]', 'marmot');
    await shows(searching, NOTICES.changed);
    deploy(copyOf(sites.first, sites.changed));
    await page.bringToFront();
    await back(page);
    await shows(page, NOTICES.changed);
  });

  test.for([404, 200])('of plain files ends the worker; missing files: %i', async (status) => {
    const { page, deploy } = await unlocked('', { quirks: { missingStatus: status } });
    deploy(sites.plain);
    // The browser's cache still has the form under this address.
    await page.goto('');
    await shows(page, 'Name the marmot');
    await page.goto('search/?q=marmot');
    await shows(page, '1 match');
    expect(await page.locator('[data-lock]').count()).toBe(0);
    expect(await page.evaluate(() => navigator.serviceWorker.controller)).toBe(null);
  });
});

describe.for([
  ['tampered', (bytes) => bytes.with(40, bytes[40] ^ 1)],
  ['swapped', () => readFileSync(sealedAt(sites.first, `${REGRETTED}index.html`))],
])('a %s file is refused:', ([, spoil]) => {
  test.for([
    ['a page', new RegExp(`^${KILN}index.html`), KILN],
    ['a style sheet', /\.css$/, `${KILN}#m-${deep}`],
    ['a search fragment', /\.pf_fragment$/, 'search/?q=zeppelin'],
  ])('%s', async ([, pattern, path]) => {
    const { page, deploy } = await visit(path);
    const site = deploy(copyOf(sites.first));
    for (const file of pathsLike(pattern).map((path) => sealedAt(site, path)))
      writeFileSync(file, spoil(readFileSync(file)));
    await submit(page, PASSPHRASE);
    await shows(page, NOTICES.damaged);
    await page.waitForLoadState();
    const notice = await page.getByText(NOTICES.damaged).boundingBox();
    expect(notice.y, 'the notice is in view').toBeGreaterThanOrEqual(0);
    expect(await page.content()).not.toContain('Humphrey');
  });
});

test.for(['/team/inner/', '/other/'])('an archive at %s has a lock of its own', async (base) => {
  const { page, tab, host } = await unlocked(KILN);
  host.folders[base] =
    base === '/team/inner/' ? sites.inner : await buildLocked(sites.cold, base, ANOTHER);
  const other = await tab(base + KILN);
  await unlock(other, { passphrase: ANOTHER });
  if (!isFirefox) await stopWorker(page);
  await follow(other, 'Usage');
  await follow(page, 'Usage');

  // The other archive's tab neither keeps this one open, nor lends it the wrong keys.
  await page.close();
  const again = await tab(KILN);
  await again.waitForLoadState('networkidle');
  await showsForm(again);
  expect(await again.getByRole('alert').textContent()).toBe('');
  await unlock(again, { remember: true });
  await again.getByRole('button', { name: 'Lock' }).click();
  await showsForm(again);
  await follow(other, 'Sessions');
});

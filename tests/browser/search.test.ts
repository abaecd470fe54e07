import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  axeViolations,
  browse,
  lacks,
  launchBrowser,
  PHONE,
  scrollsSideways,
} from '../support/browser.ts';
import { writeFiles } from '../support/ingest.ts';
import { api, deep, ingestFixture, later, long, report, said, shop } from '../support/search.ts';
import { build } from '../support/stemma.ts';

let site, dist, root;
beforeAll(async () => {
  const note = `# Log\n\n${'Nothing happened.\n\n'.repeat(80)}Then an albatross came.`;
  root = writeFiles({ 'content/notes/log.md': note }, await ingestFixture());
  ({ dist } = await build(['--no-ingest', '--base', '/team/'], root));
  site = await browse(root);
});
afterAll(() => site.close());

const addressOf = (parameters) => `search/?${new URLSearchParams(parameters)}`;

async function hitsOn(page) {
  await page.waitForSelector('archive-search[aria-busy=false]');
  return page.$$eval('.hit', (links) => links.map(({ hash }) => hash.slice(3)));
}

async function splitSite() {
  const config = JSON.stringify({ search: { splitAboveMegabytes: 0.000001 } });
  const root = writeFiles({ 'stemma.config.json': config }, await ingestFixture());
  const built = await build(['--no-ingest', '--base', '/team/'], root);
  expect(built.read('/pagefind/2/pagefind-entry.json')).toContain('page_count');
  const split = await browse(root);
  onTestFinished(split.close);
  return split;
}

test.for(['whole', 'split'])(
  'a %s index finds each kind of text once, and nothing that was not said',
  async (index) => {
    const page = await (index === 'whole' ? site : await splitSite()).open('search/');
    const cases = {
      flush_ledger: [said.prompt],
      useEffect: [said.prompt],
      'src/app.ts': [said.prompt],
      東京: [said.cjk],
      京東: [],
      cafe: [said.cjk],
      CAFÉ: [said.cjk],
      debounce: [said.command],
      'lib/basket.ts': [said.path],
      // A plan is also an artefact, whose page has no anchor.
      quarant: ['', said.plan],
      burrows: [report],
      'copper kettle': [said.phrase, said.apart, later],
      '"copper kettle sits"': [said.phrase],
      '"kettle is copper"': [said.apart],
      '"so be it"': [said.markup],
      'coper kettles': [said.apart, said.phrase, later],

      orchid: [],
      lanternfish: [],
      'lantern orchid pelican': [],

      pelican: [],
      walrus: [],
      'Copy hand-off': [],
    };
    const found = {};
    for (const q of Object.keys(cases)) {
      await page.goto(addressOf({ q }));
      found[q] = await hitsOn(page);
      if (found[q].length === 0)
        expect(await page.textContent('output'), q).toMatch(/^Nothing found/);
    }
    expect(found).toEqual(cases);
    expect(await page.textContent('#coverage')).toContain('but not thinking or tool output');
  },
);

test('a hit says who, when and where, and markup stays text', async () => {
  const page = await site.open(addressOf({ q: 'onerror' }));
  await hitsOn(page);
  expect(await page.locator('.rows :is(h2, span)').allTextContents()).toEqual([
    'Mend <b>checkout</b> totals',
    'Ana',
    '~/shop',
    'Claude',
    '1 Mar 2026',
  ]);
  expect(await page.innerHTML('.hit > p:last-child')).toContain(
    '&lt;img src=x <mark>onerror</mark>=',
  );
  await page.goto(addressOf({ q: 'checkout' }));
  await page.click('.hit');
  await page.waitForURL(`**/team/sessions/${shop.id}/?mark=checkout`);
});

test('each filter and order works from the address', async () => {
  const page = await site.open('search/');
  const anas = [said.apart, said.phrase];
  for (const [filters, expected] of [
    [{ directory: '~/shop' }, [later, ...anas]],
    [{ directory: '~/shop/api' }, [later]],
    [{ directory: '~/shopping' }, []],
    [{ author: 'Ana' }, anas],
    [{ author: 'Nobody' }, []],
    [{ model: 'claude-other' }, [later]],
    [{ branch: 'retry' }, [later]],
    [{ tag: 'billing' }, anas],
    [{ month: '2026-04' }, [later]],
    [{ month: '2026-04', author: 'Ana' }, []],
    [{ kind: 'subagent' }, []],
    [{ kind: 'subagent', q: 'burrows' }, [report]],
    [{ order: 'oldest' }, [said.phrase, said.apart, later]],
  ]) {
    await page.goto(addressOf({ q: 'kettle', order: 'newest', ...filters }));
    expect(await hitsOn(page), JSON.stringify(filters)).toEqual(expected);
    for (const [name, value] of Object.entries(filters))
      expect(await page.inputValue(`[name=${name}]`)).toBe(value);
  }
});

test('the form writes the address, and Back undoes it', async () => {
  const page = await site.open('search/');
  await page.fill('[name=q]', 'kettle');
  await page.waitForURL('**/team/search/?q=kettle');
  await page.click('form summary');
  await page.selectOption('[name=author]', 'Ben');
  await page.waitForURL('**/team/search/?q=kettle&author=Ben');
  expect(await hitsOn(page)).toEqual([later]);
  await page.goBack();
  await expect.poll(() => hitsOn(page)).toHaveLength(3);
  expect(await page.inputValue('[name=author]')).toBe('');
});

test('scrolling reaches every match', async () => {
  const page = await site.open(addressOf({ q: 'lantern', order: 'oldest' }), {
    viewport: { width: 800, height: 400 },
  });
  expect((await hitsOn(page)).length).toBeLessThan(30);
  await expect
    .poll(
      async () => {
        await page.mouse.wheel(0, -200);
        await page.mouse.wheel(0, 2000);
        return page.isVisible('.further');
      },
      { timeout: 10_000 },
    )
    .toBe(false);
  const prompts = long.records.filter(({ type }) => type === 'user').slice(0, 30);
  expect(await hitsOn(page)).toEqual(prompts.map(({ uuid }) => uuid));
  expect(await page.textContent('output')).toBe('30 matches');
});

test.for([false, true])(
  'Back restores the results, folds and scroll; page kept: %s',
  async (keepsPages) => {
    const own = await browse(root, { keepsPages });
    onTestFinished(own.close);
    const page = await own.open(addressOf({ q: 'lantern' }));
    await page.evaluate(() => (window.isKept = true));
    await hitsOn(page);
    // With nothing left to load, the list stands still while it is measured.
    while (await page.isVisible('.further')) {
      await page.locator('.further').dispatchEvent('click');
      await hitsOn(page);
    }
    await page.click('.rows summary');
    const hit = page.locator('.hit').nth(12);
    await hit.scrollIntoViewIfNeeded();

    const view = () =>
      page.evaluate(() => [
        Array.from(document.querySelectorAll('.hit'), ({ hash }) => hash),
        document.querySelectorAll('.rows [open]').length,
        scrollY,
      ]);
    const before = await view();
    expect(before[0]).toHaveLength(30);
    await hit.click();
    await page.waitForURL('**/sessions/**');
    // Playwright's own goBack waits for a load, which a kept page does not have.
    await page.evaluate(() => history.back());
    await expect.poll(view, { timeout: 10_000 }).toEqual(before);
    expect(await page.evaluate(() => window.isKept === true)).toBe(keepsPages);
  },
);

test('a list that ends in view goes on by itself, whatever slash ends its directory', async () => {
  const address = addressOf({ q: 'lantern', order: 'oldest', directory: '~/shopping/' });
  const page = await site.open(address, { viewport: { width: 800, height: 3000 } });
  await expect.poll(() => hitsOn(page), { timeout: 10_000 }).toHaveLength(30);
});

test('a note opens at its passage', async () => {
  const page = await site.open(addressOf({ q: 'albatrosses' }));
  await page.click('.hit');
  await page.waitForURL('**/notes/**');
  const isInView = () =>
    Array.from(CSS.highlights.get('found') ?? [], (range) => {
      const { top } = range.getBoundingClientRect();
      return [String(range), top >= 0 && top < innerHeight];
    });
  await expect.poll(() => page.evaluate(isInView)).toEqual([['albatross', true]]);
});

test('a correction and a missing word are named, and a document opens at its passage', async () => {
  const page = await site.open(addressOf({ q: 'quarantnie burrows' }));
  await hitsOn(page);
  expect(await page.textContent('output')).toContain('so this finds “quarantine”');
  const hit = page.locator('.hit[href*="/artefacts/"]');
  expect(await hit.textContent()).toContain('without burrows');
  await hit.click();
  await expect
    .poll(() => page.evaluate(() => Array.from(CSS.highlights.get('found') ?? [], String)))
    .toEqual(['Quarantine']);
});

test.skipIf(lacks.routing)("a failed fetch does not leave the last query's hits", async () => {
  const page = await site.open(addressOf({ q: 'zeppelin' }));
  expect(await hitsOn(page)).toEqual([deep]);
  await page.route('**/fragment/*', (route) => route.fulfill({ body: 'cut' }));
  await page.fill('[name=q]', 'burrows');
  await expect.poll(() => page.textContent('output')).toContain('could not be loaded');
  expect(await hitsOn(page)).toEqual([]);
});

test.for(['/', 'Control+k', 'Meta+k'])('%s leads by keyboard to the marked words', async (key) => {
  const page = await site.open(`sessions/${api.id}/`);
  const loaded = await page.evaluate(() => performance.getEntries().map(({ name }) => name));
  expect(loaded.join()).not.toContain('pagefind');
  await page.keyboard.press(key);
  await page.waitForURL('**/team/search/');
  await page.waitForSelector('[name=q]:focus');
  await page.keyboard.type('lone zeppelin\n');
  expect(await hitsOn(page)).toEqual([deep]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.waitForURL(`**/team/sessions/${long.id}/2/?mark=lone+zeppelin#m-${deep}`);
  const marks = () =>
    [...(CSS.highlights.get('found') ?? [])].map((range) => {
      const { top, bottom } = range.getBoundingClientRect();
      return { text: String(range), isInView: top >= 0 && bottom <= innerHeight };
    });
  await expect
    .poll(() => page.evaluate(marks), { timeout: 10_000 })
    .toEqual([{ text: 'lone zeppelin', isInView: true }]);
});

test.for(['light', 'dark'])('is accessible and fits a phone, in %s', async (colorScheme) => {
  const page = await site.open(addressOf({ q: 'lantern', author: 'Ben' }), {
    colorScheme,
    viewport: PHONE,
  });
  expect(await hitsOn(page)).not.toEqual([]);
  expect(await axeViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
  expect(await page.isVisible('.unserved')).toBe(false);
});

test.skipIf(lacks.plainFiles)(
  'says what to do when opened as a file, or when the index is out of reach',
  async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(dist, 'search/index.html')).href);
    expect(await page.innerText('main')).toContain('Run stemma preview');
    for (const [part, lose] of [
      ['fragment', (route) => route.abort()],
      ['index', (route) => route.abort()],
      ['index', (route) => route.fulfill({ status: 404 })],
      ['filter', (route) => route.fulfill({ status: 404 })],
    ]) {
      await page.unrouteAll();
      await page.route(`**/pagefind/${part}/*`, lose);
      await page.goto(site.address + addressOf({ q: 'lantern', author: 'Ben' }));
      await hitsOn(page);
      expect(await page.textContent('output'), part).toContain('could not be loaded');
    }
  },
);

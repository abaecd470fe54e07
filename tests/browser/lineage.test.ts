import { afterAll, beforeAll, expect, test } from 'vitest';
import { axeViolations, browse, lacks, PHONE, scrollsSideways } from '../support/browser.ts';
import { kilnFamily } from '../support/family.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build } from '../support/stemma.ts';

const family = kilnFamily();
const { root, gas, sdk } = family;
const FAMILY = `lineage/${root.id}/`;

const chain = [new Session('step 0')];
for (let step = 0; step < 14; step += 1) {
  chain[step].turn(`Take step ${step}.`, 'Taken.');
  chain.push(chain[step].fork(`step ${step + 1}`));
}
chain.pop();

let site;
beforeAll(async () => {
  const source = writeSource([...Object.values(family), ...chain]);
  site = await browse((await build(['--source', source, '--base', '/team/'])).root);
});
afterAll(() => site.close());

const viewOf = (page) =>
  page.locator('pan-zoom .diagram').evaluate((frame) => ({
    width: Math.round(frame.firstElementChild.getBoundingClientRect().width),
    height: frame.offsetHeight,
    left: frame.scrollLeft,
    top: frame.scrollTop,
  }));

async function zoomedIn() {
  const page = await site.open(FAMILY);
  const fitted = await viewOf(page);
  await page.getByRole('button', { name: 'Zoom in' }).click({ clickCount: 3 });
  return { page, fitted, zoomed: await viewOf(page) };
}

test('a fork leads to its family, and a box there to its session', async () => {
  const page = await site.open(`sessions/${sdk.id}/`);
  expect(await page.locator('.descent [aria-current]').textContent()).toContain('Add a baffle');
  await page.getByRole('link', { name: 'The whole family' }).click();
  await page.waitForURL(`**/team/${FAMILY}`);
  await page.locator('pan-zoom a', { hasText: 'gas' }).click();
  await page.waitForURL(`**/team/sessions/${gas.id}/`);
});

test('a point in the graph leads to its prompt', async () => {
  const page = await site.open(FAMILY, { viewport: PHONE, javaScriptEnabled: lacks.plainFiles });
  const dot = page.locator('.prompt-graph circle').last();
  await dot.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await dot.boundingBox();
  expect(width).toBeCloseTo(height, 0);
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.waitForURL(`**/sessions/${root.id}/#m-${root.records.at(-2).uuid}`);
});

test('on a phone, the neighbourhood opens on the session itself', async () => {
  const page = await site.open(`sessions/${sdk.id}/`, { viewport: PHONE });
  const { x, width } = await page.locator('.descent [aria-current]').boundingBox();
  expect(x).toBeGreaterThan(0);
  expect(x + width).toBeLessThan(PHONE.width);
});

test('buttons and keys zoom and pan within a frame that keeps its size', async () => {
  const { page, fitted, zoomed } = await zoomedIn();
  expect(zoomed.width).toBeGreaterThan(fitted.width * 2);
  expect(zoomed.height).toBe(fitted.height);
  await page.locator('pan-zoom .diagram').focus();
  for (const key of ['ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
  expect(await viewOf(page)).toMatchObject({ left: zoomed.left + 60, top: zoomed.top + 60 });
  await page.keyboard.press('-');
  expect((await viewOf(page)).width).toBeLessThan(zoomed.width);
  await page.keyboard.press('0');
  expect(await viewOf(page)).toEqual(fitted);
});

test('dragging a box pans instead of following it, and the wheel scrolls the page', async () => {
  const { page } = await zoomedIn();
  const link = page.locator('pan-zoom a', { hasText: 'gas' });
  await link.hover();
  const [box, start] = [await link.boundingBox(), await viewOf(page)];
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2 - 40, { steps: 4 });
  await page.mouse.up();
  const dragged = await viewOf(page);
  expect(dragged.top - start.top).toBeCloseTo(40, -1);

  const scrolled = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 100);
  await page.waitForFunction((from) => scrollY > from, scrolled);
  expect(await viewOf(page)).toEqual(dragged);
  expect(page.url()).toContain(FAMILY);
});

test('the SVG download is a drawing of its own', async () => {
  const page = await site.open(FAMILY);
  const address = await page.getByRole('link', { name: 'Download SVG' }).getAttribute('href');
  const width = await page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    return image.naturalWidth;
  }, address);
  expect(width).toBeGreaterThan(300);
});

test("a deep session's link lands on its entry, in a later part", async () => {
  const page = await site.open(`lineage/${chain.at(-1).id}/`);
  await page.waitForURL(`**/lineage/${chain[0].id}/#*`);
  expect(await page.locator('.member:target').textContent()).toContain('Take step 13.');
  expect(await page.getByRole('link', { name: 'More in part 2' }).count()).toBe(1);
  expect(await page.locator('#part-2').textContent()).toContain('Take step 11.');
  await page.getByRole('link', { name: 'Next' }).click();
  await page.waitForURL('**/~2/');
  expect(await page.locator('.prompt-graph li').last().textContent()).toContain('Take step 13.');
});

test.skipIf(lacks.plainFiles)(
  'without JavaScript the tree reads, and no dead button shows',
  async () => {
    const page = await site.open(FAMILY, { javaScriptEnabled: false });
    expect(await page.locator('pan-zoom svg a:visible').count()).toBe(7);
    expect(await page.locator('.members ul ul ul .member').innerText()).toMatch(
      /Add a second baffle.*Recorded\./s,
    );
    expect(await page.getByRole('button').count()).toBe(0);
  },
);

test.for([
  { colorScheme: 'light', viewport: PHONE },
  { colorScheme: 'dark', viewport: { width: 1280, height: 800 } },
])('the pages are accessible and fit $viewport.width px in $colorScheme', async (options) => {
  for (const path of ['lineage/', FAMILY, `lineage/${chain[0].id}/`, `sessions/${sdk.id}/`]) {
    const page = await site.open(path, options);
    expect(await axeViolations(page), path).toEqual([]);
    expect(await scrollsSideways(page), path).toBe(false);
  }
});

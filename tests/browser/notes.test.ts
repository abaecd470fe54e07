import { afterAll, beforeAll, expect, test } from 'vitest';
import { axeViolations, browse, lacks, PHONE, scrollsSideways } from '../support/browser.ts';
import { build } from '../support/stemma.ts';

let site;
beforeAll(async () => (site = await browse((await build(['--base', '/team/'])).root)));
afterAll(() => site.close());

const DECISION = 'notes/why-we-changed-the-frost-alarm/';
const BACKGROUND = 'notes/background/cold-air-in-the-hollow/';

test.for(['notes/', DECISION, BACKGROUND, 'notes/autumn-check/'])(
  '%s is accessible on a phone, in both themes',
  async (path) => {
    const page = await site.open(path, { viewport: PHONE });
    expect(await scrollsSideways(page)).toBe(false);
    expect(await axeViolations(page)).toEqual([]);
    const dark = await site.open(path, { viewport: PHONE, colorScheme: 'dark' });
    expect(await axeViolations(dark)).toEqual([]);
  },
);

test.skipIf(lacks.plainFiles)(
  'without JavaScript, a reader goes from a tag to a note to the message it quotes',
  async () => {
    const page = await site.open('notes/autumn-check/', { javaScriptEnabled: false });
    await page.getByRole('link', { name: 'frost', exact: true }).click();
    await page.getByRole('link', { name: 'Why we changed the frost alarm' }).click();
    expect(await page.locator('.cited-lineage svg a').count()).toBe(4);
    const cell = page.locator('.note > table td').nth(1);
    expect(await cell.getAttribute('align')).toBe('right');
    await page
      .getByRole('link', { name: 'Test the model on weeks it has not seen' })
      .last()
      .click();
    expect(await page.locator(':target').textContent()).toContain('It bends.');
  },
);

test('an image and a diagram are drawn', async () => {
  const page = await site.open(BACKGROUND);
  await expect.poll(() => page.locator('.note img').evaluate((img) => img.naturalWidth)).toBe(640);
  expect(await page.locator('.diagram svg').textContent()).toContain('Logger alive?');
});

test('search finds a section of a note', async () => {
  const page = await site.open('search/?q=instinct&kind=note');
  await page.locator('a[href*="#the-alarm-that-was-not-about-frost"]').click();
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(
    'What the autumn taught us',
  );
});

test.for([DECISION, BACKGROUND])('%s loads its fonts under the base path', async (path) => {
  const page = await site.open(path);
  const loaded = await page.evaluate(async () =>
    [...(await document.fonts.ready)].filter((f) => f.status === 'loaded').map((f) => f.family),
  );
  // Firefox gives a family's name in quotes.
  expect(new Set(loaded.map((name) => name.replaceAll('"', '')))).toEqual(
    new Set(['Source Sans 3 Variable', 'Source Serif 4 Variable']),
  );
});

import { afterAll, beforeAll, expect, test } from 'vitest';
import { edit, write } from '../support/artefacts.ts';
import {
  axeViolations,
  browse,
  download,
  PHONE,
  quote,
  scrollsSideways,
} from '../support/browser.ts';
import { writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build } from '../support/stemma.ts';

const DRAFT =
  '# Glaze trials\n\nCeladon crazed.\n\n## Flow\n\n```mermaid\ngraph LR\n  Mix --> Fire\n```\n';
const PAGE = '<script>document.title = "live"</script>';

const session = new Session('glazes');
session.user('Write up the trials.');
const first = write(session, '.docs/café (1)+@.md', DRAFT);
const second = edit(session, '.docs/café (1)+@.md', 'crazed', 'shivered', { originalFile: DRAFT });
write(session, 'index.html', PAGE);
write(
  session,
  'guide.md',
  '# Guide\n\n[Below](#größe)\n\n## Größe\n\n[Flow](<.docs/café (1)+@.md#flow>)',
);
const DOCUMENT = `artefacts/${session.id}/~.docs/café (1)+@.md/`;

let site;
beforeAll(async () => {
  const root = writeFiles({ 'stemma.config.json': '{"artefacts":{"extensions":["md","html"]}}' });
  await build(['--source', writeSource([session]), '--base', '/team/'], root);
  site = await browse(root);
});
afterAll(() => site.close());

test("a version's address opens its diff, and it leads to its download and its call", async () => {
  const page = await site.open(`${DOCUMENT}#v-${second}`);
  await page.locator(`#v-${second} ins mark`, { hasText: 'shivered' }).waitFor();
  const link = (uuid) => page.locator(`#v-${uuid}`).getByRole('link', { name: 'Download' });
  expect(await download(link(first))).toEqual(['café (1)+@.v1.md', DRAFT]);
  expect((await download(link(second)))[0]).toBe('café (1)+@.v2.md');
  await page.locator(`#v-${second}`).getByRole('link', { name: 'The call' }).click();
  await page.locator(`#m-${second}`).waitFor();
});

test('an earlier version is read whole, and one that is not there is said to be missing', async () => {
  const page = await site.open(`${DOCUMENT}#v-00000000`);
  await page.getByText('The version that this link names is not here.').waitFor();
  await page.locator(`#v-${first}`).getByText('Whole text').click();
  await expect.poll(() => page.locator(`#v-${first} .whole-text pre`).textContent()).toBe(DRAFT);
});

test('links lead to a heading and to another document, which is quoted as Markdown', async () => {
  const page = await site.open(`artefacts/${session.id}/guide.md/`);
  await page.getByRole('link', { name: 'Below' }).click();
  expect(await page.locator('h2:target').textContent()).toBe('Größe');
  await page.getByRole('link', { name: 'Flow' }).click();
  await page.locator('h2:target', { hasText: 'Flow' }).waitFor();
  await page.waitForLoadState();
  expect(await quote(page.locator('.heading'))).toBe(
    'Celadon shivered.\n\n## Flow\n\n```mermaid\ngraph LR\n  Mix --> Fire\n```',
  );
});

test('HTML is source on its page, and plain text at its download', async () => {
  const page = await site.open('artefacts/?kind=html');
  await page.getByRole('link', { name: 'Glaze trials' }).waitFor({ state: 'hidden' });
  await page.getByRole('link', { name: 'index.html' }).click();
  expect(await page.locator('.artefact-text code').textContent()).toBe(PAGE);
  const link = page.locator('[download]').first();
  const [type, text] = await link.evaluate(async ({ href }) => {
    const response = await fetch(href);
    return [response.headers.get('content-type'), await response.text()];
  });
  expect(type).toMatch(/^text\/plain/);
  expect(text).toBe(PAGE);
  await page.getByText('Whole text').click();
  await expect.poll(() => page.locator('.whole-text pre').textContent()).toBe(PAGE);
});

test('search finds the last version', async () => {
  const page = await site.open('search/?q=shivered&kind=artefact');
  await page.getByRole('link', { name: 'Glaze trials' }).first().click();
  await page.locator('.artefact-text .diagram svg').waitFor();
});

test.for(['light', 'dark'])('it is accessible on a phone, in the %s', async (colorScheme) => {
  const page = await site.open(`${DOCUMENT}#v-${second}`, { viewport: PHONE, colorScheme });
  expect(await axeViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
});

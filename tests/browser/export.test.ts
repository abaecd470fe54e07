import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { axeViolations, lacks, launchBrowser, PHONE, scrollsSideways } from '../support/browser.ts';
import { orchard } from '../support/extract.ts';
import { scratch, succeed } from '../support/stemma.ts';

test('the one file works from disk, offline, and asks for nothing', async () => {
  const [root, { fork, source }] = [scratch(), orchard()];
  const file = join(scratch(), 'sent.html');
  await succeed(['ingest', '--root', root, '--source', source, '--author', 'Ana']);
  await succeed(['export', fork.id, '--html', '--out', file, '--root', root]);

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const asked = [];
  page.on('request', (request) => request.url().startsWith('data:') || asked.push(request.url()));
  page.on('console', (message) => asked.push(message.text()));
  await page.goto(pathToFileURL(file).href);

  const picture = page.getByRole('img');
  expect(await picture.isVisible()).toBe(false);
  await page.getByRole('link', { name: 'Now the <b>pears</b>.' }).click();
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(1);
  await page.getByText('Survey pears').first().click();
  await page.locator('.subagent a:visible').click();
  await page.getByText('Forty apples. I walked every row.').waitFor();

  expect(await page.locator('.diff').isVisible()).toBe(false);
  await page.getByLabel('Everything', { exact: true }).check();
  expect(await page.locator('.diff').innerText()).toMatch(/no pears[^]*nine pears/);
  const fonts = () => [...document.fonts].map(({ status }) => status);
  expect(await page.evaluate(fonts)).toEqual(['loaded', 'loaded']);
  expect(asked).toEqual([pathToFileURL(file).href]);

  await page.goto(`${pathToFileURL(file).href}#m-00000000`);
  await page.getByText('The message that this link names is not here.').waitFor();

  expect(await axeViolations(page)).toEqual([]);
  await page.setViewportSize(PHONE);
  if (!lacks.media) await page.emulateMedia({ colorScheme: 'dark' });
  expect(await axeViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
});

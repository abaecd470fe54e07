import { request } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { axeViolations, launchBrowser, PHONE, scrollsSideways } from '../support/browser.ts';
import { IMAGE, ingested } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { serve, start, succeed } from '../support/stemma.ts';
import { team, textIn } from '../support/team.ts';

const SECRET = 'Xq7vK2mZp9LtR4wN';
const pond = new Session('pond');
pond.turn(`Open <img src=x onerror=alert(1)> with ${SECRET} please.`, 'Open.');
pond.user([{ type: 'text', text: 'Look.' }, IMAGE]);
pond.tool('Read', { file_path: '/home/ana/shop/.env' }, '1\tCOLOUR=vermilion');
const diary = new Session('diary', { start: '2026-03-02T09:00:00Z' });
diary.turn('Dear diary.', 'Yes?');

let browser;
beforeAll(async () => (browser = await launchBrowser()));
afterAll(() => browser.close());

async function review(options) {
  const archive = await ingested(writeSource([pond, diary]));
  const { address, stop } = await serve(archive.root, ['review']);
  onTestFinished(stop);
  const page = await browser.newPage(options);
  await page.goto(address);
  await page.waitForSelector('.item');
  return { ...archive, address, page };
}

test('everything is decided by keyboard', async () => {
  const { page, root, store } = await review();
  const press = async (key, status) => {
    await page.keyboard.press(key);
    await expect.poll(() => page.textContent('output'), { timeout: 10_000 }).toContain(status);
  };
  expect(await page.textContent(':focus pre')).toContain('<img src=x onerror=alert(1)>');
  await expect.poll(() => page.$eval('img', (image) => image.naturalWidth)).toBe(1);
  await press('r', 'To decide: 1 file, 1 image, 2 sessions');
  await press('Shift+W', 'To decide: 1 image, 2 sessions');
  await page.reload();
  await page.waitForSelector(':focus img');
  await press('y', 'To decide: 2 sessions');
  await press('Shift+A', 'All decided');
  await press('k', 'All decided');
  await page.keyboard.press('Shift+D');
  await expect
    .poll(() => page.textContent('main'), { timeout: 10_000 })
    .not.toContain('Dear diary');
  await press('Enter', 'Finished');

  expect(textIn(store)).not.toMatch(new RegExp(`${SECRET}|vermilion|Dear diary`));
  expect(JSON.parse((await succeed(['review', '--json', '--root', root])).stdout)).toMatchObject({
    sessions: [{ id: pond.id, reviewed: true }],
    suspects: [],
    images: [],
  });
});

test('sync --review pushes what was kept, once the review is finished', async () => {
  const { ana, history } = team();
  const source = writeSource([pond, diary]);
  const child = start(['sync', '--review', '--root', ana.root, '--source', source]);
  onTestFinished(() => void child.kill());
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  await expect.poll(() => printed).toContain('Serving');
  expect(history()).not.toContain('Dear diary');

  const page = await browser.newPage();
  await page.goto(/Serving (\S+)/.exec(printed)[1]);
  await page.waitForSelector('.item');
  const steps = [
    ['r', '1 file, 1 image'],
    ['y', 'decide: 1 image'],
    ['y', 'decide: 2 sessions'],
    ['Shift+A', 'All decided'],
  ];
  for (const [key, status] of steps) {
    await page.keyboard.press(key);
    await expect.poll(() => page.textContent('output')).toContain(status);
  }
  await page.keyboard.press('Enter');
  await expect.poll(() => child.exitCode).toBe(0);
  expect(history()).toContain('Dear diary');
  expect(history()).not.toContain(SECRET);
});

test('only a tab with the token can read or act', async () => {
  const { address, stored } = await review();
  const [{ origin, hash }, before] = [new URL(address), stored()];
  const statusOf = (method, path, headers) =>
    new Promise((resolve) => {
      const body = method === 'POST' ? JSON.stringify([{ action: 'drop', session: diary.id }]) : '';
      request(origin + path, { method, headers }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end(body);
    });
  const authorization = `Bearer ${hash.slice(1)}`;
  for (const headers of [
    {},
    { authorization: 'Bearer x' },
    { authorization, origin: 'http://localhost:1' },
    { authorization, host: 'other.example' },
  ]) {
    expect(await statusOf('GET', '/list', headers)).toBe(403);
    expect(await statusOf('POST', '/decide', headers)).toBe(403);
  }
  expect(await statusOf('GET', '/list', { authorization })).toBe(200);
  expect(stored()).toEqual(before);
});

test.for(['light', 'dark'])('it is accessible and fits a phone, in %s', async (colorScheme) => {
  const { page } = await review({ colorScheme, viewport: PHONE, bypassCSP: true });
  expect(await axeViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
});

import { afterAll, beforeAll, expect, test } from 'vitest';
import { examplesFolder } from '../../src/util/package.ts';
import { axeViolations, browse, lacks, PHONE, quote } from '../support/browser.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build } from '../support/stemma.ts';

const many = Array.from({ length: 110 }, (_, index) => {
  const start = new Date(Date.UTC(2026, 0, 1 + index)).toISOString();
  const session = new Session(`many ${index}`, {
    cwd: index % 2 ? '/srv/odd' : '/srv/even',
    start,
  });
  session.reply = session.turn(
    `Errand ${index} <b>${index === 50 ? ` ${'and so on '.repeat(99)}to the quince.` : ''}`,
    `Ran *errand* ${index}.\n\n\`\`\`sh\nrun_it\n\`\`\``,
  );
  return session;
});

const log = Array.from({ length: 30 }, (_, line) => `line ${line}`);
const pasted = many[1].user(
  `Why this?\n<pasted_content id="a1">\n${log.join('\n')}\n</pasted_content id="a1">\nIt is new.`,
);

let site;
const titles = (page) => page.locator('.rows .title').filter({ visible: true }).allTextContents();

beforeAll(async () => {
  const { root } = await build([
    '--source',
    writeSource(many),
    '--source',
    examplesFolder,
    '--base',
    '/team/',
  ]);
  site = await browse(root);
});
afterAll(() => site?.close());

test('filters reach every page of the list, live in the address, and Back undoes one', async () => {
  const page = await site.open('sessions/');
  const status = () => page.getByRole('status').textContent();
  await page.getByLabel('Directory').selectOption('/srv');
  await expect.poll(status).toBe('110 of 120 sessions');
  await page.getByRole('button', { name: 'Show more' }).click();
  expect(await titles(page)).toHaveLength(110);

  await page.getByLabel('Directory').selectOption('/srv/odd');
  await page.getByLabel('To', { exact: true }).fill('2026-01-04');
  await expect.poll(() => titles(page)).toEqual(['Errand 3 <b>', 'Errand 1 <b>']);
  await page.reload();
  await expect.poll(status).toBe('2 of 120 sessions');
  await page.goBack();
  await expect.poll(status).toBe('55 of 120 sessions');
  await page.getByLabel('Title').pressSequentially('10');
  await expect.poll(status).toBe('5 of 120 sessions');
  await page.goBack();
  await expect.poll(status).toBe('55 of 120 sessions');
  await page.getByRole('button', { name: 'Clear' }).click();
  await expect.poll(status).toBe('120 sessions');
  expect(page.url()).toBe(`${site.address}sessions/`);
});

test('an address shows its filter, even one that is hidden for lack of choices', async () => {
  const page = await site.open('sessions/?source=codex');
  await page.getByText('0 of 120 sessions').waitFor();
  await page.getByRole('combobox', { name: 'Source' }).selectOption('Any');
  await page.getByText('120 sessions', { exact: true }).waitFor();
});

test('an address filters by a tag, even where no row has one', async () => {
  const page = await site.open('artefacts/?tag=gone');
  await page.getByText('Nothing matches.').waitFor();
  expect(await page.getByRole('combobox', { name: 'Tag' }).inputValue()).toBe('gone');
});

test.skipIf(lacks.routing)(
  'a shared address says that it is loading, and finds the end of a long prompt',
  async () => {
    const page = await site.open('');
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route('**/~words.json', (route) => held.then(() => route.continue()));
    await page.goto('sessions/?q=Quince&directory=/srv/even/');
    await page.getByRole('status').getByText('Loading…').waitFor();
    expect(await titles(page)).toEqual([]);
    release();
    await page.getByText('1 of 120 sessions').waitFor();
    expect(await page.getByLabel('Directory').inputValue()).toBe('/srv/even');
  },
);

test.skipIf(lacks.routing)('a list that cannot be loaded says so, and is tried again', async () => {
  const page = await site.open('');
  await page.route('**/~rows.json', (route) => route.fulfill({ body: 'Sign in' }));
  await page.goto('sessions/?directory=/srv/odd');
  await page.getByText('could not be loaded').waitFor();
  expect(await page.locator('.unfiltered').isVisible()).toBe(true);
  await page.unrouteAll();
  await page.getByLabel('Directory').selectOption('/srv');
  await page.getByText('110 of 120 sessions').waitFor();
});

test.skipIf(lacks.plainFiles)(
  'without JavaScript the list is paged, and its slight sessions unfold',
  async () => {
    const page = await site.open('sessions/', { javaScriptEnabled: false });
    expect(await titles(page)).not.toContain('Errand 109 <b>');
    await page.getByText(/^9\d slight sessions$/).click();
    expect(await titles(page)).toHaveLength(100);
    await page.getByRole('link', { name: 'Next' }).click();
    expect((await titles(page)).at(-1)).toBe('Errand 0 <b>');
  },
);

test('a day of the calendar lists its sessions', async () => {
  const page = await site.open('');
  await page.getByRole('link', { name: '2 Feb 2026: 1 session' }).first().click();
  await page.getByText('1 of 120 sessions').waitFor();
  expect(await titles(page)).toEqual(['Errand 32 <b>']);
});

test('a directory leads to each of its months', async () => {
  const page = await site.open('directories/');
  await page.getByRole('link', { name: 'odd', exact: true }).click();
  await page.getByRole('link', { name: 'Feb 2026' }).click();
  await page.getByText('14 of 120 sessions', { exact: true }).waitFor();
  await page.getByLabel('Month').selectOption('Apr 2026');
  await page.getByText('10 of 120 sessions', { exact: true }).waitFor();
});

test('search leads from a hash to its commit, and from a file to its history', async () => {
  const page = await site.open('commits/');
  const [commit] = await titles(page);
  for (const [typed, found] of [
    [`${commit.slice(0, 7)}0123abc`, commit],
    ['alarm/rule.py', '~/frost-alarm/alarm/rule.py'],
  ]) {
    await page.goto('search/');
    await page.getByRole('searchbox').fill(typed);
    await page.getByRole('link', { name: 'Look for' }).click();
    await page.getByText(/^1 of \d+ (commit|file)/).waitFor();
    expect(await titles(page)).toEqual([found]);
  }
  await page.goto('search/?q=0123abc9');
  await page.getByText('No message mentions it.').waitFor();
  await page.goto('search/?q=dew');
  await page.locator('mark').first().waitFor();
  expect(await page.getByRole('link', { name: 'Look for' }).count()).toBe(0);
});

test('on a phone, "Cite" and a reply’s link share a line', async () => {
  const [{ id }] = many;
  const page = await site.open(`sessions/${id}/`, { viewport: PHONE });
  const cite = await page.locator('.reply .cite').boundingBox();
  const link = await page.locator('.reply .permalink').boundingBox();
  expect(cite.y).toBeCloseTo(link.y, 0);
  expect(cite.x + cite.width).toBeLessThan(link.x);
});

test('a path leads to its own history, and on to the call', async () => {
  const page = await site.open('files/');
  await page.getByLabel('Path').fill('/ci/alarm/rule.py');
  await page.getByText('what ends in alarm/rule.py').waitFor();
  await page.getByLabel('Path').fill('b/alarm/rule.py:42:7');
  await expect.poll(() => titles(page)).toEqual(['~/frost-alarm/alarm/rule.py']);
  await page.getByRole('link', { name: 'rule.py' }).click();
  expect(await axeViolations(page)).toEqual([]);
  await page.getByRole('link', { name: 'Edit', exact: true }).first().click();
  await page.locator(':target .diff').waitFor();
});

test('"Cite" gives a wikilink, a link and a quotation', async () => {
  const [{ id, reply }] = many;
  const page = await site.open(`sessions/${id}/#m-${reply}`);
  await page.locator(':target').getByRole('button', { name: 'Cite' }).click();
  const link = `[Errand 0 \\<b>](${site.address}sessions/${id}/#m-${reply})`;
  const dialog = page.getByRole('dialog', { name: 'Cite' });
  await dialog.waitFor();
  expect(await dialog.locator('pre').allTextContents()).toEqual([
    `[[session:${id}#${reply}]]`,
    link,
    `> Ran *errand* 0.\n>\n> \`\`\`sh\n> run_it\n> \`\`\`\n>\n> — Claude, in ${link}`,
  ]);
  await dialog.getByRole('button', { name: 'Copy' }).first().click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(`[[session:${id}#${reply}]]`);
  expect(await axeViolations(page)).toEqual([]);
});

test('a quotation of a prompt holds its folded paste, and what follows', async () => {
  const page = await site.open(`sessions/${many[1].id}/`);
  expect(await quote(page.locator(`#m-${pasted}`))).toBe(
    ['Why this?', '', '```', ...log, '```', '', 'It is new.'].join('\n'),
  );
});

test("a list's page that is gone leads to its first", async () => {
  const page = await site.open('files/~8/', { isMissing: true });
  await page.waitForURL('**/files/');
  expect(await page.textContent('h1')).toBe('Files');
});

test('the 404 page offers search', async () => {
  const page = await site.open('404.html');
  await page.getByRole('searchbox').fill('dew point');
  await page.keyboard.press('Enter');
  await page.locator('mark').first().waitFor();
});

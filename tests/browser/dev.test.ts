import { spawn } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { writeFile } from '../../src/util/files.ts';
import { launchBrowser } from '../support/browser.ts';
import { writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { checkout, scratch, serve, succeed } from '../support/stemma.ts';
import { themed } from '../support/theme.ts';
import { tracesOf } from '../support/traces.ts';

test("dev reloads as the site's code changes", async () => {
  const copy = scratch();
  for (const name of [
    'src',
    'scripts',
    'public',
    'content/examples',
    'package.json',
    'astro.config.mjs',
  ]) {
    cpSync(join(checkout, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(checkout, 'node_modules'), join(copy, 'node_modules'));
  const env = { PATH: process.env.PATH, HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
  const dev = spawn(process.execPath, ['scripts/stemma.mjs', 'dev', '--port', '0'], {
    cwd: copy,
    env,
  });
  const browser = await launchBrowser();
  onTestFinished(() => dev.kill() && browser.close());
  let output = '';
  for (const stream of [dev.stdout, dev.stderr]) stream.on('data', (text) => (output += text));
  await expect.poll(() => output, { timeout: 60_000 }).toContain('Serving');

  const page = await browser.newPage();
  const refused = [];
  page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
  await page.goto(`${/Serving (\S+)/.exec(output)[1]}sessions/`);
  await page.getByRole('link', { name: 'Where the battery goes' }).click();
  await page.getByRole('radio', { name: 'Everything' }).check();

  expect(refused).toEqual([]);

  const layout = join(copy, 'src/site/layouts/Page.astro');
  writeFileSync(
    layout,
    readFileSync(layout, 'utf8').replace('<slot />', '<p>Freshly edited</p><slot />'),
  );
  await page.getByText('Freshly edited').waitFor();
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(
    'Where the battery goes',
  );
});

test('dev reloads as a note is added, edited, broken, mended and made private', async () => {
  const session = new Session('followed');
  const reply = session.turn('Is it cold?', 'Bitterly.');
  const root = scratch();
  const write = (name, text) => writeFile(join(root, 'content/notes', name), text);
  const server = await serve(root, ['dev', '--base', '/team/', '--source', writeSource([session])]);
  const browser = await launchBrowser();
  onTestFinished(() => server.stop() && browser.close());

  for (const name of ['plain.md', 'rich.mdx']) {
    const page = await browser.newPage();
    await page.goto(`${server.address}notes/`);
    write(name, `# About ${name}\n\nFirst words.`);
    await page.getByRole('link', { name: `About ${name}` }).click();
    await page.locator('.note').getByText('First words.').waitFor();

    write(name, `Second words.\n\n![[session:${session.id}#${reply}]]`);
    await page.getByText('Bitterly.').waitFor();

    write(name, '\n[[session:nothing]]');
    await page.getByText(`content/notes/${name}:2`).waitFor();
    await page.reload();
    await page.getByText(`content/notes/${name}:2`).waitFor();

    write(name, 'Mended words.');
    await page.getByText('Mended words.').waitFor();
    expect(await page.locator('vite-error-overlay').count()).toBe(0);

    write(name, '---\npublish: false\n---\nMended words.');
    await page.getByRole('heading', { name: 'Nothing is at this address' }).waitFor();
    await page.close();
  }
});

test('dev reloads without what is withdrawn beside it, even while a note is faulty', async () => {
  const session = new Session('followed');
  const reply = session.turn('Is it cold?', 'Bitterly.');
  session.turn('And tomorrow?', 'Milder.');
  const root = scratch();
  const server = await serve(root, ['dev', '--source', writeSource([session])]);
  const browser = await launchBrowser();
  onTestFinished(() => server.stop() && browser.close());
  const page = await browser.newPage();
  const address = `${server.address}sessions/${session.id}`;
  await page.goto(`${address}/`);
  await page.getByText('Bitterly.').first().waitFor();
  writeFile(join(root, 'content/notes/broken.md'), '[[session:nothing]]');

  await succeed(['remove', `${session.id}#${reply}`, '--root', root]);
  const markdown = await (await fetch(`${address}.md`)).text();
  expect([markdown.includes('Bitterly'), markdown.includes('Milder')]).toEqual([false, true]);
  await page.getByText('This message was withdrawn').first().waitFor();
  expect(tracesOf('Bitterly', root)).toEqual([]);
});

test('dev starts with a faulty note, and reloads as curation is edited', async () => {
  const session = new Session('followed');
  session.turn('Is it cold?', 'Bitterly.');
  const root = scratch();
  const write = (name, text) => writeFile(join(root, 'content', name), text);
  writeFile(join(root, 'stemma.config.json'), '{ "exclude": { "tags": ["private"] } }');
  write('notes/early.md', '[[session:nothing]]');
  write('notes/unclosed.mdx', '{1 +');
  const server = await serve(root, ['dev', '--source', writeSource([session])]);
  const browser = await launchBrowser();
  onTestFinished(() => server.stop() && browser.close());
  const page = await browser.newPage();
  await page.goto(`${server.address}notes/`);
  await page.getByText(/early\.md:1[^]*unclosed\.mdx:1/).waitFor();
  write('notes/unclosed.mdx', '# Closed');
  write('notes/early.md', '# Mended');
  await page.getByRole('link', { name: 'Mended' }).waitFor();

  await page.goto(`${server.address}sessions/`);
  const curate = (line) => write('curation.yaml', `${session.id}:\n  ${line}\n`);
  curate('title: A cold snap');
  await page.getByRole('link', { name: 'A cold snap' }).waitFor();
  curate('title: a: b');
  await page.getByText('curation.yaml:2 is not valid YAML').waitFor();
  curate('tags: private');
  await page.getByRole('link', { name: 'A cold snap' }).waitFor({ state: 'detached' });
  for (const path of [`${session.id}/`, `${session.id}.md`])
    expect(await (await fetch(`${server.address}sessions/${path}`)).text()).not.toContain(
      'Bitterly',
    );
  curate('title: A thaw');
  await page.getByRole('link', { name: 'A thaw' }).waitFor();
  expect(await page.locator('vite-error-overlay').count()).toBe(0);
});

test("dev shows a team's own look, and reloads as its style sheet is broken and mended", async () => {
  const root = writeFiles(themed());
  const session = new Session('styled');
  session.turn('Is it cold?', 'Bitterly.');
  const source = writeSource([session]);
  const server = await serve(root, ['dev', '--base', '/team/', '--source', source]);
  const browser = await launchBrowser();
  onTestFinished(() => server.stop() && browser.close());
  const page = await browser.newPage();
  await page.goto(server.address);
  const radius = () =>
    page.evaluate(() => getComputedStyle(document.body).getPropertyValue('--radius')).catch(String);
  await expect.poll(radius).toBe('7px');
  const link = page.getByRole('link', { name: 'Almanac <b>' });
  expect(await link.getAttribute('href')).toBe('/');
  expect(await link.evaluate((one) => getComputedStyle(one).color)).toBe('rgb(11, 110, 79)');
  expect(await page.locator('.logo').evaluate((logo) => logo.naturalWidth)).toBe(40);

  writeFiles({ 'look/parts/type.css': '\n..broken {}' }, root);
  await page.getByText('type.css:2').waitFor();
  writeFiles({ 'look/parts/type.css': 'body { --radius: 9px }' }, root);
  await expect.poll(radius).toBe('9px');

  // As an editor does that formats a file when it is saved.
  writeFiles({ 'look/parts/type.css': 'body{--radius:10px}' }, root);
  await setTimeout(35);
  writeFiles({ 'look/parts/type.css': 'body { --radius: 11px }' }, root);
  await expect.poll(radius).toBe('11px');
});

import { spawn } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { checkout, scratch } from '../support/stemma.ts';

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
  const browser = await launchChromium();
  onTestFinished(() => dev.kill() && browser.close());
  let output = '';
  for (const stream of [dev.stdout, dev.stderr]) stream.on('data', (text) => (output += text));
  await expect.poll(() => output, { timeout: 60_000 }).toContain('Serving');

  const page = await browser.newPage();
  await page.goto(`${/Serving (\S+)/.exec(output)[1]}sessions/`);
  await page.getByRole('link', { name: 'Where the battery goes' }).click();
  await page.getByRole('radio', { name: 'Everything' }).check();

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

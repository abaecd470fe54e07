// What locking adds to a cold build and to a page. docs/locking.md gives the method and the figures.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { newPassphrase } from '../src/pipeline/lock/passphrase.ts';
import { storedIds } from '../src/store/layout.ts';
import { remove } from '../src/util/files.ts';
import { packageRoot } from '../src/util/package.ts';

const [source, executablePath = '/usr/bin/chromium'] = process.argv.slice(2);
if (source === undefined) {
  console.error('Usage: npm run bench:lock -- SESSIONS [CHROMIUM]');
  process.exit(2);
}

const ROUNDS = 3;
const PAGES = 30;
const script = join(packageRoot, 'scripts/stemma.mjs');
const folder = mkdtempSync(join(tmpdir(), 'stemma-lock-'));
const passphrase = newPassphrase();
const sites = ['--no-lock', '--lock'].map((flag) => ({
  flag,
  root: join(folder, flag.slice(2)),
  builds: [] as number[],
}));
const median = (values: number[]) =>
  Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0);

// The first command in a checkout compiles it.
execFileSync(process.execPath, [script, '--version']);
for (let round = 0; round < ROUNDS; round += 1) {
  for (const { flag, root, builds } of sites) {
    remove(root);
    const start = performance.now();
    const summary = execFileSync(
      process.execPath,
      [script, 'build', flag, '--source', source, '--root', root],
      {
        env: { ...process.env, STEMMA_PASSPHRASE: passphrase },
        stdio: 'pipe',
      },
    );
    builds.push(performance.now() - start);
    if (round === 0) console.log(`${flag}: ${/^Size +(.*)/m.exec(String(summary))?.[1] ?? ''}`);
  }
}

const browser = await chromium.launch({ executablePath });
for (const { flag, root, builds } of sites) {
  const server = spawn(process.execPath, [script, 'preview', '--port', '0', '--root', root]);
  const address = /http\S+/.exec(String(await once(server.stdout, 'data')))?.[0] ?? '';
  const page = await browser.newPage();
  await page.goto(address);
  if (flag === '--lock') {
    await page.fill('[type=password]', passphrase);
    await page.click('button');
  }
  await page.waitForSelector('.masthead');
  const loads: number[] = [];
  for (const id of storedIds(join(root, 'content/transcripts')).slice(0, PAGES)) {
    await page.goto(`${address}sessions/${id}/`);
    await page.waitForSelector('.masthead');
    loads.push(
      await page.evaluate<number>("performance.getEntriesByType('navigation')[0].loadEventStart"),
    );
  }
  console.log(`${flag}: a cold build takes ${median(builds)} ms, and a page ${median(loads)} ms`);
  await page.close();
  server.kill();
}
await browser.close();
remove(folder);

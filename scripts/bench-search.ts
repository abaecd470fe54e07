// Searches a built archive in Chromium. docs/search.md gives the method and the figures.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium, type Browser } from 'playwright-core';
import { filesBelow } from '../src/util/files.ts';
import { packageRoot } from '../src/util/package.ts';
import { generateArchive } from './bench/archive.ts';
import { reportFilters } from './bench/filters.ts';
import { distinctivePhrases, type Phrase } from './bench/phrases.ts';
import { Random, wordAt } from './bench/prose.ts';
import { heaviest } from './bench/weight.ts';

const { root, source, ...options } = parseArgs({
  options: {
    root: { type: 'string' },
    source: { type: 'string' },
    sessions: { type: 'string', default: '2000' },
    seed: { type: 'string', default: 'stemma' },
    chromium: { type: 'string', default: '/usr/bin/chromium' },
  },
}).values;
if (root === undefined || !/^[1-9]\d*$/.test(options.sessions)) {
  console.error(
    'Usage: npm run bench:search -- --root SCRATCH [--sessions N | --source PATH] [--seed TEXT] [--chromium PATH]',
  );
  process.exit(2);
}

const PHRASES = 100;
const COLD_PHRASES = 20;
/** From the most frequent word that is indexed down to rare ones. */
const WORD_RANKS = [23, 24, 40, 70, 100, 200, 500, 1000, 3000, 10_000];
/** Every page but those of one session, artefact or note. Further pages of a list start with ~. */
const INDEX_PAGE = /^(?!(?:sessions|artefacts|notes)\/[^~/][^/]*\/).*\.html$/;

const pageFor = (address: string, words: string) =>
  `${address}search/?q=${encodeURIComponent(words)}`;

/** From the start of navigation, with an empty cache, until a hit is in the document. */
async function coldSearch(browser: Browser, url: string) {
  const page = await browser.newPage();
  await page.addInitScript({
    content: `new MutationObserver((_, observer) => {
      if (!document.querySelector('.hit')) return;
      performance.mark('hit');
      observer.disconnect();
    }).observe(document, { childList: true, subtree: true });`,
  });
  // A new browser window is busy starting, which is no part of loading a page.
  await page.waitForTimeout(500);
  await page.goto(url);
  await page.waitForSelector('archive-search[aria-busy=false]');
  const figures = await page.evaluate(async () => {
    await document.fonts.ready;
    const ms = performance.getEntriesByName('hit')[0]?.startTime ?? Infinity;
    const requests = performance
      .getEntries()
      .filter((entry) => entry instanceof PerformanceResourceTiming);
    const sizes = requests.map(({ startTime, transferSize }) => ({
      startTime,
      kB: transferSize / 1000,
    }));
    return {
      ms,
      kB: sizes.reduce((all, { startTime, kB }) => all + (startTime < ms ? kB : 0), 0),
      'kB in all': sizes.reduce((all, { kB }) => all + kB, 0),
    };
  });
  await page.close();
  return figures;
}

async function reportCold(browser: Browser, name: string, urls: string[]): Promise<void> {
  const runs: Awaited<ReturnType<typeof coldSearch>>[] = [];
  for (const url of urls) runs.push(await coldSearch(browser, url));
  const spread = (['ms', 'kB', 'kB in all'] as const).map((unit) => {
    const sorted = runs.map((run) => Math.round(run[unit])).sort((a, b) => a - b);
    return `median ${sorted[sorted.length >> 1] ?? 0} ${unit}, worst ${sorted.at(-1) ?? 0} ${unit}`;
  });
  console.log(`Cold page, ${urls.length} ${name}: ${spread.join('; ')}`);
}

async function reportRecall(browser: Browser, address: string, phrases: Phrase[]): Promise<void> {
  const page = await browser.newPage();
  const ranks: number[] = [];
  for (const { text, anchor } of phrases) {
    await page.goto(pageFor(address, text));
    await page.waitForSelector('archive-search[aria-busy=false]');
    const hashes = await page.$$eval('a.hit', (hits) =>
      hits.map((hit) => (hit as HTMLAnchorElement).hash),
    );
    const rank = hashes.slice(0, 10).indexOf(`#${anchor}`);
    if (rank === -1) console.log(`Missed: ${text}`);
    else ranks.push(rank);
  }
  await page.close();
  const first = ranks.filter((rank) => rank === 0).length;
  console.log(
    `${ranks.length} of ${phrases.length} phrases in the first ten hits, ${first} of them first`,
  );
}

const sessions = source ?? join(root, `invented-${options.sessions}`);
if (source === undefined && !existsSync(sessions))
  console.log('Generated', generateArchive(sessions, { sessions: Number(options.sessions) }));
const command = (...args: string[]) => [
  join(packageRoot, 'scripts/stemma.mjs'),
  ...args,
  '--root',
  root,
];
execFileSync(process.execPath, command('build', '--source', sessions), { stdio: 'inherit' });
console.log(`The index has ${filesBelow(join(root, 'dist/pagefind')).length} files`);
console.log(`The heaviest index page is ${heaviest(join(root, 'dist'), INDEX_PAGE)}`);
console.log(`The heaviest list of rows is ${heaviest(join(root, 'dist'), /~rows\.json$/)}`);

const phrases = distinctivePhrases(
  join(root, 'content/transcripts'),
  PHRASES,
  new Random(options.seed),
);
const browser = await chromium.launch({ executablePath: options.chromium });
const server = spawn(process.execPath, command('preview', '--port', '0'));
try {
  const address = /http\S+/.exec(String(await once(server.stdout, 'data')))?.[0] ?? '';
  const pages = (queries: string[]) => queries.map((words) => pageFor(address, words));
  await reportFilters(browser, `${address}sessions/`);
  await reportRecall(browser, address, phrases);
  await reportCold(
    browser,
    'phrases',
    pages(phrases.slice(0, COLD_PHRASES).map(({ text }) => text)),
  );
  if (source === undefined)
    await reportCold(browser, 'single words', pages(WORD_RANKS.map(wordAt)));
} finally {
  server.kill();
  await browser.close();
}

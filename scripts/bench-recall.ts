// Asks the corpus what people half remember. docs/search.md gives the method and the figures.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import sqlite from 'node-sqlite3-wasm';
import { chromium } from 'playwright-core';
import { distinct } from '../src/util/collections.ts';
import { packageRoot } from '../src/util/package.ts';

const { root, half, by, ...options } = parseArgs({
  options: {
    root: { type: 'string' },
    half: { type: 'string', default: 'held-out' },
    by: { type: 'string', default: 'fts5,mcp,terminal,page' },
    chromium: { type: 'string', default: '/usr/bin/chromium' },
  },
}).values;
if (root === undefined) {
  console.error(
    'Usage: npm run bench:recall -- --root BUILT_CORPUS [--half tuning|held-out] [--by fts5,mcp,terminal,page] [--chromium PATH]',
  );
  process.exit(2);
}

const queries = JSON.parse(
  readFileSync(join(packageRoot, `scripts/bench/remembered/${half}.json`), 'utf8'),
) as { session: string; query: string }[];
const command = (...args: string[]) => [
  join(packageRoot, 'scripts/stemma.mjs'),
  ...args,
  '--root',
  root,
];

/** `ask` gives the session of each result, in order. */
async function report(
  name: string,
  ask: (query: string) => string[] | Promise<string[]>,
): Promise<void> {
  const ranks: number[] = [];
  for (const { session, query } of queries) ranks.push(distinct(await ask(query)).indexOf(session));
  const within = (most: number) => ranks.filter((rank) => rank !== -1 && rank < most).length;
  console.log(
    `${name}: ${within(5)} of ${queries.length} in the first five sessions, ${within(1)} first`,
  );
}

const sessionsIn = (json: string) =>
  (JSON.parse(json) as { best: { session: string }[] }).best.map(({ session }) => session);

if (by.includes('fts5')) {
  const file = join(root, 'recall.db');
  execFileSync(process.execPath, command('export', '--sqlite', file));
  const database = new sqlite.Database(file);
  database.exec(`create virtual table temp.said using fts5(session unindexed, text, tokenize = porter);
    insert into said select session_id, text from messages where kind not in ('thinking', 'notice')`);
  await report('SQLite FTS5', (query) => {
    const anyWord = query
      .match(/\w+/g)
      ?.map((word) => `"${word}"`)
      .join(' OR ');
    const rows = database.all(
      'select session from said where said match ? order by rank limit 200',
      anyWord,
    );
    return rows.map(({ session }) => session as string);
  });
  database.close();
}

if (by.includes('mcp')) {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { CLAUDE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR ?? root };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: command('mcp'), env }),
  );
  await report('MCP', async (query) => {
    const [reply] = (await client.callTool({ name: 'search', arguments: { query } })).content;
    return sessionsIn(reply?.type === 'text' ? reply.text : '');
  });
  await client.close();
}

if (by.includes('terminal'))
  await report('Terminal', (query) =>
    sessionsIn(String(execFileSync(process.execPath, command('search', query, '--json')))),
  );

if (by.includes('page')) {
  const browser = await chromium.launch({ executablePath: options.chromium });
  const server = spawn(process.execPath, command('preview', '--port', '0'));
  try {
    const page = await browser.newPage();
    await page.goto(
      `${/http\S+/.exec(String(await once(server.stdout, 'data')))?.[0] ?? ''}search/`,
    );
    const times: number[] = [];
    await report('Page', async (query) => {
      // A string, since the compiler would add helpers to a function that the page lacks.
      times.push(
        await page.evaluate<number>(`new Promise((resolve) => {
        const start = performance.now();
        const search = document.querySelector('archive-search');
        search.querySelector('input').value = ${JSON.stringify(query)};
        search.querySelector('form').requestSubmit();
        new MutationObserver(() => resolve(performance.now() - start)).observe(search, { attributeFilter: ['aria-busy'] });
      })`),
      );
      const paths = await page.$$eval('.rows h2 a', (links) =>
        links.map((link) => (link as HTMLAnchorElement).pathname),
      );
      return paths.map((path) => path.split('/')[2] ?? '');
    });
    const later = times
      .slice(1)
      .map(Math.round)
      .sort((a, b) => a - b);
    console.log(
      `Later queries: median ${later[later.length >> 1] ?? 0} ms, worst ${later.at(-1) ?? 0} ms`,
    );
  } finally {
    server.kill();
    await browser.close();
  }
}

// Every kind of page passes axe and fits its window. The lock's pages, the review page and the
// exported file are checked in their own tests, and so are the states that a reader opens.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { directoryRoute, fileHistory } from '../../src/model/path-routes.ts';
import { edit, write } from '../support/artefacts.ts';
import { axeViolations, browse, PHONE, scrollsSideways } from '../support/browser.ts';
import { ingested, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, checkout, succeed } from '../support/stemma.ts';

const DRAFT = '# Glaze trials\n\nCeladon crazed.\n';
const kiln = new Session('kiln');
const commit = (line) =>
  kiln.tool('Bash', { command: 'git commit -m "Log"' }, `[main ${line}] Log`);
const asked = kiln.user('Write up the trials.');
write(kiln, 'trials.md', DRAFT);
commit('1a2b3c4');
edit(kiln, 'trials.md', 'crazed', 'shivered', { originalFile: DRAFT });
commit('5d6e7f8');
kiln.note({ type: 'pr-link', prNumber: 7, prUrl: 'https://github.com/ana/shop/pull/7' });
kiln.assistant('Written up.');

// So deep a family has a second part.
const chain = [kiln];
for (let step = 1; step < 14; step += 1) {
  chain.push(chain.at(-1).fork(`step ${step}`));
  chain.at(-1).turn(`Take step ${step}.`, 'Taken.');
}
const regretted = new Session('regretted');
regretted.turn('Name the marmot.', 'Humphrey.');

const LISTS = [
  'sessions/',
  'weeks/',
  'artefacts/',
  'notes/',
  'files/',
  'commits/',
  'pull-requests/',
];

/** By their file in `src/site/views`. */
const PATHS = {
  Artefact: [`artefacts/${kiln.id}/trials.md/`],
  Changes: [`sessions/${kiln.id}/changes/`, `sessions/${kiln.id}/changes/5d6e7f8/`],
  Directories: ['directories/'],
  Directory: [directoryRoute('~/shop').slice(1)],
  Family: [`lineage/${kiln.id}/`],
  FamilyPart: [`lineage/${kiln.id}/~2/`],
  FileHistories: [fileHistory('~/shop/trials.md').route.slice(1)],
  Home: [''],
  Lineage: ['lineage/'],
  List: [...LISTS, 'sessions/?q=step', 'sessions/?q=walrus'],
  NotFound: ['404.html'],
  Note: ['notes/log/'],
  Redirect: [`lineage/${chain[1].id}/`],
  Search: ['search/', 'search/?q=trials'],
  Thread: [kiln, chain[1], regretted].map(({ id }) => `sessions/${id}/`),
  Usage: ['usage/', 'usage/2026-03/'],
  Week: ['weeks/2026-W09/'],
};

let site, empty, read;
beforeAll(async () => {
  const { root } = await ingested(writeSource([...chain, regretted]));
  const note = `---\ntags: [glaze]\n---\n# Log\n\n![[session:${kiln.id}#${asked}]]`;
  writeFiles({ 'content/notes/log.md': note }, root);
  await succeed(['remove', regretted.id, '--root', root]);
  ({ read } = await build(['--no-ingest'], root));
  [site, empty] = [await browse(root), await browse((await build(['--no-ingest'])).root)];
});
afterAll(() => Promise.all([site?.close(), empty?.close()]));

async function check(page, paths) {
  for (const path of paths) {
    await page.goto(path, { waitUntil: 'networkidle' });
    expect(await axeViolations(page), path).toEqual([]);
    expect(await scrollsSideways(page), path).toBe(false);
  }
}

test('no view is left out', () => {
  const views = readdirSync(join(checkout, 'src/site/views'));
  expect(Object.keys(PATHS).map((view) => `${view}.astro`)).toEqual(views.sort());
});

describe.for([{ colorScheme: 'light' }, { colorScheme: 'dark', viewport: PHONE }])(
  'in the $colorScheme theme',
  (options) => {
    test.for(Object.keys(PATHS))('%s', async (view) => {
      const page = await site.open('404.html', options);
      if (view === 'Redirect') {
        // As it shows in a browser that does not follow it.
        const [path] = PATHS.Redirect;
        const body = read(`/${path}`).replace(/<meta[^>]*"refresh"[^>]*>/, '');
        await page.route(`**/${path}`, (route) =>
          route.fulfill({ body, contentType: 'text/html' }),
        );
      }
      await check(page, PATHS[view]);
    });

    test('an empty archive', async () => {
      const page = await empty.open('404.html', options);
      await check(page, ['', 'sessions/', 'directories/', 'lineage/', 'usage/', 'search/']);
    });
  },
);

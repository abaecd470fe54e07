// What a reader is told agrees from page to page.
import { beforeAll, describe, expect, test } from 'vitest';
import { fileHistory } from '../../src/model/path-routes.ts';
import { filesBelow } from '../../src/util/files.ts';
import { write } from '../support/artefacts.ts';
import { elementsOf, parseHtml, textOf, withClass, withTag } from '../support/html.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build } from '../support/stemma.ts';

/** The `main` element and the title of each page, by its route. */
function pagesOf({ dist, read }) {
  const files = filesBelow(dist).filter((file) => file.endsWith('index.html'));
  return new Map(
    files.map((file) => {
      const page = parseHtml(read(`/${file}`));
      const [[main], [title]] = [withTag(page, 'main'), withTag(page, 'title')];
      return [`/${file.replace('index.html', '')}`, { main, title: textOf(title) }];
    }),
  );
}

const shown = (node) =>
  node.tagName === 'code' ? `<${textOf(node)}>` : (node.value ?? node.children.map(shown).join(''));

test('each page of an empty archive says so, sets its commands as code, and counts nothing', async () => {
  const pages = [...pagesOf(await build(['--no-ingest']))];
  const noSessions = 'There are no sessions yet. Run <stemma ingest>, and build again.';
  expect(
    Object.fromEntries(
      pages.map(([route, { main }]) => [route, shown(withClass(main, 'empty').at(-1))]),
    ),
  ).toEqual({
    '/': noSessions,
    '/sessions/': noSessions,
    '/search/': noSessions,
    '/weeks/': 'No session has a date yet.',
    '/directories/': 'No session has a directory yet.',
    '/lineage/':
      'No session has come from another yet. In Claude Code, fork one with </branch> or <claude --continue --fork-session>, and build again.',
    '/artefacts/': 'No session has written a document or a plan yet.',
    '/notes/':
      'There are no notes yet. Save a Markdown file in the notes folder, <content/notes/> by default, and build again.',
    '/files/': 'No session has read or edited a file yet.',
    '/commits/': 'No session has made a commit yet.',
    '/pull-requests/': 'No session has opened a pull request yet.',
    '/usage/': 'No session has token counts yet.',
  });
  expect(pages.flatMap(([, { main }]) => withClass(main, 'facts').map(textOf))).toEqual([]);
});

describe('a session of several days and pages', () => {
  const session = new Session('ledger');
  session.user('Write the ledgers');
  for (const name of ['a', 'b', 'c', 'd'])
    write(
      session,
      `/home/ana/shop/${name}.txt`,
      `${'A line of the ledger. '.repeat(9)}\n`.repeat(280),
    );
  session.time += 3 * 24 * 3600 * 1000;
  session.tool('Read', { file_path: '/home/ana/shop/a.txt' }, '1→A line');
  session.tool(
    'Bash',
    { command: 'git commit -m "Add up"' },
    '[main 1a2b3c4d5e] Add up\n 4 files changed',
  );
  // No browser takes this for a host.
  session.note({ type: 'pr-link', prNumber: 7, prUrl: 'https://forge.999/ana/shop/pull/7' });
  session.assistant('Added up.', {
    message: { usage: { input_tokens: 1, output_tokens: 1, cache_creation_input_tokens: 50 } },
  });
  const changes = `/sessions/${session.id}/changes/`;

  let pages;
  beforeAll(async () => (pages = pagesOf(await build(['--source', writeSource([session])]))));
  const textAt = (route) => textOf(pages.get(route).main);

  test('a later page has its number in its title', () => {
    expect([changes, `${changes}~2/`].map((route) => pages.get(route).title)).toEqual([
      'Changes in “Write the ledgers” · Stemma',
      'Changes in “Write the ledgers”, page 2 · Stemma',
    ]);
  });

  test.for([`/sessions/${session.id}/`, changes, '/commits/', '/weeks/2026-W10/'])(
    'its commit has the same name on %s',
    (route) => expect(textAt(route)).toMatch(/1a2b3c4d\s+Add up/),
  );

  test('its days read the same in the list and in the history of a file', () => {
    for (const route of ['/sessions/', fileHistory('~/shop/a.txt').page])
      expect(textAt(route)).toContain('1 – 4 Mar 2026');
  });

  test('its commit has no link to a forge whose address is invalid', () => {
    expect(textAt(changes)).not.toContain('forge.999');
  });

  test('the cache is not said to keep 0% for an hour', () => {
    expect(withClass(pages.get('/usage/').main, 'facts')[0].children.map(textOf)).toContain(
      '50 written to it',
    );
  });
});

test('a missing directory has one name, on its session and in its week', async () => {
  const session = new Session('adrift', { cwd: null });
  session.turn('Where are we?', 'At sea.');
  const pages = pagesOf(await build(['--source', writeSource([session])]));
  for (const route of [`/sessions/${session.id}/`, '/weeks/2026-W09/'])
    expect(textOf(pages.get(route).main)).toContain('Directory unknown');
});

test('an archive with one of everything counts in the singular', async () => {
  const session = new Session('single');
  session.user('Hi');
  session.assistant('Hello.', { message: { usage: { input_tokens: 0, output_tokens: 1 } } });
  const pages = pagesOf(await build(['--source', writeSource([session])]));
  const texts = [...pages.values()].flatMap(({ main }) => elementsOf(main).map(textOf));
  expect(texts).toContain('1 token');
  expect(texts.filter((text) => /(?:^| )1 [a-z]+s\b/.test(text))).toEqual([]);
});

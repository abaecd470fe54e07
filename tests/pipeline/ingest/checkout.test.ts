import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { remoteName } from '../../../src/model/checkout.ts';
import { readCheckout } from '../../../src/sources/checkout.ts';
import { addTombstones } from '../../../src/store/write.ts';
import { commit, git } from '../../support/git.ts';
import { archiveOf, ingested, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { scratch } from '../../support/stemma.ts';

test.for([
  ['https://ana:p@ss/w#rd@Forge.example:8443/acme/shop.git/', 'forge.example/acme/shop'],
  ['https://forge.example/acme/group/shop?token=abc', 'forge.example/acme/group/shop'],
  ['git@forge.example:acme/shop.git', 'forge.example/acme/shop'],
  ['ssh://git@forge.example:22/acme/shop', 'forge.example/acme/shop'],
  ['https://forge.example/[redacted:word]/shop', null],
  ['https://forge.example/../shop', null],
  ['/srv/git/shop.git', null],
  ['C:/git/shop', null],
  ['file:///srv/shop', null],
  ['ext::sh -c id', null],
])('the remote %s', ([address, name]) => expect(remoteName(address)).toBe(name));

const cloneOf = (url, folder) =>
  writeFiles({ '.git/HEAD': 'ref', '.git/config': `[remote "origin"]\n\turl = ${url}\n` }, folder);

function sessionIn(cwd) {
  const session = new Session(cwd, { cwd });
  session.turn('Count the stock', 'Done');
  return session;
}

const storedText = (archive) => Object.values(archive.stored()).join('');

test("git's own worktree is filed with its main checkout, and both with another clone", async () => {
  const [main, tree] = [scratch(), join(scratch(), 'fix')];
  git(main, 'init');
  commit(main);
  git(main, 'worktree', 'add', tree);
  mkdirSync(join(tree, 'web'));
  expect(readCheckout(join(tree, 'web'))).toEqual({ root: tree, main, remote: undefined });
  expect(readCheckout(join(tree, 'gone'))).toBeUndefined();

  const placesOf = async (...folders) => {
    const sessions = folders.map(sessionIn);
    const archive = await archiveOf((await ingested(writeSource(sessions))).run);
    return sessions.map(({ id }) => archive.sessions.get(id).place);
  };
  expect(await placesOf(main, join(tree, 'web'))).toEqual([main, `${main}/web`]);
  git(main, 'remote', 'add', 'origin', 'git@forge.example:acme/shop.git');
  expect(await placesOf(join(tree, 'web'), cloneOf('https://forge.example/acme/shop'))).toEqual([
    'forge.example/acme/shop/web',
    'forge.example/acme/shop',
  ]);
});

test('a checkout is stored without credentials, is never replaced, and goes with its session', async () => {
  const folder = cloneOf('https://ana:tulip@forge.example/acme/shop.git');
  const session = sessionIn(folder);
  const source = writeSource([session]);
  const { root, store } = await ingested(source);
  const again = () => {
    session.turn('More', 'Done');
    return ingested(writeSource([session], source), root);
  };

  cloneOf('https://forge.example/acme/other', folder);
  await again();
  rmSync(folder, { recursive: true });
  const archive = await again();
  expect(storedText(archive)).not.toMatch(/tulip|other/);
  expect((await archiveOf(archive.run)).sessions.get(session.id).checkout).toEqual({
    root: folder,
    remote: 'forge.example/acme/shop',
  });

  addTombstones(store, session.id, [{ session: true }]);
  cloneOf('https://forge.example/acme/shop', folder);
  expect(storedText(await again())).not.toContain('forge.example');
});

test("only the author's ingestion adds a checkout, and it is redacted", async () => {
  const folder = scratch();
  const session = sessionIn(folder);
  const root = writeFiles({ 'stemma.config.json': '{"redact":{"words":["acme"]}}' });
  await ingested(writeSource([session]), root);
  cloneOf('https://forge.example/acme/shop', folder);
  expect(storedText(await ingested(writeSource([session]), root, 'Ben'))).not.toContain('forge');

  const archive = await ingested(writeSource([session]), root);
  expect(storedText(archive)).toMatch(/"forge.example\/\[redacted:\w+\]\/shop"/);
  expect((await archiveOf(archive.run)).sessions.get(session.id).checkout.remote).toBeNull();
});

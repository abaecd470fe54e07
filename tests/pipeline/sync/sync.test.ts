import { chmodSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditStore } from '../../../src/pipeline/audit/audit.ts';
import { statusOf } from '../../../src/pipeline/sync/status.ts';
import { readText, remove } from '../../../src/util/files.ts';
import { commit, git } from '../../support/git.ts';
import { ingested, openRoot, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { scratch } from '../../support/stemma.ts';
import { reviewOf, team } from '../../support/team.ts';

function saying(name, prompt = `About the ${name}.`) {
  const session = new Session(name);
  session.turn(prompt, 'Noted.');
  return session;
}

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const follow = (root, { hint }) => git(root, ...hint.match(/`git ([^`]+)`/)[1].split(' '));

test('it stops while anything is unreviewed, and then pushes the store alone from a dirty tree', async () => {
  const { ana, ben, origin, history } = team();
  await ben.sync([saying('mill')]);
  writeFiles({ 'README.md': 'Half written\n', 'staged.md': 'Not yet\n' }, ana.root);
  git(ana.root, 'add', 'staged.md');
  const pond = saying('pond');
  await expect(ana.sync([pond], { yes: false })).rejects.toThrow('Not reviewed yet: 1 session.');
  expect(git(ana.root, 'log', '--all', '--patch')).not.toContain('pond');

  await (await reviewOf(ana.root)).decide({ action: 'keep-session', session: pond.id });
  expect(await ana.sync([pond], { yes: false })).toEqual([
    'Committed 1 session',
    'Pushed origin/main is up to date',
  ]);
  expect(history()).toContain('About the pond.');
  expect(git(origin, 'ls-tree', '--name-only', 'main')).toBe(
    '.gitattributes\nREADME.md\ncontent\n',
  );
  expect(git(ana.root, 'status', '--short')).toBe(' M README.md\nA  staged.md\n');

  pond.turn('And the weir?', 'Dry.');
  await expect(ana.sync([pond], { yes: false })).rejects.toThrow('1 session');
  expect((await reviewOf(ana.root)).sessions).toMatchObject([
    { isPushed: true, prompts: [{ text: 'And the weir?' }] },
  ]);
});

test('a push that a teammate overtakes is tried again, without what they withdrew meanwhile', async () => {
  const { ana, ben, history } = team();
  const pond = saying('pond');
  await ana.sync([pond]);
  await ben.sync();
  await ben.remove(pond.id);
  commit(ben.root);
  const hook = join(ana.root, '.git/hooks/pre-commit');
  writeFiles(
    { '.git/hooks/pre-commit': `#!/bin/sh\nunset GIT_INDEX_FILE\ngit -C '${ben.root}' push -q\n` },
    ana.root,
  );
  chmodSync(hook, 0o755);

  pond.turn('A later heron.', 'Noted.');
  expect(await ana.sync([pond])).toContain('Pulled 1 commit');
  expect(history()).not.toContain('heron');
  expect(ana.stored()).not.toMatch(/heron|About the pond/);
  expect(git(ana.root, 'status', '--short', '--branch')).toBe('## main...origin/main\n');
});

test('with no network it commits, and later refuses to push a commit whose text was redacted since', async () => {
  const { ana, ben, origin, history } = team();
  git(ana.root, 'remote', 'set-url', 'origin', join(scratch(), 'away'));
  const pond = saying('pond', 'Bill Quillon for it.');
  await expect(ana.sync([pond])).rejects.toThrow('Nothing was pushed to origin');
  expect(git(ana.root, 'show')).toContain('Quillon');

  git(ana.root, 'remote', 'set-url', 'origin', origin);
  await ben.sync([saying('mill')]);
  writeFiles({ 'stemma.local.json': '{"redact": {"words": ["Quillon"]}}' }, ana.root);
  const refusal = await failureOf(ana.sync([pond]));
  expect(refusal.message).toContain(`session ${pond.id}`);
  expect(history()).not.toContain(pond.id);

  follow(ana.root, refusal);
  await ana.sync([pond]);
  expect(history()).toContain('Bill [redacted:word] for it.');
  expect(history()).toContain('About the mill.');
  expect(history()).not.toContain('Quillon');
  expect(git(ana.root, 'status', '--short')).toBe('');
});

test('earlier commits of a session that only grew are pushed, and those of a dropped one are not', async () => {
  const { ana, history } = team();
  const [pond, diary] = [saying('pond'), saying('diary')];
  await ingested(writeSource([pond]), ana.root);
  commit(ana.root);
  pond.turn('More.', 'Yes.');
  await ana.sync([pond]);

  await ingested(writeSource([diary]), ana.root);
  commit(ana.root);
  await (await reviewOf(ana.root)).decide({ action: 'drop', session: diary.id });
  follow(ana.root, await failureOf(ana.sync([diary])));
  await ana.sync([diary]);
  expect(history()).not.toContain(diary.id);
});

test('withdrawn text that a merge brings back is a finding, and is never pushed', async () => {
  const { ana, ben, history } = team();
  const pond = saying('pond');
  await ana.sync([pond]);
  await ben.sync();
  await ben.remove(pond.id);
  await ben.sync();
  pond.turn('A later heron.', 'Noted.');
  await ingested(writeSource([pond]), ana.root);
  commit(ana.root);
  git(ana.root, 'pull', '--no-rebase', '--no-edit');
  const { findings } = await auditStore((await openRoot(ana.root)).run);
  expect(findings.map(({ kind }) => kind)).toEqual(Array(4).fill('withdrawn'));

  follow(ana.root, await failureOf(ana.sync([pond])));
  await ana.sync([pond]);
  expect(ana.stored()).not.toMatch(/heron|About the pond/);
  expect(history()).not.toContain('heron');
});

test("a teammate's redaction and one's own uncommitted additions both survive a pull", async () => {
  const { ana, ben, origin } = team();
  const pond = saying('pond', 'The gate opens with Xq7vK2mZp9LtR4wN today.');
  await ana.sync([pond]);
  await ben.sync();
  writeFiles({ 'stemma.config.json': '{"redact": {"patterns": ["Xq7\\\\w+"]}}' }, ben.root);
  await ben.sync();
  pond.turn('A later heron.', 'Noted.');
  await ingested(writeSource([pond]), ana.root);
  // With no source left, the store is all that there is.
  await ana.sync();
  const pushed = git(origin, 'show', `main:content/transcripts/${pond.id}/main.jsonl`);
  expect(
    pushed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).uuid),
  ).toEqual(pond.records.map(({ uuid }) => uuid));
  expect(pushed).not.toContain('Xq7vK2');
});

test('a conflict in a note leaves no merge under way', async () => {
  const { ana, ben } = team();
  for (const one of [ana, ben]) commit(writeFiles({ 'README.md': one.root }, one.root));
  await ben.sync();
  await expect(ana.sync([saying('pond')])).rejects.toThrow('Both changed README.md.');
  expect(readText(join(ana.root, 'README.md'))).toBe(ana.root);
  expect(git(ana.root, 'status', '--short')).toBe('');
});

test('status says what is new, soon deleted, unreviewed and unpushed', async () => {
  const { ana } = team();
  const [pushed, stored, fresh, old] = ['a', 'b', 'c', 'd'].map((name) => saying(name));
  await ana.sync([pushed]);
  await ingested(writeSource([stored]), ana.root);
  const home = writeFiles({ 'settings.json': '{"cleanupPeriodDays": 10}' });
  const project = writeSource([pushed, stored, fresh, old], join(home, 'projects/-shop'));
  const written = Date.now() / 1000 - 5 * 24 * 3600;
  utimesSync(join(project, `${old.id}.jsonl`), written, written);
  const status = await statusOf((await openRoot(ana.root)).run, { sources: [home] });
  expect(status).toMatchObject({ unreviewed: '1 session', unpushed: [stored.id] });
  expect(
    Object.fromEntries(status.unstored.map(({ id, deletedAt }) => [id, deletedAt !== null])),
  ).toEqual({ [fresh.id]: false, [old.id]: true });
});

test('text that was pushed redacted does not come back unseen when its rule goes', async () => {
  const { ana, history } = team();
  const pond = saying('pond', 'Tell Quillon that it is mangotree.');
  const own = (words, env) =>
    writeFiles(
      { 'stemma.local.json': JSON.stringify({ redact: { words, secretsFrom: ['env'] } }), env },
      ana.root,
    );
  own(['Quillon'], 'PASS=mangotree');
  await ana.sync([pond]);
  own([], 'PASS=another one');
  await expect(ana.sync([pond], { yes: false })).rejects.toThrow('Not reviewed yet: 1 session.');
  expect((await reviewOf(ana.root)).sessions[0].prompts).toMatchObject([
    { note: 'No longer redacted', text: 'Tell Quillon that it is [redacted:env].' },
  ]);
  expect(history()).not.toMatch(/Quillon|mangotree/);
});

test("a backup in the store, one's own settings and a deleted folder are never pushed", async () => {
  const { ana, history } = team();
  const pond = saying('pond');
  commit(writeFiles({ 'stemma.local.json': '{"redact": {"words": ["Quillon"]}}' }, ana.root));
  writeFiles({ [`content/transcripts/${pond.id}/main.jsonl.bak`]: 'A backup' }, ana.root);
  follow(ana.root, await failureOf(ana.sync([pond])));
  await ana.sync([pond]);
  expect(history()).not.toMatch(/Quillon|A backup/);

  git(ana.root, 'switch', '--create', 'notes');
  expect((await reviewOf(ana.root)).sessions).toEqual([]);
  remove(join(ana.root, 'content/transcripts', pond.id));
  follow(ana.root, await failureOf(ana.sync()));
  expect(ana.stored()).toContain('About the pond.');
});

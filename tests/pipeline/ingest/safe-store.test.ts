import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditStore } from '../../../src/pipeline/audit/audit.ts';
import { prepare } from '../../../src/pipeline/build/prepare.ts';
import { checkStore } from '../../../src/pipeline/ingest/ingest.ts';
import { sizeWarnings } from '../../../src/pipeline/ingest/notices.ts';
import { readArchive } from '../../../src/pipeline/load/load.ts';
import { withdrawTarget } from '../../../src/pipeline/remove/remove.ts';
import { git } from '../../support/git.ts';
import { IMAGE, ingested, openRoot, spilledTo, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { team, textIn } from '../../support/team.ts';

const pond = new Session('pond');
pond.turn('Ask Quillon about the pond.', 'It is full.');
pond.user([IMAGE]);
pond.tool('Bash', { command: 'survey' }, 'a heron stood there\n'.repeat(50));

const withRules = (root, redact) =>
  openRoot(writeFiles({ 'stemma.config.json': JSON.stringify({ redact }) }, root));
const shownBy = (run) => readArchive(run, (_, { workspace }) => textIn(workspace.store));

test.for([
  [{ patterns: ['CASE-\\d+|.+'] }, 'heron'],
  [{ toolOutput: true }, 'heron'],
  [{ images: true }, '.png'],
])(
  '%j hides its text at once, and deletes it only when that is confirmed',
  async ([rules, text]) => {
    const { root, stored } = await ingested(writeSource([pond]));
    const before = stored();
    const { run, warnings } = await withRules(root, rules);
    expect(await shownBy(run)).not.toContain(text);
    await withdrawTarget(run, pond.id, true);
    const built = await prepare(run, { ingest: false, sources: [] });
    expect(textIn(built.run.workspace.store)).not.toContain(text);
    expect(warnings).toEqual([expect.stringContaining('--rewrite-store')]);
    expect(stored()).toEqual(before);
    expect(await shownBy((await withRules(root, {})).run)).toContain(text);

    await checkStore((await withRules(root, rules)).run, 'rewrite');
    expect(JSON.stringify(stored())).not.toContain(text);
  },
);

test('a small change is written by the next run that writes, and a large one where the source is left', async () => {
  const source = writeSource([pond]);
  const { root, store } = await ingested(source);
  const { run } = await withRules(root, { patterns: ['Quill\\w+'] });
  expect(await shownBy(run)).not.toContain('Quillon');
  expect(textIn(store)).toContain('Quillon');
  await checkStore(run);
  expect(textIn(store)).not.toContain('Quillon');

  await withRules(root, { toolOutput: true });
  expect((await ingested(source, root)).warnings).toEqual([]);
  expect(textIn(store)).not.toContain('heron');
});

test('a source whose messages were blanked erases nothing', async () => {
  const { root, stored } = await ingested(writeSource([pond]));
  const before = stored();
  const blanked = Object.assign(new Session('pond'), { records: structuredClone(pond.records) });
  blanked.records[0].message.content = '';
  blanked.records[1].message.content = [];
  blanked.records.at(-1).message.content[0].content = '[cleared]';
  const { warnings } = await ingested(writeSource([blanked]), root);
  expect(warnings).toEqual([expect.stringContaining('lost the text of 3 messages')]);
  expect(stored()).toEqual(before);
});

test("one's own settings apply to one's own sessions, and stay out of git", async () => {
  const { ana, ben } = team();
  const session = (name, cwd, prompt) => {
    const made = new Session(name, { cwd });
    made.turn(prompt, 'Noted.');
    return made;
  };
  await ben.sync([session('bens', '/home/ben/home', 'Ben met Quillon.')]);
  await ana.sync([session('early', '/home/ana/shop', 'Earlier I met Quillon.')]);
  const local = {
    sources: [
      writeSource([
        session('new', '/home/ana/shop', 'Quillon says marmalade9 in production.'),
        session('private', '/home/ana/home', 'Mine.'),
      ]),
    ],
    exclude: { directories: ['~/home'] },
    redact: { words: ['Quillon'], secretsFrom: ['../missing.env'] },
  };
  writeFiles({ 'stemma.local.json': JSON.stringify(local) }, ana.root);
  await expect(ana.sync()).rejects.toThrow('missing.env does not exist');
  const env = writeFiles({ '.env': '\ufeffexport PHRASE="marmalade9"\r\nMODE=production\r\n' });
  local.redact.secretsFrom = [join(env, '.env')];
  writeFiles({ 'stemma.local.json': JSON.stringify(local) }, ana.root);
  const { run } = await openRoot(ana.root);
  expect((await auditStore(run)).findings).toMatchObject([{ kind: 'word' }]);

  await ana.sync();
  const { catalogue } = await openRoot(ana.root);
  expect((await catalogue()).sessions.map(({ title }) => title).sort()).toEqual([
    'Ben met Quillon.',
    'Earlier I met [redacted:word].',
    '[redacted:word] says [redacted:env] in production.',
  ]);
  expect(git(ana.root, 'status', '--short')).toBe('');
});

test('a directory is named when a tracked store first gets it', async () => {
  const { ana } = team();
  const [again, elsewhere] = [
    new Session('again'),
    new Session('else', { cwd: '/home/ana/taxes' }),
  ];
  for (const one of [again, elsewhere]) one.turn('Hello.', 'Yes.');
  expect((await ingested(writeSource([pond]), ana.root)).report.newDirectories).toEqual(['~/shop']);
  expect((await ingested(writeSource([again, elsewhere]), ana.root)).report.newDirectories).toEqual(
    ['~/taxes'],
  );
  expect((await ingested(writeSource([pond]))).report.newDirectories).toEqual([]);
});

test("a stored file near GitHub's limit is warned of", () => {
  const store = writeFiles({ 'big/main.jsonl': '', 'big/meta.jsonl': '' });
  truncateSync(join(store, 'big/main.jsonl'), 85e6);
  expect(sizeWarnings(store, 'big')).toEqual([expect.stringContaining('big/main.jsonl is 85')]);
});

test("a mistyped rule spares a saved output and the author's name, which the source no longer has", async () => {
  const session = new Session('spilled');
  session.user('Look.');
  session.tool('Bash', { command: 'survey' }, spilledTo('/x/tool-results/out.txt'));
  const output = { [`${session.id}/tool-results/out.txt`]: 'a heron stood there\n'.repeat(50) };
  const { root, stored } = await ingested(writeSource([session], writeFiles(output)));
  const before = stored();
  for (const rules of [{ toolOutput: true }, { patterns: ['.+'] }]) {
    await withRules(root, rules);
    expect((await ingested(writeSource([session]), root)).warnings).toEqual([
      expect.stringContaining('--rewrite-store'),
    ]);
  }
  const name = (file) => Object.keys(before).find((path) => path.includes(file));
  for (const file of ['meta', 'outputs']) expect(stored()[name(file)]).toBe(before[name(file)]);
});

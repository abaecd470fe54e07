import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withdrawTarget } from '../../../src/pipeline/remove/remove.ts';
import { mostRedacted } from '../../../src/redact/combine.ts';
import { remove } from '../../../src/util/files.ts';
import { commit, git } from '../../support/git.ts';
import { IMAGE, ingested, openRoot } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { reviewOf, team, textIn } from '../../support/team.ts';

const [GATE, SHED, YARD] = ['Xq7vK2mZp9LtR4wN', 'bT5hW8cJd3YsQ6fG', 'Zr4nM7kVx2PgL9sD'];

function saying(name, ...prompts) {
  const session = new Session(name);
  for (const prompt of prompts) session.turn(prompt, 'Noted.');
  return session;
}

const valuesOf = ({ suspects }) =>
  suspects.flatMap(({ value, isKept }) => (isKept ? [] : value)).sort();

test('it lists sessions, images, files and each suspect once, and writes nothing', async () => {
  const pond = saying('pond', `Open it with ${GATE} please.`);
  const pictured = pond.user([{ type: 'text', text: 'Look.' }, IMAGE]);
  const read = pond.tool('Read', { file_path: '/home/ana/shop/.env.local' }, '1\tCOLOUR=red');
  const shown = pond.tool('Bash', { command: 'cd x && cat keys/deploy.pem | wc' }, '3');
  pond.tool('Read', { file_path: '/home/ana/shop/.env.example' }, '1\tCOLOUR=');
  const fork = pond.fork('fork');
  fork.turn(`Again with ${GATE}.`, 'Noted.');
  const archive = await ingested(writeSource([pond, fork]));
  const before = archive.stored();

  const { sessions, suspects, images, files } = await reviewOf(archive.root);
  expect(sessions.map(({ directory, prompts }) => [directory, prompts.length])).toEqual([
    ['~/shop', 2],
    ['~/shop', 1],
  ]);
  expect(suspects).toMatchObject([
    {
      value: GATE,
      session: pond.id,
      message: pond.records[0].uuid,
      before: 'Open it with ',
      sessions: 2,
    },
  ]);
  expect(images).toMatchObject([{ session: pond.id, message: pictured }]);
  expect(files.map(({ message, path }) => [message, path])).toEqual([
    [read, '~/shop/.env.local'],
    [shown, 'keys/deploy.pem'],
  ]);
  expect(archive.stored()).toEqual(before);
});

test('decisions outlast a new store and a removal, reach later sessions, and hold no value', async () => {
  const [pond, other] = [
    saying('pond', `Try ${GATE} or ${SHED} or ${YARD} now.`),
    saying('other', 'Hello.'),
  ];
  const source = writeSource([pond, other]);
  const { root, store } = await ingested(source);
  const review = await reviewOf(root);
  // The first redaction moves the other two along their line.
  const left = await review.decide(
    { action: 'redact', value: GATE },
    { action: 'keep', value: SHED },
    { action: 'redact', value: YARD },
  );
  expect(valuesOf(left)).toEqual([]);
  const expected = `Try [redacted:reviewed] or ${SHED} or [redacted:reviewed] now.`;
  expect(textIn(store)).toContain(expected);
  expect(textIn(join(root, '.stemma-review'))).not.toMatch(/Xq7v|bT5h|Zr4n/);

  await withdrawTarget((await openRoot(root)).run, other.id, false);
  remove(join(store, pond.id));
  await ingested(writeSource([saying('later', `Was it ${YARD}, or ${SHED}?`)], source), root);
  expect(textIn(store)).toContain(expected);
  expect(textIn(store)).toContain(`Was it [redacted:reviewed], or ${SHED}?`);
  expect(valuesOf(await reviewOf(root))).toEqual([]);
});

test("a redacted value does not come back from another machine's source", async () => {
  const pond = saying('pond', 'Ring me on +44 20 7946 0958 today.');
  const { root, store } = await ingested(writeSource([pond]));
  await (await reviewOf(root)).decide({ action: 'redact', value: '+44 20 7946 0958' });
  remove(join(root, '.stemma-review'));
  pond.turn('More.', 'Yes.');
  await ingested(writeSource([pond]), root);
  expect(textIn(store)).toContain('Ring me on [redacted:reviewed] today.');
});

test('a dropped session leaves no trace, also if it was staged, and is not stored again', async () => {
  const { ana } = team();
  const [diary, pond] = [saying('diary', 'Dear diary.'), saying('pond', 'Hello.')];
  const source = writeSource([diary, pond]);
  await ingested(source, ana.root);
  git(ana.root, 'add', '--all');
  expect(
    (await (await reviewOf(ana.root)).decide({ action: 'drop', session: diary.id })).sessions,
  ).toMatchObject([{ id: pond.id }]);
  expect(git(ana.root, 'diff', '--cached')).not.toContain(diary.id);
  diary.turn('More.', 'Yes.');
  await ingested(writeSource([diary], source), ana.root);
  commit(ana.root);
  expect(git(ana.root, 'show')).toContain(pond.id);
  expect(git(ana.root, 'show')).not.toContain(diary.id);
});

test("dropping reaches a fork's copy, a pushed session is withdrawn, and a message can go alone", async () => {
  const { ana } = team();
  const [pushed, diary] = [saying('pushed', 'An early otter.'), saying('diary', 'Dear diary.')];
  await ana.sync([pushed]);
  pushed.turn('A later otter.', 'Noted.');
  const fork = diary.fork('fork');
  fork.turn('Keep this kestrel.', 'Noted.');
  const slip = fork.user(`A slip: ${GATE}`);
  const source = writeSource([pushed, diary, fork]);
  await ingested(source, ana.root);
  const left = await (
    await reviewOf(ana.root)
  ).decide(
    { action: 'drop', session: diary.id },
    { action: 'drop', session: pushed.id },
    { action: 'withdraw', session: fork.id, message: slip },
  );
  expect(left).toMatchObject({
    suspects: [],
    sessions: [{ id: fork.id, prompts: [{ text: 'Keep this kestrel.' }] }],
  });
  const { catalogue } = await ingested(source, ana.root);
  expect(ana.stored()).not.toMatch(/otter|Dear diary|A slip/);
  expect(ana.stored()).toContain(`${pushed.id}/withdrawn.jsonl`);
  expect((await catalogue()).sessions.map(({ id }) => id)).toEqual([fork.id]);
});

test('keeping one image of a message leaves its other images to be decided', async () => {
  const session = new Session('album');
  const data = Buffer.concat([Buffer.from(IMAGE.source.data, 'base64'), Buffer.from('other')]);
  const other = { ...IMAGE, source: { ...IMAGE.source, data: data.toString('base64') } };
  const message = session.user([{ type: 'text', text: 'Look.' }, IMAGE, other]);
  const review = await reviewOf((await ingested(writeSource([session]))).root);
  const item = review.images[0].file;
  const { images } = await review.decide({
    action: 'keep-item',
    session: session.id,
    message,
    item,
  });
  expect(images.map(({ isKept }) => isKept)).toEqual([true, false]);
});

test('dropping reaches a fork that was stored after the review began', async () => {
  const pond = saying('pond', 'Drain the tarn.');
  const fork = pond.fork('fork');
  fork.turn('Fill it again.', 'Noted.');
  const { root, stored } = await ingested(writeSource([pond]));
  const review = await reviewOf(root);
  await review.decide({ action: 'keep-session', session: pond.id });
  await ingested(writeSource([fork]), root);
  await review.decide({ action: 'drop', session: pond.id });
  expect(Object.values(stored()).join()).toContain('Fill it again');
  expect(Object.values(stored()).join()).not.toContain('tarn');
});

test('a kept session comes back for any new prompt, also one that was taken back', async () => {
  const pond = saying('pond', 'Hello.');
  const { root } = await ingested(writeSource([pond]));
  await (await reviewOf(root)).decide({ action: 'keep-session', session: pond.id });
  for (const operation of ['enqueue', 'popAll'])
    pond.note({
      type: 'queue-operation',
      operation,
      content: 'Second thoughts.',
      timestamp: '2026-03-01T10:00:00Z',
    });
  await ingested(writeSource([pond]), root);
  expect((await reviewOf(root)).sessions).toMatchObject([
    {
      isKept: false,
      prompts: [{ text: 'Hello.' }, { text: 'Second thoughts.', note: 'Typed, but not sent' }],
    },
  ]);
});

test('two copies of a record give one that is redacted wherever either is', () => {
  const [M, said] = ['[redacted:reviewed]', (text) => JSON.stringify({ uuid: 'a', text })];
  const copies = [
    said(`Try ${M} or ${SHED}, on +44 20 7946 0958 now`),
    said(`Try ${GATE} or ${M}, on ${M} now`),
  ];
  for (const [a, b] of [copies, copies.toReversed()])
    expect(mostRedacted(a, b)).toBe(said(`Try ${M} or ${M}, on ${M} now`));
});

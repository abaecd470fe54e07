import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { rowOf } from '../../src/emit/pages/lists.ts';
import { archiveOf, ingested, readBack, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';

async function entryOf(write) {
  const main = new Session('entry');
  write(main);
  return (await (await readBack(main.jsonl)).catalogue()).sessions[0];
}

const titlesIn = async (archive) =>
  (await archive.catalogue()).sessions.map(({ title }) => title).sort();

describe('titles', () => {
  test('pass over a caveat, /clear and editor context', async () => {
    const { title, prompts } = await entryOf((main) => {
      main.user('<local-command-caveat>Ignore</local-command-caveat>', { isMeta: true });
      main.user('<command-name>/clear</command-name><command-args></command-args>');
      main.add({
        type: 'system',
        subtype: 'local_command',
        content: '<local-command-stdout></local-command-stdout>',
      });
      main.turn('<ide_opened_file>a.ts</ide_opened_file>Fix the cart', 'Fixed');
    });
    expect({ title, prompts }).toEqual({ title: 'Fix the cart', prompts: 1 });
  });

  test.for([
    ['Implement the following plan:\n\n# Faster carts\nStep one', 'Faster carts'],
    [
      '<command-message>r</command-message><command-name>/review</command-name><command-args>12</command-args>',
      '/review 12',
    ],
    [`${'a'.repeat(88)}😀 and more`, `${'a'.repeat(88)}…`],
  ])('clean the prompt %#', async ([prompt, title]) => {
    expect((await entryOf((main) => main.turn(prompt, 'Done'))).title).toBe(title);
  });

  test.for([
    [1, 'Hello'],
    [2, 'Summary'],
    [3, 'Generated'],
    [5, 'Renamed'],
  ])('with the first %i kinds of title record give "%s"', async ([count, title]) => {
    const entry = await entryOf((main) => {
      const leafUuid = main.turn('Hello', 'Hi');
      const notes = [
        { type: 'summary', summary: 'API Error: 401', leafUuid },
        { type: 'summary', summary: 'Summary', leafUuid },
        { type: 'ai-title', aiTitle: 'Generated' },
        { type: 'custom-title', customTitle: 'Named' },
        { type: 'custom-title', customTitle: 'Renamed' },
      ];
      for (const note of notes.slice(0, count)) main.note(note);
    });
    expect(entry.title).toBe(title);
  });

  test.for(['together', 'owner first', 'holder first'])(
    'go to the session that a stray summary is about: %s',
    async (order) => {
      const [owner, holder] = [new Session('owner'), new Session('holder')];
      holder.note({
        type: 'summary',
        summary: 'About the owner',
        leafUuid: owner.turn('Own', 'Ok'),
      });
      holder.note({ type: 'summary', summary: 'About nobody', leafUuid: 'gone' });
      holder.turn('Held', 'Ok');
      const source = writeSource(
        { together: [owner, holder], 'owner first': [owner], 'holder first': [holder] }[order],
      );
      const { root } = await ingested(source);
      const late = { together: [], 'owner first': [holder], 'holder first': [owner] }[order];
      const archive = await ingested(writeSource(late, source), root);
      expect(await titlesIn(archive)).toEqual(['About the owner', 'Held']);
      expect(archive.stored()).toEqual((await ingested(source)).stored());
    },
  );

  test.for([0, 1])(
    'reach their session when the files are ingested one by one, from %i',
    async (first) => {
      const [owner, holder] = [new Session('owner'), new Session('holder')];
      holder.note({
        type: 'summary',
        summary: 'About the owner',
        leafUuid: owner.turn('Own', 'Ok'),
      });
      holder.turn('Held', 'Ok');
      const sources = [owner, holder].map((session) => writeSource([session]));
      const { root } = await ingested(sources[first]);
      expect(await titlesIn(await ingested(sources[1 - first], root))).toEqual([
        'About the owner',
        'Held',
      ]);
    },
  );

  test('tell two forks apart', async () => {
    const parent = new Session('parent');
    parent.turn('Start', 'Ok');
    parent.note({ type: 'custom-title', customTitle: 'Cart' });
    const forks = ['Red', 'Blue'].map((colour) => {
      const fork = parent.fork(colour);
      fork.turn(colour, 'Ok');
      return fork;
    });
    expect(await titlesIn(await ingested(writeSource([parent, ...forks])))).toEqual([
      'Cart',
      'Cart: Blue',
      'Cart: Red',
    ]);
  });
});

test("tokens count each reply once, at its largest, with subagents' and without inherited ones", async () => {
  const parent = new Session('parent');
  parent.user('Start');
  for (const output_tokens of [1, 40]) {
    const usage = {
      input_tokens: 5,
      output_tokens,
      cache_creation_input_tokens: 7,
      cache_creation: { ephemeral_5m_input_tokens: 7 },
    };
    parent.assistant(`Part ${output_tokens}`, { message: { id: 'm', usage } });
  }
  parent.user([{ type: 'tool_result', content: 'x' }], {
    toolUseResult: { usage: { output_tokens: 999 } },
  });
  parent.assistant('Partial', { message: { model: '<synthetic>' } });
  const fork = parent.fork('fork');
  fork.turn('Other', 'Ok');
  const agent = new Session('agent');
  agent.turn('Task', 'Done');
  const source = writeFiles({ [`${parent.id}/subagents/agent-a.jsonl`]: agent.jsonl });
  const { usage, sessions } = await (
    await ingested(writeSource([parent, fork], source))
  ).catalogue();
  expect(usage).toEqual({ input: 11, output: 60, cacheRead: 200, cacheWrite: 7 });
  expect(sessions.map((one) => [one.id, one.usage.output, one.models])).toEqual([
    [fork.id, 10, ['claude-test']],
    [parent.id, 50, ['claude-test']],
  ]);
});

describe('dates', () => {
  test("span a session's own records, in any order, and leave out injected ones", async () => {
    const entry = await entryOf((main) => {
      main.user('Caveat: old', { isMeta: true, timestamp: '2020-01-01T00:00:00Z' });
      main.user('Hello', { timestamp: '2026-03-02T10:00:00Z' });
      main.assistant('Hi', { timestamp: '2026-03-02T09:00:00Z' });
    });
    expect(entry).toMatchObject({
      startedAt: '2026-03-02T09:00:00.000Z',
      endedAt: '2026-03-02T10:00:00.000Z',
    });
  });

  test.for([
    ['2026-03-01T18:00:00+09:00', '2026-03-01T09:00:00.000Z'],
    ['2026-03-01T09:00:00', '2026-03-01T09:00:00.000Z'],
    [1772355600000, '2026-03-01T09:00:00.000Z'],
    ['step 5', null],
    ['2026-13-45T00:00:00Z', null],
    [undefined, null],
  ])('the timestamp %s is %s in any time zone', async ([timestamp, startedAt]) => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    onTestFinished(() => vi.unstubAllEnvs());
    expect((await entryOf((main) => main.user('Hello', { timestamp }))).startedAt).toBe(startedAt);
  });
});

test("a row's excerpt goes on from a title that was cut, and shows no Markdown marks", async () => {
  const [wordy, pasted] = [
    new Session('wordy'),
    new Session('pasted', { start: '2026-02-01T09:00:00Z' }),
  ];
  wordy.turn(`${'Count the crates, '.repeat(5)}and then the pears.`, 'Done.');
  pasted.turn('# Fix it\n\n## Context\n\n- **Tool:** the till', 'Done.');
  const { sessions } = await archiveOf((await ingested(writeSource([wordy, pasted]))).run);
  expect([...sessions.values()].map((session) => rowOf(session).excerpt)).toEqual([
    '…crates, and then the pears.',
    'Fix it · Context · Tool: the till',
  ]);
});

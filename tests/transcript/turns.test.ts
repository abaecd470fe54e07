import { expect, test } from 'vitest';
import { readTranscript } from '../../src/transcript/transcript.ts';
import { readBack, story } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';

const branches = ({ main }) =>
  main.turns.flatMap(({ items, abandoned }) =>
    abandoned ? `${abandoned.kind} ${items[0].text}` : [],
  );

/** A session with one turn, whose reply the case can go back to. */
function after(write) {
  const main = new Session('turns');
  write(main, main.turn('First', 'One'));
  return readBack(main.jsonl);
}

test('an answered branch that was left is one rewind, with all its turns', async () => {
  const transcript = await after((main, fork) => {
    main.turn('Left', 'Two');
    main.turn('Further', 'Three');
    main.leaf = fork;
    main.turn('Kept', 'Four');
  });
  expect(branches(transcript)).toEqual(['rewind Left', 'rewind Further']);
  expect(transcript.rewinds).toHaveLength(1);
  expect(transcript.told).toHaveLength(8);
});

test('a rewind can go back to before the first prompt', async () => {
  const transcript = await after((main) => {
    main.leaf = null;
    main.turn('Again', 'Two');
  });
  expect(branches(transcript)).toEqual(['rewind First']);
});

test('a prompt cancelled before any real reply is a resubmit, not a rewind', async () => {
  const transcript = await after((main, fork) => {
    main.user('Tpyo');
    main.assistant('No response requested.', { message: { model: '<synthetic>' } });
    main.leaf = fork;
    main.turn('Typo', 'Two');
  });
  expect(branches(transcript)).toEqual(['resubmit Tpyo']);
  expect(transcript.rewinds).toEqual([]);
  expect(transcript.told.join()).not.toContain('No response');
});

test.for(
  Object.entries({
    'parallel calls': (main, fork) => {
      main.tool('Read', {}, 'a');
      main.leaf = fork;
      main.tool('Read', {}, 'b');
      main.turn('Next', 'Two');
    },
    'a late queued message': (main, fork) => {
      const live = main.turn('Next', 'Two');
      main.user('Late', { parentUuid: fork });
      main.assistant('More', { parentUuid: live });
    },
    'a compaction whose parent is missing': (main) => {
      main.add({
        type: 'system',
        subtype: 'compact_boundary',
        parentUuid: null,
        logicalParentUuid: 'gone',
      });
      main.user('So far', { isCompactSummary: true });
      main.turn('Next', 'Two');
    },
    'prompts hung from one caveat': (main) => {
      const caveat = main.user('Caveat: local commands', { isMeta: true });
      main.turn('Next', 'Two');
      main.leaf = caveat;
      main.turn('Last', 'Three');
    },
  }),
)('%s: no branch', async ([, write]) => {
  const transcript = await after(write);
  expect(branches(transcript)).toEqual([]);
  expect(transcript.told).toEqual(
    expect.arrayContaining(['prompt: First', 'prompt: Next', 'reply: Two']),
  );
});

test('a replayed prompt is shown once', async () => {
  const transcript = await after((main, fork) => {
    main.turn('Next', 'Two');
    main.user('Next', { parentUuid: fork, timestamp: main.records.at(-2).timestamp });
    main.assistant('More');
  });
  expect(transcript.told.slice(2)).toEqual(['prompt: Next', 'reply: Two', 'reply: More']);
  expect(branches(transcript)).toEqual([]);
});

test('a repeated block is dropped, but a reply may say just what was thought', async () => {
  const [thought, text] = [
    { type: 'thinking', thinking: 'Run it' },
    { type: 'text', text: 'Run it' },
  ];
  const { told } = await after((main) => {
    for (const blocks of [[thought], [text], [thought, text]])
      main.assistant(blocks, { message: { id: 'm' } });
  });
  expect(told.slice(2)).toEqual(['thinking: Run it', 'reply: Run it']);
});

test('what nobody typed is no prompt, and prose may quote a tag', async () => {
  const { told } = await after((main) => {
    main.user('<system-reminder>Note</system-reminder>\nWhy <bash-input>?');
    main.user('<bash-input>ls</bash-input>');
    main.user('<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>');
    main.user('[Request interrupted by user]');
  });
  expect(told.slice(2)).toEqual([
    'reminder: Note',
    'prompt: Why <bash-input>?',
    'shell: ls',
    'output: a',
    'interruption: ',
  ]);
});

test('a long chain does not exhaust the stack', () => {
  const main = Array.from({ length: 20_000 }, (_, n) => ({
    type: 'user',
    uuid: `u${n}`,
    parentUuid: `u${n - 1}`,
    message: { content: 'Go on' },
  }));
  expect(
    story(readTranscript({ main, subagents: new Map(), meta: { source: 'claude-code' } }).main),
  ).toHaveLength(20_000);
});

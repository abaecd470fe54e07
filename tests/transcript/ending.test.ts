import { describe, expect, test } from 'vitest';
import { proseExcerpt } from '../../src/transcript/excerpt.ts';
import { archiveOf, readBack } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';

async function summaryOf(go) {
  const session = new Session('ferry');
  go(session);
  return (await archiveOf((await readBack(session.jsonl)).run)).sessions.get('one');
}

const notice = (task) =>
  `<task-notification>\n<task-id>${task}</task-id>\n<summary>Done</summary>\n</task-notification>`;
const background = (s) =>
  s.tool('Bash', { command: 'make' }, 'Started', { structured: { backgroundTaskId: 'b1' } });
const edit = (s) => s.tool('Write', { file_path: '/a.ts', content: 'x' }, 'Written');
const refused = { isError: true };

test.for([
  ['an answer', (s) => s.assistant('Launched.'), undefined, 'Launched.'],
  [
    'an answer and /exit',
    (s) => [s.assistant('Launched.'), s.user('<command-name>/exit</command-name>')],
    undefined,
    'Launched.',
  ],
  [
    "a teammate's request",
    (s) => [
      s.assistant('Launched.'),
      s.user('<teammate-message teammate_id="lead">\nNow moor it\n</teammate-message>'),
    ],
    'No answer to “Now moor it”',
    undefined,
  ],
  [
    'an aside on a task that was stopped',
    (s) => {
      background(s);
      s.assistant('Launched.');
      s.turn(
        notice('b1').replace('<summary>', '<status>killed</status><summary>'),
        'Only the old server.',
      );
    },
    undefined,
    'Launched.',
  ],
  ['nothing', () => {}, 'No answer to “Launch it”', undefined],
  [
    'a call',
    (s) => s.tool('Bash', { command: 'launch' }, 'ok'),
    'No closing reply: the record stops at a Bash call.',
    undefined,
  ],
  [
    'a failed call',
    (s) => s.tool('Bash', {}, 'Exit code 1', refused),
    'A failure: the last Bash call failed, and no reply followed.',
    undefined,
  ],
  [
    'an API error',
    (s) => {
      s.assistant('Launching.');
      s.tool('Bash', {}, 'Exit code 1', refused);
      s.assistant('API Error: 529', { isApiErrorMessage: true, message: { model: '<synthetic>' } });
    },
    'A failure: API Error: 529',
    'Launching.',
  ],
  [
    'Esc',
    (s) => [s.assistant('Launching'), s.user('[Request interrupted by user]')],
    'An interruption.',
    'Launching',
  ],
  [
    'a plan that was handed off',
    (s) => {
      s.tool(
        'ExitPlanMode',
        { plan: '# A `new` ramp\nPour it.' },
        "The user doesn't want to proceed.",
        refused,
      );
      s.user('[Request interrupted by user for tool use]');
    },
    'A plan: A new ramp',
    undefined,
  ],
  [
    'an aside on a late notice',
    (s) => {
      background(s);
      edit(s);
      s.assistant('Launched.');
      s.turn(notice('b1'), 'That was an old build.');
    },
    undefined,
    'Launched.',
  ],
  [
    'an answer to the notice that it waited for',
    (s) => {
      edit(s);
      background(s);
      s.assistant('Building.');
      s.turn(notice('b1'), 'It built.');
    },
    undefined,
    'It built.',
  ],
  [
    'an answer to two notices, of which it waited for the first',
    (s) => {
      background(s);
      s.assistant('Building.');
      s.user(notice('b1'));
      s.turn(notice('b0'), 'It built.');
    },
    undefined,
    'It built.',
  ],
  [
    "an answer to a teammate's message, with a notice between",
    (s) => {
      s.assistant('Asked the crew.');
      s.user('<teammate-message teammate_id="mate">\nAll aboard.\n</teammate-message>');
      s.turn(notice('b0'), 'We have left.');
    },
    undefined,
    'We have left.',
  ],
  [
    'work that a late notice set off',
    (s) => {
      s.assistant('Launched.');
      s.user(notice('b0'));
      edit(s);
      s.assistant('It had failed, and is mended.');
    },
    undefined,
    'It had failed, and is mended.',
  ],
])('a last prompt followed by %s', async ([, go, verdict, excerpt]) => {
  const { ownBranch } = await summaryOf((session) => {
    session.turn('Build the ferry', 'Ready to launch.');
    session.user('Launch it');
    go(session);
  });
  expect([ownBranch.ended.verdict, ownBranch.ended.excerpt]).toEqual([verdict, excerpt]);
});

describe('where the first prompt says nothing', () => {
  const bare = '<command-name>/survey</command-name>';

  test.for([bare, 'hi', 'ls -lah', 'Hi, how are you?', '1', 'ok, continue'])(
    '%j gives way to the next',
    async (first) => {
      const { title, opening } = await summaryOf((s) => [
        s.turn(first, 'Yes?'),
        s.turn('Mend the hull', 'Done.'),
      ]);
      expect([title, opening.excerpt]).toEqual(['Mend the hull', 'Mend the hull']);
    },
  );

  test.for(['lint fails', '船を直す', 'rebuild-the-index'])('%j says enough', async (first) => {
    expect(
      (await summaryOf((s) => [s.turn(first, 'Yes?'), s.turn('Mend the hull', 'Done.')])).title,
    ).toBe(first);
  });

  test.for([
    ['ExitPlanMode', { plan: '# Tar the **hull**' }, 'User has approved', 'Tar the hull'],
    [
      'Bash',
      { command: 'gh pr create --title "Tar it" --body x' },
      'https://example.org/a/b/pull/3',
      'Tar it',
    ],
    ['Bash', { command: 'git commit -m x' }, '[main abc1234] Tar the keel', 'Tar the keel'],
    ['Bash', { command: 'ls' }, 'hull', '/survey'],
  ])('and no other does, %s %j gives the title', async ([tool, input, result, title]) => {
    expect((await summaryOf((s) => [s.user(bare), s.tool(tool, input, result)])).title).toBe(title);
  });

  test.for([
    ['**Tar** the `hull`', 'Tar the hull'],
    ['<scheduled-task name="daily">\nSound the well\n</scheduled-task>', 'Sound the well'],
    ['<uploaded_files>\n<file_path>/up/a.pdf</file_path>\n</uploaded_files>', 'Attached a.pdf'],
  ])('%j alone is titled %j', async ([first, title]) => {
    expect((await summaryOf((s) => s.turn(first, 'Yes.'))).title).toBe(title);
  });

  test("a teammate's session is titled by its task, and has no prompt", async () => {
    const task = '<teammate-message teammate_id="lead">\nCount the **oars**.\n</teammate-message>';
    expect(await summaryOf((s) => s.turn(task, 'Six.'))).toMatchObject({
      title: 'Count the oars.',
      prompts: 0,
    });
  });
});

test.for([
  [
    '## Done\n\n- *one* thing\n- ~~two~~ [links](https://example.org)\n\n> `quoted`',
    'Done · one thing · two links · quoted',
  ],
  ['2*3*4 in __init__.py, and a <b> tag', '2*3*4 in __init__.py, and a <b> tag'],
  ['| a | b |\n|-|-|\n| 1 | 2 |', 'a, b · 1, 2'],
  ['Totals:\n\n| a |\n|-|\n| 1 |\n\nThat is all.', 'Totals: … That is all.'],
  [`${'>'.repeat(1990)} deep`, `${'>'.repeat(279)}…`],
])('an excerpt has no marks: case %#', ([markdown, excerpt]) => {
  expect(proseExcerpt(markdown)).toBe(excerpt);
});

test('an excerpt leaves out display maths, and keeps prices', () => {
  expect(proseExcerpt('At $5:\n\n$$\n\\frac{a}{b}\n$$\n\nSo $10.')).toBe('At $5: … So $10.');
});

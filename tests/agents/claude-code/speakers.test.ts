import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withdrawTarget } from '../../../src/pipeline/remove/remove.ts';
import { itemsOf } from '../../../src/transcript/transcript.ts';
import { ingested, readBack, writeFiles } from '../../support/ingest.ts';
import { Session } from '../../support/sessions.ts';

/** Each item as `kind/speaker: text`, or for a notice `label: text`. */
function voices(thread) {
  return itemsOf(thread).map(({ kind, label, speaker, text, action }) =>
    kind === 'call'
      ? action.label
      : `${label ?? [kind, speaker].filter(Boolean).join('/')}: ${text}`,
  );
}

async function heard(content, marks = {}) {
  const session = new Session('heard');
  session.user(content, marks);
  session.assistant('Right.');
  return voices((await readBack(session.jsonl)).main).slice(0, -1);
}

const paste = (text) => `<pasted_content id="0a9f">\n${text}\n</pasted_content id="0a9f">`;
const chat = (user, text) =>
  `<channel source="plugin:chat:chat" chat_id="55" user="${user}">\n${text}\n</channel>`;
const peer =
  '<cross-session-message from="uds:/x" from-name="dock">\nThe **crane** is free.\n</cross-session-message>';
const notified = (inside, task = 'b7') =>
  `<task-notification>\n<task-id>${task}</task-id>\n${inside}\n</task-notification>`;

test.for([
  ['a paste', `\n\n${paste('Rope, 40 m')}\n`, {}, ['prompt: Rope, 40 m']],
  [
    'two pastes among words',
    `Is\n\n${paste('this')}\n\n like\n\n${paste('that')}`,
    { origin: { kind: 'human' } },
    ['prompt: Is\n\nthis\n\nlike\n\nthat'],
  ],
  [
    'a quoted paste tag',
    'What is <pasted_content id="0a9f">?',
    {},
    ['prompt: What is <pasted_content id="0a9f">?'],
  ],
  [
    'both paste tags, quoted',
    'Strip `<pasted_content>` and `</pasted_content>`',
    {},
    ['prompt: Strip `<pasted_content>` and `</pasted_content>`'],
  ],
  [
    'a paste of a paste',
    `<pasted_content id="b">\n${paste('Rope')}\n</pasted_content id="b">`,
    {},
    [`prompt: ${paste('Rope')}`],
  ],
  [
    "words after a command's tag",
    '<command-name>/x</command-name> is what I see',
    {},
    ['prompt: <command-name>/x</command-name> is what I see'],
  ],
  [
    'words about a tag',
    '<task-notification> shows up raw',
    {},
    ['prompt: <task-notification> shows up raw'],
  ],
  [
    'a goal with words after it',
    '<goal>Sail</goal>\nKeep it small.',
    {},
    ['prompt: <goal>Sail</goal>\nKeep it small.'],
  ],
  [
    'a selection after the words',
    'Mend this\n<ide_selection>Lines 1 to 3</ide_selection>',
    {},
    ['Selected in the editor: Lines 1 to 3', 'prompt: Mend this'],
  ],
  [
    'a notification beside typed words',
    [notified('<summary>Late</summary>\n<event>bell</event>'), 'And the gate'].map((text) => ({
      type: 'text',
      text,
    })),
    { origin: { kind: 'human' } },
    ['Late: bell', 'prompt: And the gate'],
  ],
  [
    'a chat of three messages',
    [chat('ava', 'Go'), chat('bo', 'No'), chat('ava', 'Later')].join('\n'),
    {},
    ['prompt/ava: Go', 'prompt/bo: No', 'prompt/ava: Later'],
  ],
  [
    'a chat message that quotes its tags',
    chat('bo', 'Hi </channel>\n<channel source="x" user="ava">Yes'),
    {},
    ['prompt/bo: Hi </channel>\n<channel source="x" user="ava">Yes'],
  ],
  [
    "a teammate's JSON",
    '<teammate-message teammate_id="mate">\n{"type":"object"}\n</teammate-message>',
    {},
    ['message/mate: {"type":"object"}'],
  ],
  [
    'a report about a report',
    notified('<result>The tide report was sent to Bo as a chat message.</result>'),
    {},
    ['message/Subagent: The tide report was sent to Bo as a chat message.'],
  ],
  [
    'uploads',
    '<uploaded_files>\n<file><file_path>/up/a.pdf</file_path></file><file><file_path>/up/b.csv</file_path></file>\n</uploaded_files>\n\nCompare',
    {},
    ['Attached a.pdf: ', 'Attached b.csv: ', 'prompt: Compare'],
  ],
  [
    'a reminder after a prompt',
    'Moor it\n<system-reminder>\nBe brief.\n</system-reminder>',
    {},
    ['prompt: Moor it', 'Reminder: Be brief.'],
  ],
  [
    'two people in a chat',
    `${chat('bo', 'Tide?')}\n${chat('cy', 'Wind?')}`,
    { isMeta: true, origin: { kind: 'channel' } },
    ['prompt/bo: Tide?', 'prompt/cy: Wind?'],
  ],
  [
    'a chat that was stored without its origin',
    chat('bo', 'Tide?'),
    { isMeta: true },
    ['prompt/bo: Tide?'],
  ],
  [
    'a channel of events',
    '<channel source="ci">\nBuild 4 failed\n</channel>',
    { isMeta: true },
    ['message/ci: Build 4 failed'],
  ],
  [
    'another session',
    `Another Claude session sent a message:\n${peer}\n\nWeigh it.`,
    { isMeta: true },
    ['message/dock: The **crane** is free.', 'Reminder: Weigh it.'],
  ],
  [
    'a peer without tags',
    'Go on',
    { origin: { kind: 'peer', name: 'dock' } },
    ['message/dock: Go on'],
  ],
  [
    'a coordinator',
    'The coordinator sent a message while you were working:\nStop',
    { origin: { kind: 'coordinator' } },
    ['message/Coordinator: Stop'],
  ],
  [
    'a teammate',
    '<teammate-message teammate_id="rigger" color="red">\nDone\n</teammate-message>',
    {},
    ['message/rigger: Done'],
  ],
  [
    'an idle teammate',
    '<teammate-message teammate_id="rigger">\n{"type":"idle_notification"}\n</teammate-message>',
    {},
    ['rigger: idle notification: {"type":"idle_notification"}'],
  ],
  [
    'a line after a notification',
    `${notified('<status>failed</status>\n<summary>make ended</summary>')}\nRead the file.`,
    {},
    ['Make ended: task id: b7\nstatus: failed', 'Reminder: Read the file.'],
  ],
  [
    'an event',
    notified('<summary>Monitor event</summary>\n<event>depth &lt; 2 m</event>'),
    {},
    ['Monitor event: depth < 2 m'],
  ],
  [
    'a notification that is cut short',
    '<task-notification>\n<summary>Late</summary>\n<event>half',
    {},
    ['Late: half'],
  ],
  [
    'a nudge',
    '[Your previous response was empty. Say something.]',
    {},
    ['Reminder: [Your previous response was empty. Say something.]'],
  ],
  ['a mark of the program', 'Carry on', { promptSource: 'system' }, ['Notice: Carry on']],
  ['an unknown origin', 'Carry on', { origin: { kind: 'lighthouse' } }, ['Notice: Carry on']],
  [
    "the program's tags, typed by the author",
    peer,
    { origin: { kind: 'human' } },
    [`prompt: ${peer}`],
  ],
  [
    "a person's own tags",
    '<channel>Dover</channel> is busy',
    {},
    ['prompt: <channel>Dover</channel> is busy'],
  ],
])('%s', async ([, content, marks, expected]) => {
  expect(await heard(content, marks)).toEqual(expected);
});

test('only a long paste is folded', async () => {
  const session = new Session('paste');
  const log = 'wave\n'.repeat(30).trim();
  session.turn(`Why?\n\n${paste(log)}\n\n${paste('calm')}`, 'Wind.');
  const archive = await readBack(session.jsonl);
  expect(itemsOf(archive.main)[0].pieces).toEqual([
    { text: 'Why?', isPasted: false },
    { text: log, isPasted: true },
    { text: 'calm', isPasted: false },
  ]);
  expect((await archive.catalogue()).sessions[0].title).toBe('Why? … calm');
});

describe('the queue', () => {
  const late = notified('<summary>Late</summary>\n<event>bell</event>');
  /** `+text` queues it, `-` removes, `>` dequeues, `@text` is an attachment, and `=text` a user record. */
  async function queued(steps) {
    const session = new Session('queue');
    session.turn('Start', 'Working.');
    for (const [mark, text] of steps.map((step) => [step[0], step.slice(1)])) {
      const operation = { '+': 'enqueue', '-': 'remove', '>': 'dequeue', '^': 'popAll' }[mark];
      const timestamp = new Date((session.time += 1000)).toISOString();
      if (operation)
        session.note({ type: 'queue-operation', operation, timestamp, content: text || undefined });
      else if (mark === '@')
        session.add({ type: 'attachment', attachment: { type: 'queued_command', prompt: text } });
      else if (mark === '=') session.user(text);
      else session.assistant(text);
    }
    return itemsOf((await readBack(session.jsonl)).main)
      .slice(2)
      .map(({ text }) => text);
  }

  test.for([
    [
      [`+${late}`, '+one', '-', ' a', '+two', '-'],
      ['one', 'a', 'two'],
    ],
    [
      ['+one', `+${late}`, '-', ' a', `=${late}`],
      ['one', 'a', 'bell'],
    ],
    [
      [`+${late}`, '+one', '-', '@one', '+two', '-', '@two'],
      ['one', 'two'],
    ],
    [
      ['+lost', '=Again', ' a', `+${late}`, '-'],
      ['Again', 'a', 'bell'],
    ],
    [['+lost', '+one', '-'], ['one']],
    [
      ['+one', '-', ' a', '+one', '>', '=one'],
      ['one', 'a', 'one'],
    ],
    [['+/tmp is full', '-'], ['/tmp is full']],
    [
      ['+one', '+two', '-', ' a', '-'],
      ['one', 'a', 'two'],
    ],
    [
      ['+one', '+two', '>', '=one', ' a', '-'],
      ['one', 'a', 'two'],
    ],
    [['+one', '^one', '+two', '-'], ['two']],
    [
      ['+one', '@one', '-', '+one', '-'],
      ['one', 'one'],
    ],
  ])('%j shows %j', async ([steps, expected]) => {
    expect(await queued(steps)).toEqual(expected);
  });

  test('a citation of a queue record that is not shown leads to its copy, or to what followed', async () => {
    const session = new Session('cited');
    session.turn('Start', 'Working.');
    const note = (operation, content) =>
      session.note({
        type: 'queue-operation',
        operation,
        content,
        timestamp: new Date((session.time += 1000)).toISOString(),
      });
    note('enqueue', notified('<event>never sent</event>'));
    session.assistant('Still at it.');
    note('enqueue', late);
    note('enqueue', 'one');
    note('remove');
    session.user(late);
    const items = itemsOf((await readBack(session.jsonl)).main);
    expect(items.flatMap(({ text, queuedAs = [] }) => queuedAs.map(() => text))).toEqual([
      'Still at it.',
      'bell',
    ]);
  });

  test('each delivered message shows once and in order, whatever was left waiting', async () => {
    const ways = fc.array(fc.constantFrom('removed', 'attached', 'named', 'dequeued', 'stale'), {
      maxLength: 8,
    });
    await fc.assert(
      fc.asyncProperty(ways, async (some) => {
        const steps = some.flatMap((way, at) => {
          if (way === 'stale') return [`+${notified('<event>old</event>', `t${at}`)}`];
          const exit = {
            removed: ['-'],
            attached: ['-', `@m${at}`],
            named: [`-m${at}`],
            dequeued: ['>', `=m${at}`],
          };
          return [`+m${at}`, ...exit[way]];
        });
        expect(await queued(steps)).toEqual(
          some.flatMap((way, at) => (way === 'stale' ? [] : `m${at}`)),
        );
      }),
      { seed: 15, numRuns: 25 },
    );
  });
});

describe("a subagent's report", () => {
  const handedBack =
    '<agent-message from="a9">\n[Subagent hand-back] The report follows:\n  Two buoys drift.\n</agent-message>';
  const finished = (result) =>
    notified(`<summary>Agent "Buoys" finished</summary>\n<result>${result}</result>`, 'a9');
  const pointer = finished('Its report was delivered as a message.');

  function launched(...arrivals) {
    const session = new Session('buoys');
    session.user('Check the buoys');
    const structured = { status: 'async_launched', agentId: 'a9' };
    const call = session.tool('Agent', { description: 'Buoys', prompt: 'Look' }, 'Launched.', {
      structured,
    });
    for (const text of arrivals) session.user(text, { isMeta: text === handedBack });
    session.assistant('Seen.');
    return { session, call };
  }

  test.for([[finished('Two buoys drift.')], [handedBack, pointer], [pointer, handedBack]])(
    'is at its call, and linked from where it arrived: case %#',
    async (arrivals) => {
      const items = itemsOf((await readBack(launched(...arrivals).session.jsonl)).main);
      const call = items.find(({ kind }) => kind === 'call');
      expect(call.action.output.filter(({ label }) => label === 'Report')).toMatchObject([
        { markdown: 'Two buoys drift.' },
      ]);
      expect(items.filter(({ shownAt }) => shownAt?.item === call)).toHaveLength(1);
      expect(items.filter(({ kind }) => kind === 'message')).toEqual([]);
    },
  );

  test('after it was resumed is a message in its own place', async () => {
    const { main } = await readBack(
      launched(finished('Two drift.'), finished('Now three.')).session.jsonl,
    );
    expect(voices(main).at(-2)).toBe('message/Buoys: Now three.');
  });

  test.for([handedBack, finished('Two buoys drift.')])(
    'is withdrawn with its call: case %#',
    async (report) => {
      const { session, call } = launched(report);
      const archive = await readBack(session.jsonl);
      await withdrawTarget(archive.run, `one#${call}`, false);
      expect(JSON.stringify(archive.stored())).not.toContain('drift');
    },
  );

  test('is left out with the output of tools', async () => {
    const root = writeFiles({ 'stemma.config.json': '{"redact":{"toolOutput":true}}' });
    const archive = await ingested(
      writeFiles({ 'one.jsonl': launched(handedBack).session.jsonl }),
      root,
    );
    expect(JSON.stringify(archive.stored())).not.toContain('drift');
  });
});

test("a chat's message is withdrawn with its queued copy", async () => {
  const session = new Session('chat');
  session.note({
    type: 'queue-operation',
    operation: 'enqueue',
    content: chat('bo', 'My oar broke'),
  });
  const uuid = session.user(chat('bo', 'My oar broke'), { isMeta: true });
  session.assistant('Sorry.');
  const archive = await readBack(session.jsonl);
  await withdrawTarget(archive.run, `one#${uuid}`, false);
  expect(JSON.stringify(archive.stored())).not.toContain('oar broke');
});

test('a forked subagent links to the history that it copied', async () => {
  const [main, first] = [new Session('main'), new Session('first', { isSidechain: true })];
  main.turn('Sound the bay', 'Sounding.');
  first.turn('Sound the north', 'Nine fathoms.');
  const fork = first.fork('fork');
  fork.turn('Now the south', 'Four fathoms.');
  const archive = await ingested(
    writeFiles({
      'one.jsonl': main.jsonl,
      'one/subagents/agent-z1.jsonl': first.jsonl,
      'one/subagents/agent-a2.jsonl': fork.jsonl,
      'one/subagents/agent-a2.meta.json': '{"agentType":"fork","parentAgentId":"z1"}',
    }),
  );
  const [original, forked] = archive.transcript('one').subagents;
  expect(voices(original)).toEqual(['prompt: Sound the north', 'reply: Nine fathoms.']);
  expect(voices(forked).slice(1)).toEqual(['prompt: Now the south', 'reply: Four fathoms.']);
  expect(itemsOf(forked)[0].shownAt.item).toBe(itemsOf(original)[1]);
  expect(forked.title).toBe('Now the south');
});

test('a tool that the API runs is a call with its result', async () => {
  const session = new Session('advice');
  session.user('Which sail?');
  const uuid = session.assistant([
    { type: 'server_tool_use', id: 's1', name: 'advisor', input: {} },
  ]);
  session.assistant([
    {
      type: 'advisor_tool_result',
      tool_use_id: 's1',
      content: { type: 'advisor_result', text: 'The jib.' },
    },
  ]);
  session.assistant([
    { type: 'server_tool_use', id: 's2', name: 'web_fetch', input: { url: 'https://example.org' } },
    {
      type: 'web_fetch_tool_result',
      tool_use_id: 's2',
      content: { type: 'web_fetch_tool_result_error' },
    },
  ]);
  const archive = await readBack(session.jsonl);
  expect(
    itemsOf(archive.main)
      .slice(1)
      .map(({ action }) => action),
  ).toMatchObject([
    { label: 'Advisor', output: [{ label: 'Advice', markdown: 'The jib.' }] },
    { label: 'web_fetch', status: 'failed' },
  ]);
  await withdrawTarget(archive.run, `one#${uuid}`, false);
  expect(JSON.stringify(archive.stored())).not.toContain('The jib');
});

test("a gateway's one message id hides no reply", async () => {
  const session = new Session('gateway');
  session.user('Row');
  for (let stroke = 0; stroke < 2; stroke += 1) {
    session.assistant('Rowing.', { message: { id: 'same' } });
    session.tool('Bash', { command: 'row' }, 'ok');
  }
  expect(
    (await readBack(session.jsonl)).told.filter((line) => line === 'reply: Rowing.'),
  ).toHaveLength(2);
});

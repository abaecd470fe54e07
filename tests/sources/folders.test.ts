import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonl } from '../support/agent-guarantees.ts';
import { ingested, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';
import { scratch } from '../support/stemma.ts';

const said = (content) => `${JSON.stringify({ role: 'user', content })}\n`;
const session = new Session('chat');
session.turn('Session', 'Hi');

async function promptsIn(source) {
  const { report, transcript, warnings } = await ingested(source);
  const prompts = [...report.outcomes.keys()].map((id) => story(transcript(id).main)[0]);
  return { prompts: prompts.map((line) => line.replace('prompt: ', '')).sort(), warnings };
}

test('a folder named projects hides nothing beside it', async () => {
  const source = writeFiles({ 'projects/a.jsonl': session.jsonl, 'b.json': said('Beside') });
  expect(await promptsIn(source)).toEqual({ prompts: ['Beside', 'Session'], warnings: [] });
});

test('history.jsonl hides nothing beside it, and is read only when it is named', async () => {
  const source = writeFiles({ 'bot/history.jsonl': said('Own'), 'bot/b.json': said('Beside') });
  expect(await promptsIn(source)).toEqual({
    prompts: ['Beside'],
    warnings: [expect.stringMatching(/history\.jsonl was passed over.*name it as a source/)],
  });
  expect((await promptsIn(join(source, 'bot/history.jsonl'))).prompts).toEqual(['Own']);
});

test.for([
  ['.credentials.json', 0],
  ['shell-snapshots/a.json', 0],
  ['history.jsonl', 1],
  ['settings.json', 1],
  ['todos/a.json', 1],
])('with %s, only projects is read, and a doubt is told', async ([sign, doubts]) => {
  const { prompts, warnings } = await promptsIn(
    writeFiles({
      'projects/shop/a.jsonl': session.jsonl,
      'side/state.json': said('Private'),
      [sign]: said('Private'),
    }),
  );
  expect(prompts).toEqual(['Session']);
  expect(warnings).toEqual(Array(doubts).fill(expect.stringContaining('name that as a source')));
});

test.for(['', 'one.JSONL'])('a .JSONL file is a session, from the source "%s"', async (path) => {
  const agent = new Session('agent', { sessionId: 'one', agentId: 'a', isSidechain: true });
  agent.turn('Count', 'Three');
  const source = writeFiles({
    'one.JSONL': session.jsonl,
    'one/subagents/agent-a.JSONL': agent.jsonl,
    'one/subagents/agent-a.meta.json': '{"description":"Counter"}',
  });
  const { main, subagents: agents } = (await ingested(join(source, path))).transcript('one');
  expect(story(main)).toEqual(['prompt: Session', 'reply: Hi']);
  expect(agents.map(({ title }) => title)).toEqual(['Counter']);
});

const ROLLOUT = 'rollout-2026-05-01T00-00-00-019de0d0-0000-7000-8000-000000000000.jsonl';
const rollout = jsonl([
  { type: 'session_meta', payload: { id: '019de0d0-0000-7000-8000-000000000000' } },
  { type: 'event_msg', payload: { type: 'user_message', message: 'Codex' } },
]);

test.for([
  ['', `sessions/2026/05/01/${ROLLOUT}`, 'ana/a.jsonl'],
  ['', `sessions/${ROLLOUT}`, 'sessions/a.jsonl'],
  ['sessions', `sessions/${ROLLOUT}`, 'sessions/ana/a.jsonl'],
  ['', `team/sessions/${ROLLOUT}`, 'team/ana/a.jsonl'],
  ['', 'exports/ses_a.json', 'ana/a.jsonl'],
  ['exports', 'exports/ses_a.json', 'exports/a.jsonl'],
  ['', 'opencode.db', 'ana/a.jsonl'],
])('in the source "%s", %s does not hide %s, and is not stored', async ([path, other, own]) => {
  const source = writeFiles({ [other]: rollout, [own]: session.jsonl });
  expect(await promptsIn(join(source, path))).toEqual({
    prompts: ['Session'],
    warnings: [expect.stringMatching(/holds sessions of .*, which were passed over/)],
  });
});

test.for([
  ['.codex', 'notes.txt'],
  ['copy', 'config.toml'],
])("%s with %s is an agent's own, where only its sessions are read", async ([name, sign]) => {
  const files = { [`sessions/${ROLLOUT}`]: rollout, [sign]: '', 'side/a.json': said('Private') };
  const source = writeFiles(files, join(scratch(), name));
  expect(await promptsIn(source)).toEqual({ prompts: ['Codex'], warnings: [] });
});

test("a message history with a Codex header's fields is still a message history", async () => {
  const messages = [{ role: 'user', content: 'Own' }];
  const history = { id: 'a', timestamp: '2026-05-01', instructions: 'Be brief', messages };
  const source = writeFiles({ 'a.json': JSON.stringify(history) });
  expect((await promptsIn(source)).prompts).toEqual(['Own']);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ingested, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';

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

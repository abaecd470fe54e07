import { expect, test } from 'vitest';
import { sessionOf } from '../../scripts/bench/places.ts';
import { agentOf } from '../../src/sources/agents.ts';
import { configSchema } from '../../src/config/schema.ts';
import { omit } from '../../src/redact/omit.ts';

test("claude.ai's memory of the user is taken out of a stored prompt", () => {
  const block = { type: 'injected_prompt_block', prompt: 'Ada keeps bees.' };
  const question = { type: 'text', text: 'Name a soup' };
  const content = [{ type: 'unknown', block }, question];
  const session = sessionOf({ type: 'user', message: { content } });
  omit(agentOf('claude-ai'), session, configSchema.parse({}).redact);
  expect(session.main[0]?.message?.content).toEqual([question]);
});

import { claudeCode } from '../../src/agents/claude-code/agent.ts';

/** What Claude Code means by a call. Leave out `result` for one that has none. */
export function action(name, input, result?, followUp?) {
  const empty = {
    uuid: 'r1',
    text: '',
    images: [],
    otherBlocks: [],
    isError: false,
    structured: {},
  };
  return claudeCode.actionOf({ name, input, result: result && { ...empty, ...result }, followUp });
}

import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';

export const pi: CodingAgent = {
  name: 'pi',
  label: 'pi',
  assistant: 'pi',
  resumeCommands: (id) => ({ resume: `pi --session ${id}` }),
  tools: new Map(),
  folder: () => process.env.PI_CODING_AGENT_DIR ?? join(homedir(), '.pi', 'agent'),
  paths: [],
  recognises: () => false,
  groupsOf: () => [],
  read: () => [],
};

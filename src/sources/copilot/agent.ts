import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';

export const copilot: CodingAgent = {
  name: 'copilot',
  label: 'Copilot CLI',
  assistant: 'Copilot',
  resumeCommands: (id) => ({ resume: `copilot --resume ${id}` }),
  tools: new Map(),
  folder: () => process.env.COPILOT_HOME ?? join(homedir(), '.copilot'),
  paths: [],
  recognises: () => false,
  groupsOf: () => [],
  read: () => [],
};

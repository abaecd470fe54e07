import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';

export const opencode: CodingAgent = {
  name: 'opencode',
  label: 'OpenCode',
  assistant: 'OpenCode',
  resumeCommands: (id) => ({ resume: `opencode --session ${id}` }),
  tools: new Map(),
  folder: () => join(process.env.XDG_DATA_HOME ?? join(homedir(), '.local', 'share'), 'opencode'),
  paths: [],
  recognises: () => false,
  groupsOf: () => [],
  read: () => [],
};

import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';

export const codex: CodingAgent = {
  name: 'codex',
  label: 'Codex',
  assistant: 'Codex',
  resumeCommands: (id) => ({ resume: `codex resume ${id}` }),
  tools: new Map(),
  folder: () => process.env.CODEX_HOME ?? join(homedir(), '.codex'),
  paths: [],
  recognises: () => false,
  groupsOf: () => [],
  read: () => [],
};

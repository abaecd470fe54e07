import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';
import { groupsOf } from './groups.ts';
import { readSession } from './read.ts';
import { isHeader, PATHS, ROLLOUT } from './rollouts.ts';
import { TOOLS } from './tools.ts';

export const codex: CodingAgent = {
  name: 'codex',
  label: 'Codex',
  assistant: 'Codex',
  resumeCommands: (id) => ({ resume: `codex resume ${id}`, fork: `codex fork ${id}` }),
  tools: TOOLS,
  folder: () => process.env.CODEX_HOME || join(homedir(), '.codex'),
  paths: PATHS,
  signs: ['auth.json', 'config.toml', 'history.jsonl', 'session_index.jsonl', 'version.json'],
  recognises: (name, first) => isHeader(first) || (ROLLOUT.test(name) && name.endsWith('.zst')),
  groupsOf,
  read: readSession,
};

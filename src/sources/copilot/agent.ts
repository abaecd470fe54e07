import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';
import { groupsOf, isHeader, PATHS } from './files.ts';
import { readSession } from './read.ts';
import { TOOLS } from './tools.ts';

export const copilot: CodingAgent = {
  name: 'copilot',
  label: 'Copilot CLI',
  assistant: 'Copilot',
  resumeCommands: (id) => ({ resume: `copilot --resume ${id}` }),
  tools: TOOLS,
  folder: () => process.env.COPILOT_HOME || join(homedir(), '.copilot'),
  paths: PATHS,
  signs: ['config.json', 'mcp-config.json', 'command-history-state.json', 'settings.json'],
  recognises: (_name, first) => isHeader(first),
  groupsOf,
  read: readSession,
};

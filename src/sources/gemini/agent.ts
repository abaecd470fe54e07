import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';

export const gemini: CodingAgent = {
  name: 'gemini',
  label: 'Gemini CLI',
  assistant: 'Gemini',
  resumeCommands: (id) => ({ resume: `gemini --resume ${id}` }),
  tools: new Map(),
  folder: () => join(process.env.GEMINI_CLI_HOME ?? homedir(), '.gemini'),
  paths: [],
  recognises: () => false,
  groupsOf: () => [],
  read: () => [],
};

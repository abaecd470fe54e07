import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CodingAgent } from '../common/coding-agent.ts';
import { groupsOf, PATHS } from './chats.ts';
import { readSession } from './read.ts';
import { TOOLS } from './tools.ts';

export const gemini: CodingAgent = {
  name: 'gemini',
  label: 'Gemini CLI',
  assistant: 'Gemini',
  resumeCommands: (id) => ({ resume: `gemini --resume ${id}` }),
  tools: TOOLS,
  folder: () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini'),
  paths: PATHS,
  signs: ['oauth_creds.json', 'google_accounts.json', 'installation_id', 'settings.json'],
  recognises: (_, first) => 'sessionId' in first && 'projectHash' in first,
  groupsOf,
  read: readSession,
};

import type { CodingAgent } from '../common/coding-agent.ts';
import { folder, paths } from './files.ts';
import { groupsOf } from './groups.ts';
import { readSession } from './read.ts';
import { isExport } from './session.ts';
import { TOOLS } from './tools.ts';

export const opencode: CodingAgent = {
  name: 'opencode',
  label: 'OpenCode',
  assistant: 'OpenCode',
  resumeCommands: (id) => ({
    resume: `opencode --session ${id}`,
    fork: `opencode --session ${id} --fork`,
  }),
  tools: TOOLS,
  folder,
  // `OPENCODE_DB` may give the database any name.
  get paths() {
    return paths();
  },
  signs: ['auth.json', 'mcp-auth.json', 'snapshot', 'storage', 'tool-output'],
  recognises: (_name, first) => isExport(first),
  groupsOf,
  read: readSession,
};

import { homedir } from 'node:os';
import { join } from 'node:path';
import { edit, run, search, write } from '../../agents/common/tools.ts';
import { withHome } from '../../util/files.ts';
import type { CodingAgent } from '../common/coding-agent.ts';
import { groupsOf, isHeader, PATHS } from './files.ts';
import { readSession } from './read.ts';
import { readFile } from './reading.ts';

export const pi: CodingAgent = {
  name: 'pi',
  label: 'pi',
  assistant: 'pi',
  resumeCommands: (id) => ({ resume: `pi --session ${id}`, fork: `pi --fork ${id}` }),
  tools: new Map([
    ['bash', run('command')],
    ['powershell', run('command', 'PowerShell')],
    ['read', readFile],
    ['write', write('path', 'content')],
    ['edit', edit('path', 'oldText', 'newText')],
    ['grep', search('pattern', 'Grep')],
    ['find', search('pattern', 'Find')],
    ['ls', search('path', 'List')],
  ]),
  folder: () => withHome(process.env.PI_CODING_AGENT_DIR || join(homedir(), '.pi', 'agent')),
  paths: PATHS,
  signs: ['auth.json', 'models.json', 'settings.json'],
  recognises: (_, first) => isHeader(first),
  groupsOf,
  read: readSession,
};

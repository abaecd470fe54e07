// Where Claude Code keeps its sessions.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that it writes to comes first. The folders above these hold login secrets. */
export function projectsFolders(): [string, ...string[]] {
  const configured = process.env.CLAUDE_CONFIG_DIR;
  if (configured) return [join(configured, 'projects')];
  return [join(homedir(), '.claude', 'projects'), join(homedir(), '.config', 'claude', 'projects')];
}

const LONGEST_NAME = 200;

/** Both the dashes and the hash go by UTF-16 units, so an emoji counts twice. */
function projectName(directory: string): string {
  const { CLAUDE_CONFIG_DIR: folder, CLAUDE_CODE_PROJECT_DIR_NAME: chosen = '' } = process.env;
  if (folder && /^[\w-]{1,64}$/.test(chosen)) return chosen;
  const path = process.platform === 'darwin' ? directory.normalize('NFC') : directory;
  const name = path.replace(/[^A-Za-z0-9]/g, '-');
  if (name.length <= LONGEST_NAME) return name;
  const hash = path.split('').reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, LONGEST_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** `directory` is the launch directory, with its links resolved. */
export function sessionFile(id: string, directory: string): string {
  return resolve(projectsFolders()[0], projectName(directory), `${id}.jsonl`);
}

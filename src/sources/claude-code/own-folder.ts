// Claude Code's own folder holds login secrets and side state beside `projects`. It can have any
// name, and is known by the names in it, since nothing there may be opened to find out.
import { basename } from 'node:path';

export const PROMPT_HISTORY = 'history.jsonl';

const MAINSTAYS = ['projects', PROMPT_HISTORY];
const PECULIAR = ['file-history', 'paste-cache', 'session-env', 'shell-snapshots', 'statsig'];
/** Claude Code has these too, but so might anyone. */
const COMMON = [
  ...MAINSTAYS,
  ...['.claude.json', 'settings.json', 'stats-cache.json', 'backups', 'debug', 'ide'],
  ...['plans', 'plugins', 'tasks', 'telemetry', 'todos'],
];

export function isClaudeFolder(folder: string, names: string[]): 'surely' | 'perhaps' | 'no' {
  const among = (signs: string[]) => signs.filter((sign) => names.includes(sign)).length;
  if (basename(folder) === '.claude' || names.includes('.credentials.json')) return 'surely';
  if (among(MAINSTAYS) === 0) return 'no';
  if (among(PECULIAR) > 0) return 'surely';
  return among(COMMON) > 1 ? 'perhaps' : 'no';
}

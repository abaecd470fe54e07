import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { explain, StemmaError } from '../model/errors.ts';
import { entriesOf } from '../model/files.ts';
import { isSessionFile, isSideFolder, SessionFinder } from './claude-code/layout.ts';
import { memoryGroups } from './claude-code/memory.ts';
import type { Warn } from './jsonl.ts';
import type { SourceGroup } from './source.ts';

export const SOURCE_HINT =
  'A source is a .claude folder, its projects folder, one project folder or one .jsonl file.';

/** Claude Code's own folder holds login secrets and side state beside `projects`. */
function isClaudeFolder(folder: string): boolean {
  const signs = ['projects', '.credentials.json', 'history.jsonl'];
  return basename(folder) === '.claude' || signs.some((sign) => existsSync(join(folder, sign)));
}

interface Search {
  finder: SessionFinder;
  seen: Set<string>;
  warn: Warn;
  /** Undefined when memory is not wanted. */
  memories: SourceGroup[] | undefined;
}

function walk(folder: string, search: Search): void {
  const { finder, seen, warn, memories } = search;
  if (!existsSync(folder) || seen.has(realpathSync(folder))) return;
  seen.add(realpathSync(folder));
  if (isClaudeFolder(folder)) {
    walk(join(folder, 'projects'), search);
    return;
  }
  if (isSideFolder(folder)) {
    finder.addSideFolder(folder);
    return;
  }

  for (const { name } of entriesOf(folder)) {
    if (name === 'node_modules' || /^\.(?!claude$)/.test(name)) continue;
    const path = join(folder, name);
    try {
      const stats = statSync(path);
      if (stats.isDirectory() && name === 'memory') memories?.push(...memoryGroups(folder));
      else if (stats.isDirectory()) walk(path, search);
      else if (stats.isFile() && isSessionFile(path)) finder.addFile(path);
    } catch (error) {
      const fault = explain(error);
      if (!fault) throw error;
      warn(`${fault.message} It was skipped.`);
    }
  }
}

/** The groups of files in one source, found without reading more than a line of any. */
export function findGroups(source: string, warn: Warn, withMemory = false): SourceGroup[] {
  if (!existsSync(source)) {
    throw new StemmaError(`The source ${source} does not exist.`, { hint: SOURCE_HINT });
  }
  const finder = new SessionFinder();
  const memories = withMemory ? [] : undefined;
  if (statSync(source).isDirectory()) walk(source, { finder, seen: new Set(), warn, memories });
  else if (isSessionFile(source)) finder.addSessionAt(source);
  return [...finder.groups(), ...(memories ?? [])];
}

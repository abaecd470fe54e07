// How Claude Code lays out its folder, and which files make up a session.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CLAUDE_CODE } from '../../model/records.ts';
import { append } from '../../util/collections.ts';
import { entriesOf, filesBelow } from '../../util/files.ts';
import { safeId } from '../../util/ids.ts';
import { recordsIn } from '../documents.ts';
import type { SourceGroup } from '../source.ts';

export const JSONL = /\.jsonl$/i;

function stemOf(path: string): string {
  return basename(path).replace(JSONL, '');
}

export function metaFileOf(subagentFile: string): string {
  return subagentFile.replace(JSONL, '.meta.json');
}

export function subagentIdOf(path: string): string | undefined {
  return /^agent-(.+)\.jsonl$/i.exec(basename(path))?.[1];
}

export function isSpilledOutput(path: string): boolean {
  return basename(dirname(path)) === 'tool-results';
}

export function isSessionFile(path: string): boolean {
  return JSONL.test(path) && !/\.orphaned-[^/\\]*$/.test(path);
}

/** A subagent's file that lies beside the sessions names its session only in its records. */
function ownerOf(subagentFile: string): string | undefined {
  try {
    for (const { sessionId } of recordsIn(subagentFile, () => undefined)) {
      if (typeof sessionId === 'string') return sessionId;
    }
  } catch {
    // The file becomes a group of its own, and reading that group reports the fault.
  }
  return undefined;
}

/** Whether a folder with these entries holds one session's side files. If it has sessions too, it is a project's. */
export function isSideFolder(names: string[]): boolean {
  return (
    (names.includes('subagents') || names.includes('tool-results')) && !names.some(isSessionFile)
  );
}

function sideFiles(folder: string): string[] {
  const isSubagentFile = (path: string) => /(?:^|\/)agent-[^/]+\.(?:jsonl|meta\.json)$/i.test(path);
  return filesBelow(folder)
    .filter((path) =>
      path.startsWith('subagents/') ? isSubagentFile(path) : isSpilledOutput(path),
    )
    .map((path) => join(folder, path));
}

/** Collects the files of each name. One name may turn up in several folders. */
export class SessionFinder {
  private readonly files = new Map<string, string[]>();

  addFile(path: string): void {
    const owner = subagentIdOf(path) === undefined ? undefined : ownerOf(path);
    append(this.files, safeId(owner ?? stemOf(path)), path);
    const meta = metaFileOf(path);
    if (owner && existsSync(meta)) append(this.files, safeId(owner), meta);
  }

  addSideFolder(folder: string): void {
    for (const path of sideFiles(folder)) append(this.files, safeId(basename(folder)), path);
  }

  /** A session named by its file, with the subagents and outputs that lie beside it. */
  addSessionAt(path: string): void {
    this.addFile(path);
    const [folder, id] = [dirname(path), stemOf(path)];
    if (statSync(join(folder, id), { throwIfNoEntry: false })?.isDirectory()) {
      this.addSideFolder(join(folder, id));
    }
    for (const { name } of entriesOf(folder)) {
      const sibling = join(folder, name);
      if (subagentIdOf(name) !== undefined && ownerOf(sibling) === id) this.addFile(sibling);
    }
  }

  groups(): SourceGroup[] {
    return [...this.files].map(([name, files]) => ({
      format: CLAUDE_CODE,
      name,
      files: [...new Set(files)].sort(),
    }));
  }
}

// Claude Code's own folder holds login secrets and side state beside `projects`. It can have any
// name, and is known by the names in it, since nothing there may be opened to find out.

export const PROMPT_HISTORY = 'history.jsonl';

const CORE_NAMES = ['projects', PROMPT_HISTORY];
const DISTINCTIVE_NAMES = [
  'file-history',
  'paste-cache',
  'session-env',
  'shell-snapshots',
  'statsig',
];
/** Claude Code's folder has these names too, but so might any other. */
const COMMON_NAMES = [
  ...CORE_NAMES,
  ...['.claude.json', 'settings.json', 'stats-cache.json', 'backups', 'debug', 'ide'],
  ...['plans', 'plugins', 'tasks', 'telemetry', 'todos'],
];

export function isClaudeFolder(folder: string, names: string[]): 'surely' | 'perhaps' | 'no' {
  const among = (wanted: string[]) => wanted.filter((name) => names.includes(name)).length;
  if (basename(folder) === '.claude' || names.includes('.credentials.json')) return 'surely';
  if (among(CORE_NAMES) === 0) return 'no';
  if (among(DISTINCTIVE_NAMES) > 0) return 'surely';
  return among(COMMON_NAMES) > 1 ? 'perhaps' : 'no';
}

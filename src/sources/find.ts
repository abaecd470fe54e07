import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { explain, StemmaError } from '../util/errors.ts';
import { entriesOf } from '../util/files.ts';
import { UUID_PATTERN } from '../util/ids.ts';
import {
  isClaudeFolder,
  isSessionFile,
  isSideFolder,
  memoryGroups,
  PROMPT_HISTORY,
  SessionFinder,
} from './claude-code/layout.ts';
import { headOf, openingOf, opensAsUtf8 } from './documents.ts';
import { formatOf, UNRECOGNISED } from './formats.ts';
import type { Warn } from './jsonl.ts';
import type { SourceGroup } from './source.ts';

export const SOURCE_HINT =
  'A source is a .claude folder, its projects folder, one project folder or one session file. ' +
  'Stemma also reads, as files or in a folder: Claude Code print-mode logs, Anthropic and OpenAI message histories, ' +
  'Agent Continuations, claude.ai exports, AutoGen, AG2 and AgentChat results, Dify message pages, and Anemoi and Coral threads. Files must be UTF-8.';

const SESSION_NAME = new RegExp(`^(?:${UUID_PATTERN}|agent-.+)\\.jsonl$`, 'i');
const WORTH_A_LOOK = /\.(?:json|jsonl|ndjson|log|zip)$/i;
/** Settings and credentials, which are not even opened. */
const PRIVATE_NAME =
  /^(?:\.credentials|\.claude|settings(?:\.local)?|stemma\.(?:config|local))\.json/;
/** What Claude Code keeps among its sessions. */
const BOOKKEEPING_NAME = /^sessions-index\.json$|^agent-.+\.meta\.json$|\.orphaned-|\.jsonl\./;

/** Whether a folder is Stemma's own output: a stored session, or a built site. */
function isOurOwn(names: string[]): boolean {
  const has = (name: string) => names.includes(name);
  const isStored = has('meta.jsonl') && ['main.jsonl', 'agents', 'withdrawn.jsonl'].some(has);
  return isStored || (has('sessions.json') && has('index.html'));
}

interface Search {
  finder: SessionFinder;
  others: Map<string, SourceGroup>;
  seen: Set<string>;
  warn: Warn;
  /** Undefined when memory is not wanted. */
  memories: SourceGroup[] | undefined;
}

function addOther({ others }: Search, format: string, name: string, path: string): void {
  const group = others.get(`${format}/${name}`) ?? { format, name, files: [] };
  group.files.push(path);
  others.set(`${format}/${name}`, group);
}

function holdsSessionRecords(path: string): boolean {
  return openingOf(headOf(path)).some((record) => 'parentUuid' in record && 'sessionId' in record);
}

/** Files of one name are read together, since they may be copies of one history. */
function addIfOtherFormat(path: string, search: Search): boolean {
  const name = basename(path);
  const isPlainlySession =
    SESSION_NAME.test(name) && basename(dirname(dirname(path))) === 'projects';
  if (isPlainlySession || PRIVATE_NAME.test(name)) return false;
  const format = formatOf(path);
  if (format) addOther(search, format.name, format.isPaged ? '' : name, path);
  // A `.jsonl` file needs no warning here, since its reader gives one.
  else if (/\.(?:json|ndjson|log)$/i.test(name) && !opensAsUtf8(path))
    search.warn(`${path} was skipped: it is not UTF-8 text. Save it as UTF-8 to have it read.`);
  else if (!isSessionFile(path) && !BOOKKEEPING_NAME.test(name) && holdsSessionRecords(path))
    search.warn(
      `${path} was skipped: it holds a Claude Code session, which is read only from a .jsonl file. Rename it.`,
    );
  return format !== undefined;
}

function addFile(path: string, search: Search): void {
  if (BOOKKEEPING_NAME.test(basename(path))) return;
  if (WORTH_A_LOOK.test(path) && addIfOtherFormat(path, search)) return;
  if (isSessionFile(path)) search.finder.addFile(path);
  else addOther(search, UNRECOGNISED, '', path);
}

function walk(folder: string, search: Search): void {
  const { finder, seen, warn, memories } = search;
  if (!existsSync(folder) || seen.has(realpathSync(folder))) return;
  seen.add(realpathSync(folder));
  const names = entriesOf(folder).map(({ name }) => name);
  const isClaudes = isClaudeFolder(folder, names);
  if (isClaudes !== 'no') {
    walk(join(folder, 'projects'), search);
    // An unzipped claude.ai export has a `projects` folder too.
    const exported = join(folder, 'conversations.json');
    if (existsSync(exported)) addFile(exported, search);
    if (isClaudes === 'surely') return;
    warn(
      `${folder} looks like Claude Code's own folder, so all but its projects folder was passed over. ` +
        'To read another file or folder in it, name that as a source.',
    );
    return;
  }
  if (isSideFolder(folder)) {
    finder.addSideFolder(folder);
    return;
  }

  if (isOurOwn(names)) return;
  for (const name of names) {
    if (name === 'node_modules' || /^\.(?!claude$)/.test(name)) continue;
    const path = join(folder, name);
    if (name === PROMPT_HISTORY) {
      warn(
        `${path} was passed over, as Claude Code keeps every prompt under that name. ` +
          'If it is a conversation, name it as a source.',
      );
      continue;
    }
    try {
      const stats = statSync(path);
      if (stats.isDirectory() && name === 'memory') memories?.push(...memoryGroups(folder));
      else if (stats.isDirectory()) walk(path, search);
      else if (stats.isFile()) addFile(path, search);
    } catch (error) {
      const fault = explain(error);
      if (!fault) throw error;
      warn(`${fault.message} It was skipped.`);
    }
  }
}

/** The groups of files in one source, found without reading more than the start of any. */
export function findGroups(source: string, warn: Warn, withMemory = false): SourceGroup[] {
  if (!existsSync(source)) {
    throw new StemmaError(`The source ${source} does not exist.`, { hint: SOURCE_HINT });
  }
  const finder = new SessionFinder();
  const memories = withMemory ? [] : undefined;
  const search: Search = { finder, others: new Map(), seen: new Set(), warn, memories };
  const stats = statSync(source);
  if (stats.isDirectory()) walk(source, search);
  else if (stats.isFile() && !addIfOtherFormat(source, search) && isSessionFile(source))
    finder.addSessionAt(source);
  return [...finder.groups(), ...search.others.values(), ...(memories ?? [])];
}

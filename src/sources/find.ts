// Walks a source, and sorts its files into the groups that each reader takes.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { distinct, groupBy } from '../util/collections.ts';
import { explain, StemmaError, type Warn } from '../util/errors.ts';
import { entriesOf, isWithin } from '../util/files.ts';
import { UUID_PATTERN } from '../util/ids.ts';
import { CODING_AGENTS } from './agents.ts';
import {
  isClaudeFolder,
  isSessionFile,
  isSideFolder,
  PROMPT_HISTORY,
  SessionFinder,
} from './claude-code/layout.ts';
import { memoryGroups } from './claude-code/memory.ts';
import type { CodingAgent } from './common/coding-agent.ts';
import { filesBelowOwn, filesInOwn, isSurelyOwn } from './common/folders.ts';
import { headOf, openingOf, opensAsUtf8 } from './documents.ts';
import { formatOf, opensAsSession, UNRECOGNISED } from './formats.ts';
import type { SourceGroup } from './source.ts';

export const SOURCE_HINT =
  'A source is a .claude folder, its projects folder, one project folder or one session file, ' +
  'or the same of Codex, Gemini CLI, OpenCode, Copilot CLI or pi. ' +
  'Stemma also reads, as files or in a folder: Claude Code print-mode logs, Anthropic and OpenAI message histories, ' +
  'Agent Continuations, claude.ai exports, AutoGen, AG2 and AgentChat results, Dify message pages, and Anemoi and Coral threads. Files must be UTF-8.';

/** Every build looks at every file, and this much tells most sessions. */
const GLANCE_BYTES = 8 * 1024;

const SESSION_NAME = new RegExp(`^(?:${UUID_PATTERN}|agent-.+)\\.jsonl$`, 'i');
const WORTH_A_LOOK = /\.(?:json|jsonl|jsonl\.zst|ndjson|log|zip)$/i;
/** Settings and credentials, which are not even opened. */
const PRIVATE_NAME =
  /^(?:auth|oauth_creds|google_accounts|\.credentials|\.claude|settings(?:\.local)?|stemma\.(?:config|local))\.json/;
/** What Claude Code keeps among its sessions. */
const BOOKKEEPING_NAME =
  /^sessions-index\.json$|^agent-.+\.meta\.json$|\.orphaned-|\.jsonl\.(?!zst$)/;

/** Whether a folder is Stemma's own output: a stored session, or a built site. */
function isOurOwn(names: string[]): boolean {
  const has = (name: string) => names.includes(name);
  const isStored = has('meta.jsonl') && ['main.jsonl', 'agents', 'withdrawn.jsonl'].some(has);
  return isStored || (has('sessions.json') && has('index.html'));
}

/** Another coding agent's session file. It `isLoose` if it lies outside that agent's own folder. */
interface AgentFile {
  agent: CodingAgent;
  path: string;
  isLoose?: true;
}

interface Search {
  agentFiles: AgentFile[];
  claimed: Set<string>;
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
  if (opensAsSession(path, headOf(path, 0, GLANCE_BYTES))) return false;
  const [first = {}] = openingOf(headOf(path));
  const agent = CODING_AGENTS.find(({ recognises }) => recognises(name, first));
  if (agent) return search.agentFiles.push({ agent, path, isLoose: true }) > 0;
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

function agentFiles(find: (agent: CodingAgent) => string[]): AgentFile[] {
  return CODING_AGENTS.flatMap((agent) => find(agent).map((path) => ({ agent, path })));
}

function agentsOf(files: AgentFile[]): CodingAgent[] {
  return distinct(files.map(({ agent }) => agent));
}

/** Keeps the walk out of an agent's part of a collection, such as `sessions/2026` below `top`. */
function claim(search: Search, top: string, files: AgentFile[]): void {
  search.agentFiles = search.agentFiles.concat(files);
  for (const { path } of files)
    search.claimed.add(resolve(top, ...relative(top, path).split(sep, 2)));
}

function walk(folder: string, search: Search): void {
  const { finder, seen, warn, memories } = search;
  const real = existsSync(folder) && realpathSync(folder);
  if (!real || seen.has(real)) return;
  seen.add(real);
  const names = entriesOf(folder).map(({ name }) => name);
  const own = agentFiles((agent) => filesInOwn(agent, folder, names));
  claim(search, folder, own);
  if (agentsOf(own).some((agent) => isSurelyOwn(agent, folder))) return;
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
  if (isSideFolder(names)) {
    finder.addSideFolder(folder);
    return;
  }

  if (isOurOwn(names)) return;
  for (const name of names) {
    if (name === 'node_modules' || /^\.(?!claude$)/.test(name)) continue;
    const path = join(folder, name);
    if (search.claimed.has(resolve(path))) continue;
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

function agentGroups(files: AgentFile[]): SourceGroup[] {
  return [...groupBy(files, ({ agent }) => agent)].flatMap(([agent, own]) =>
    agent
      .groupsOf(distinct(own.map(({ path }) => path)).sort())
      .map((group) => ({ ...group, format: agent.name })),
  );
}

/**
 * A wider folder may have been a source before Stemma could read these agents, and an upgrade must
 * not start storing more. One that holds nothing else was refused then, so its loose files are read.
 */
function wantedIn(source: string, search: Search, agents: string[], holdsOthers: boolean) {
  const isWanted = ({ agent, isLoose }: AgentFile) =>
    agents.includes(agent.name) || (isLoose === true && !holdsOthers);
  const passed = search.agentFiles.filter((file) => !isWanted(file));
  for (const { name, label } of agentsOf(passed)) {
    search.warn(
      `${source} holds sessions of ${label}, which were passed over. To store them, add "${name}" to "agents" in the config.`,
    );
  }
  // The walk enters no hidden folder, and that is where agents keep theirs.
  const hidden = agentFiles((agent) => {
    const folder = agents.includes(agent.name) ? agent.folder() : undefined;
    return folder && isWithin(source, folder) ? filesInOwn(agent, folder) : [];
  });
  return [...search.agentFiles.filter(isWanted), ...hidden];
}

/** The groups in an agent's own folder on this machine, which need not exist. */
export function defaultGroups(agent: CodingAgent): SourceGroup[] {
  return agentGroups(filesInOwn(agent, agent.folder()).map((path) => ({ agent, path })));
}

/** The groups of files in one source, found without reading more than the start of any. */
export function findGroups(
  source: string,
  warn: Warn,
  withMemory = false,
  agents: string[] = [],
): SourceGroup[] {
  if (!existsSync(source)) {
    throw new StemmaError(`The source ${source} does not exist.`, { hint: SOURCE_HINT });
  }
  const stats = statSync(source);
  const [above, name] = [dirname(resolve(source)), basename(resolve(source))];
  const own = stats.isDirectory() ? agentFiles((agent) => filesInOwn(agent, source)) : [];
  const below = agentFiles((agent) => filesBelowOwn(agent, source));
  const mayBeCollection = (agent: CodingAgent) =>
    stats.isDirectory() &&
    agent.paths.some(([first]) => first?.test(name)) &&
    !isSurelyOwn(agent, above);
  if (
    agentsOf(own).some((agent) => isSurelyOwn(agent, source)) ||
    !agentsOf(below).every(mayBeCollection)
  )
    return agentGroups([...own, ...below]);

  const finder = new SessionFinder();
  const memories = withMemory ? [] : undefined;
  const search: Search = {
    finder,
    agentFiles: [],
    claimed: new Set(),
    others: new Map(),
    seen: new Set(),
    warn,
    memories,
  };
  claim(search, above, below);
  if (stats.isDirectory()) walk(source, search);
  else if (stats.isFile() && !addIfOtherFormat(source, search) && isSessionFile(source))
    finder.addSessionAt(source);
  const groups = [...finder.groups(), ...search.others.values(), ...(memories ?? [])];
  const holdsOthers = groups.some(({ format }) => format !== UNRECOGNISED);
  // With nothing else in it, the source is a copy of an agent's folder.
  if (!holdsOthers && own.length + below.length > 0) return agentGroups(search.agentFiles);
  return [...groups, ...agentGroups(wantedIn(source, search, agents, holdsOthers))];
}

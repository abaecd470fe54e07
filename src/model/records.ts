import { append } from '../util/collections.ts';
import { derivedUuid, hashValue } from '../util/ids.ts';
import {
  asObject,
  asObjects,
  asString,
  jsonText,
  type Json,
  type JsonObject,
} from '../util/json.ts';

/** What the store holds: Claude Code's own record shapes, cut to an allow-list. See docs/store.md. */
export interface StoredRecord {
  type: string;
  subtype?: string;
  /** Identifies a record that has no uuid. */
  key?: string;
  uuid?: string;
  parentUuid?: string;
  logicalParentUuid?: string;
  sessionId?: string;
  requestSessionId?: string;
  forkedFrom?: { sessionId?: string; messageUuid?: string };
  sessionKind?: string;
  timestamp?: string;
  cwd?: string;
  gitBranch?: string;
  version?: string;
  isSidechain?: boolean;
  agentId?: string;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  sourceToolUseID?: string;
  planContent?: string;
  /** These say who sent a user record, in recent versions of Claude Code. */
  origin?: JsonObject;
  promptSource?: string;
  rowSource?: string;
  /** Who spoke, in a conversation that has more than a person and Claude. */
  speaker?: string;
  /** From a print-mode log, so a session file's copy replaces it. */
  provisional?: boolean;
  /** The first record of a reply that can be retried. Two with one parent are branches. */
  opensReply?: boolean;
  /** The record was emptied, and keeps only its ids and its position in the chain. */
  withdrawn?: boolean;
  message?: Message;
  toolUseResult?: JsonObject;
  content?: Json;
  attachment?: JsonObject;
  compactMetadata?: JsonObject;
  operation?: string;
  parentToolUseID?: string;
  data?: { type: 'agent_progress'; agentId?: string; message: StoredRecord };
  customTitle?: string;
  aiTitle?: string;
  tag?: string;
  summary?: string;
  leafUuid?: string;
  prNumber?: number;
  prUrl?: string;
  continuedInSessionId?: string;
  parentSessionId?: string;
  parentLastUuid?: string;
  worktreeSession?: { originalCwd?: string; worktreePath?: string };
  /** Read from the disk at ingest. `main` is the checkout that a worktree was added to. */
  checkout?: { root: string; remote?: string; main?: string };
  agentType?: string;
  description?: string;
  toolUseId?: string;
  runId?: string;
  parentAgentId?: string;
}

export interface Message {
  id?: string;
  model?: string;
  content: string | JsonObject[];
  usage?: JsonObject;
}

/** One session's records: its main conversation, and each subagent's by id. */
export interface SessionRecords {
  main: StoredRecord[];
  subagents: Map<string, StoredRecord[]>;
}

/** A session on its way into the store, with the files its records name. */
export interface SessionContent extends SessionRecords {
  images: Map<string, Uint8Array>;
  outputs: Map<string, string>;
  /** The keys of records that are not this session's, and are taken out if they were stored. */
  misfiled?: string[] | undefined;
}

/** The type of a record that holds a request's tokens, and shows nothing. */
export const USAGE = 'usage';
/** The type of a record that says that the conversation went back to its parent. */
export const REWIND = 'rewind';

/** Stands in the store for content that is never kept. */
export const LEFT_OUT = '[left out]';

export function keyOf(record: StoredRecord): string {
  return record.key ?? record.uuid ?? JSON.stringify(record);
}

export function threadsOf(session: SessionRecords): StoredRecord[][] {
  return [session.main, ...session.subagents.values()];
}

/** Content is a string or blocks; this is always blocks. */
export function toBlocks(content: Json | undefined): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
}

/**
 * A tool that the API runs itself, such as the advisor, has blocks of its own inside a reply. They
 * are stored as blocks of an unknown kind, and read as an ordinary call and result.
 */
function asCallOrResult(stored: JsonObject): JsonObject {
  if (stored.type !== 'unknown') return stored;
  const block = asObject(stored.block);
  const type = asString(block.type) ?? '';
  if (type.endsWith('_tool_use')) return { ...block, type: 'tool_use' };
  if (!type.endsWith('_tool_result')) return stored;
  const { content = '', tool_use_id } = block;
  const { text, error_code, type: kind } = asObject(content);
  return {
    type: 'tool_result',
    tool_use_id,
    content: (asString(text ?? error_code ?? content) ?? textOf(content)) || jsonText(content),
    is_error: block.is_error === true || asString(kind)?.endsWith('_error'),
  };
}

/** A record's blocks, also those of a subagent's message that it wraps. */
export function blocksOf(record: StoredRecord): JsonObject[] {
  return toBlocks(unwrap(record).message?.content).map(asCallOrResult);
}

export function holdsResult(record: StoredRecord): boolean {
  return blocksOf(record).some(({ type }) => type === 'tool_result');
}

/** Every block a record holds, wherever it is nested. */
export function everyBlockOf(record: StoredRecord): JsonObject[] {
  return [
    ...toBlocks(unwrap(record).message?.content),
    ...asObjects(record.content),
    ...asObjects(record.attachment?.prompt),
  ].flatMap((block) => [block, ...asObjects(block.content)]);
}

/** The type of each block that can only be shown as JSON. */
export function unknownBlocksOf(record: StoredRecord): string[] {
  return everyBlockOf(record)
    .filter((block) => asCallOrResult(block).type === 'unknown')
    .map(({ block }) => asString(asObject(block).type) ?? 'other');
}

export function textOf(content: Json | undefined): string {
  return toBlocks(content)
    .flatMap((block) => (block.type === 'text' ? (asString(block.text) ?? []) : []))
    .join('\n');
}

/** The record that holds a message: itself, or the subagent's that it wraps. */
export function unwrap(record: StoredRecord): StoredRecord {
  return record.data?.message ?? record;
}

export function uuidOf(record: StoredRecord): string {
  return record.uuid ?? derivedUuid(keyOf(record));
}

/** The uuid in a message's address. A wrapped subagent's message has its own, not the wrapper's. */
export function messageUuid(record: StoredRecord): string {
  return unwrap(record).uuid ?? uuidOf(record);
}

/** Version 1.0 wrote subagents into the session's file, each as a chain of its own. */
export function inlineSubagents(main: StoredRecord[]): Map<string, StoredRecord[]> {
  const subagents = new Map<string, StoredRecord[]>();
  const owners = new Map<string | undefined, string>();
  let latest: string | undefined;
  for (const record of main.filter(({ isSidechain }) => isSidechain)) {
    const chained = record.parentUuid && (owners.get(record.parentUuid) ?? latest);
    latest = record.agentId ?? chained ?? uuidOf(record);
    if (record.uuid) owners.set(record.uuid, latest);
    append(subagents, latest, record);
  }
  return subagents;
}

/**
 * The id of the records' session: the last that they name, since a copied history may come first.
 * If they name none, their first uuid stands for it.
 */
export function recordedIdOf(records: Iterable<Partial<StoredRecord>>): string | undefined {
  let id: string | undefined;
  for (const { uuid, sessionId, isMeta } of records)
    if (uuid !== undefined) id = sessionId ?? id ?? (isMeta ? undefined : uuid);
  return id;
}

export function timeOf(record: StoredRecord): number | undefined {
  const time = Date.parse(record.timestamp ?? '');
  return Number.isNaN(time) ? undefined : time;
}

// The sources that code tells apart. A session's source is stored with it, so these never change.

export const CLAUDE_CODE = 'claude-code';
export const PRINT_SOURCE = 'claude-print';
/** A project's memory is stored in the form of a session, whose only calls write its files. */
export const MEMORY_SOURCE = 'claude-memory';

/** The id includes the author, so that no stored file is shared between teammates. */
export function memoryId(author: string, project: string): string {
  return `memory-${hashValue([author, project]).slice(0, 16)}`;
}

export function isMemoryId(id: string): boolean {
  return /^memory-[0-9a-f]{16}$/.test(id);
}

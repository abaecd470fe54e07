// What is not listed here is never stored. Hidden records hold account details and whole files.
import type { StoredRecord } from '../../model/records.ts';
import { count, type Counts } from '../../util/collections.ts';
import { asObject, asString, isObject, type JsonObject } from '../../util/json.ts';
import { keepContent, type BlockFiles } from '../blocks.ts';
import { keep, keepFields, pick, type Fields } from '../pick.ts';
import { keepToolResult } from './tool-results.ts';

const { id, text, flag, number, time, whole } = keep;

const CHAIN_TYPES = new Set(['user', 'assistant', 'system', 'attachment', 'progress']);

/** All that is kept of a hidden record: messages chain through it. */
const LINK: Fields = { type: text, uuid: id, parentUuid: id, isSidechain: flag };

const ENVELOPE: Fields = {
  ...LINK,
  subtype: text,
  logicalParentUuid: id,
  sessionId: id,
  requestSessionId: id,
  forkedFrom: keepFields({ sessionId: id, messageUuid: id }),
  sessionKind: id,
  agentId: id,
  timestamp: time,
  cwd: text,
  gitBranch: text,
  version: text,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  sourceToolUseID: id,
  planContent: text,
};

const MESSAGE: Fields = {
  id,
  model: text,
  usage: keepFields({
    input_tokens: number,
    output_tokens: number,
    cache_read_input_tokens: number,
    cache_creation_input_tokens: number,
  }),
};

const SHOWN_SYSTEM_RECORDS = new Set([
  'compact_boundary',
  'away_summary',
  'local_command',
  'informational',
  'scheduled_task_fire',
]);
const SYSTEM: Fields = {
  content: text,
  compactMetadata: keepFields({ trigger: text, preTokens: number }),
};

const SHOWN_ATTACHMENTS = new Map<string, Fields>([
  ['queued_command', { commandMode: text }],
  ['hook_system_message', { hookName: text, content: text }],
  ['hook_non_blocking_error', { hookName: text, stderr: text }],
  ['hook_blocking_error', { hookName: text, blockingError: whole }],
]);

const BOOKKEEPING = new Map<string, Fields>([
  ['custom-title', { customTitle: text }],
  ['ai-title', { aiTitle: text }],
  ['tag', { tag: text }],
  ['summary', { summary: text, leafUuid: id }],
  ['queue-operation', { operation: id, timestamp: time }],
  ['pr-link', { prNumber: number, prUrl: text, timestamp: time }],
  ['continued-in', { continuedInSessionId: id }],
  ['fork-context-ref', { parentSessionId: id, parentLastUuid: id }],
  ['worktree-state', { worktreeSession: keepFields({ originalCwd: text, worktreePath: text }) }],
]);

const IGNORED_TYPES = new Set([
  ...['last-prompt', 'file-history-snapshot', 'file-history-delta', 'relocated', 'cost-state'],
  ...['api-request', 'api-request-blob', 'api-request-route', 'api-request-shape', 'tools-used'],
  ...['call-started', 'permission-mode', 'mode', 'agent-name', 'bridge-session', 'atis-latch'],
]);

export const AGENT_META: Fields = {
  agentType: text,
  description: text,
  toolUseId: id,
  parentAgentId: id,
};

function keepMessage(source: JsonObject, files: BlockFiles): JsonObject {
  const record = pick(source, ENVELOPE);
  const body = isObject(source.message) ? source.message.content : source.message;
  const content = keepContent(body, files);
  record.message = { ...pick(source.message, MESSAGE), content };
  record.toolUseResult = keepToolResult(source.toolUseResult, content);
  return record;
}

function keepChainRecord(source: JsonObject, files: BlockFiles): JsonObject | undefined {
  if (source.type === 'user' || source.type === 'assistant') return keepMessage(source, files);
  if (source.type === 'system' && SHOWN_SYSTEM_RECORDS.has(asString(source.subtype) ?? '')) {
    return pick(source, { ...ENVELOPE, ...SYSTEM });
  }

  const attachment = asObject(source.attachment);
  const attachmentFields = SHOWN_ATTACHMENTS.get(asString(attachment.type) ?? '');
  if (source.type === 'attachment' && attachmentFields) {
    const kept = pick(attachment, { type: text, ...attachmentFields });
    if (attachment.prompt !== undefined) kept.prompt = keepContent(attachment.prompt, files);
    return { ...pick(source, ENVELOPE), attachment: kept };
  }

  const data = asObject(source.data);
  const work = asObject(data.message);
  if (data.type === 'agent_progress' && (work.type === 'user' || work.type === 'assistant')) {
    return {
      ...pick(source, { ...LINK, parentToolUseID: id }),
      data: { ...pick(data, { type: text, agentId: id }), message: keepMessage(work, files) },
    };
  }
  return typeof source.uuid === 'string' ? pick(source, LINK) : undefined;
}

function keepRecord(
  source: JsonObject,
  files: BlockFiles,
  unknown: Counts,
): JsonObject | undefined {
  const type = asString(source.type) ?? '';
  if (CHAIN_TYPES.has(type)) return keepChainRecord(source, files);

  const fields = BOOKKEEPING.get(type);
  if (fields) {
    const record = pick(source, fields, { type });
    if (type === 'queue-operation' && source.content !== undefined) {
      record.content = keepContent(source.content, files);
    }
    return record;
  }

  // The name is printed, so it has to look like a name.
  if (!IGNORED_TYPES.has(type)) count(unknown, /^[a-z][a-z_-]{0,30}$/.test(type) ? type : 'other');
  const isInChain = typeof source.uuid === 'string' && typeof source.parentUuid === 'string';
  return isInChain ? { ...pick(source, LINK), type: 'progress' } : undefined;
}

/** The part of a source record that may be stored, if any. */
export function allowListed(
  source: JsonObject,
  files: BlockFiles,
  unknownTypes: Counts,
): StoredRecord | undefined {
  return keepRecord(source, files, unknownTypes) as StoredRecord | undefined;
}

// What is not listed here is never stored. Hidden records hold account details and whole files.
import { isLabel } from '../../model/labels.ts';
import { textOf, type StoredRecord } from '../../model/records.ts';
import { count, type Counts } from '../../util/collections.ts';
import {
  asArray,
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import {
  keep,
  keepContent,
  keepEach,
  keepFields,
  pick,
  type BlockFiles,
  type Fields,
} from '../pick.ts';

const { id, text, flag, number, time, whole } = keep;

const CHAIN_TYPES = new Set(['user', 'assistant', 'system', 'attachment', 'progress']);

/** All that is kept of a hidden record. It cannot be dropped, as messages name it as their parent. */
const LINK: Fields = { type: text, uuid: id, parentUuid: id, isSidechain: flag };

/** Who sent a message. Its `body` only repeats the message's text. */
const origin = keepFields({
  kind: text,
  subkind: text,
  name: text,
  from: text,
  server: text,
  senderTaskId: id,
  handback: flag,
});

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
  origin,
  promptSource: text,
  rowSource: text,
  teamName: text,
  agentName: text,
};

const COUNTS: Fields = {
  input_tokens: number,
  output_tokens: number,
  cache_read_input_tokens: number,
  cache_creation_input_tokens: number,
  // The rest of the cache writes are for five minutes.
  cache_creation: keepFields({ ephemeral_1h_input_tokens: number }),
  speed: text,
};

const MESSAGE: Fields = {
  id,
  model: text,
  usage: keepFields({
    ...COUNTS,
    iterations: keepEach({ type: text, model: text, ...COUNTS }),
    modelUsage: keepEach({ model: text, ...COUNTS }),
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
  compactMetadata: keepFields({
    trigger: text,
    preTokens: number,
    // The earlier messages that stayed in the model's context, which a restored session needs.
    preservedSegment: keepFields({ headUuid: id, anchorUuid: id, tailUuid: id }),
    preservedMessages: keepFields({
      anchorUuid: id,
      uuids: (uuids) => asArray(uuids).flatMap((uuid) => id(uuid) ?? []),
    }),
  }),
};

const SHOWN_ATTACHMENTS = new Map<string, Fields>([
  ['queued_command', { commandMode: text, origin, isMeta: flag }],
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

export const SUBAGENT_META: Fields = {
  agentType: text,
  description: text,
  toolUseId: id,
  parentAgentId: id,
};

/** A structured result mostly repeats the call and the result block. Only the rest is kept. */
const STRUCTURED: Fields = {
  type: text,
  status: text,
  filePath: text,
  structuredPatch: whole,
  originalFile: text,
  userModified: flag,
  interrupted: flag,
  backgroundTaskId: text,
  gitOperation: whole,
  file: keepFields({ startLine: number, numLines: number, totalLines: number }),
  agentId: id,
  runId: id,
  totalDurationMs: number,
  task: keepFields({ id: text, subject: text }),
  answers: whole,
  plan: text,
  code: number,
  results: (results) =>
    asObjects(results)
      .flatMap((result) => asObjects(result.content))
      .map((link) => pick(link, { title: text, url: text })),
};

function keepToolResult(structured: Json | undefined, content: Json): JsonObject | undefined {
  if (!isObject(structured)) return undefined;
  const kept = pick(structured, STRUCTURED);
  kept.originalFile ??= asString(structured.originalFileContents);

  // When a person amends an edit before accepting it, only this result has what was really written.
  if (structured.userModified === true)
    pick(structured, { content: text, oldString: text, newString: text }, kept);

  const shown = textOf(asObjects(content).find((block) => block.type === 'tool_result')?.content);
  for (const stream of ['stdout', 'stderr']) {
    const output = asString(structured[stream])?.trim();
    if (output && structured.isImage !== true && !shown.includes(output))
      kept[stream] = structured[stream];
  }
  return Object.values(kept).some((value) => value !== undefined) ? kept : undefined;
}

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

/** The part of a source record that may be stored, if any. */
export function allowListed(
  source: JsonObject,
  files: BlockFiles,
  unknown: Counts,
): StoredRecord | undefined {
  const type = asString(source.type) ?? '';
  if (CHAIN_TYPES.has(type)) return keepChainRecord(source, files) as StoredRecord | undefined;

  const fields = BOOKKEEPING.get(type);
  if (fields) {
    const record: StoredRecord = { type, ...pick(source, fields) };
    if (isLabel(record)) Object.assign(record, pick(source, { sessionId: id }));
    if (type === 'queue-operation' && source.content !== undefined) {
      record.content = keepContent(source.content, files);
    }
    return record;
  }

  // The type is printed in the run's summary, so anything that is not a plain name is hidden.
  if (!IGNORED_TYPES.has(type)) count(unknown, /^[a-z][a-z_-]{0,30}$/.test(type) ? type : 'other');
  const isInChain = typeof source.uuid === 'string' && typeof source.parentUuid === 'string';
  return isInChain ? { ...pick(source, LINK), type: 'progress' } : undefined;
}

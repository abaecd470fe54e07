// Plain histories in Anthropic's or OpenAI's shape, and Agent Continuations, which pause one.
// OpenAI's parts and calls become blocks in Anthropic's shape.
import { blocksOf, textOf, toBlocks, type StoredRecord } from '../model/records.ts';
import { distinct } from '../util/collections.ts';
import { derivedUuid } from '../util/ids.ts';
import {
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import {
  callBlock,
  chained,
  historiesIn,
  identified,
  message,
  remark,
  resultBlock,
  subagentMeta,
  UNPLACED,
  withAsidesPlaced,
  withIdsOf,
} from './compose.ts';
import { keepContent, toIsoTime, type BlockFiles } from './pick.ts';
import { emptySession, type Format, type SourceSession } from './source.ts';

export function hasRole(object: JsonObject): boolean {
  return typeof object.role === 'string' && ('content' in object || 'tool_calls' in object);
}

function fromOpenAi(block: JsonObject): JsonObject {
  if (block.type === 'input_text' || block.type === 'output_text')
    return { ...block, type: 'text' };
  if (block.type !== 'image_url' && block.type !== 'input_image') return block;
  const url = asString(asObject(block.image_url).url ?? block.image_url) ?? '';
  if (!url.startsWith('data:')) return { type: 'text', text: url };
  return { type: 'image', data: url.slice(url.indexOf(',') + 1) };
}

function functionCall({ id, function: called }: JsonObject): JsonObject {
  const { name, arguments: input } = asObject(called);
  return callBlock(id ?? name, name, input);
}

function toCall(call: JsonObject): JsonObject {
  if (!isObject(call.custom)) return functionCall(call);
  const { name, input } = call.custom;
  return callBlock(call.id ?? name, name, input);
}

export function callsOf({ tool_calls, function_call }: JsonObject, read = toCall): JsonObject[] {
  return asObjects(function_call ? [{ function: function_call }] : tool_calls).map(read);
}

// An aside is what a history holds beside its messages: an item of OpenAI's Responses API,
// reasoning or a refusal. Asides have keys and stay out of the chain of uuids, so a history has the
// same addresses with them as without, and a later copy can add them to a stored one.

const CALL_ITEM =
  /^(function|custom_tool|mcp|computer|shell|local_shell|apply_patch|web_search|file_search|code_interpreter|image_generation)_call(_output)?$/;

function isAside(item: JsonObject): boolean {
  if (item.role === 'assistant')
    return [item.refusal, item.reasoning_content, item.function_call].some(Boolean);
  return item.type === 'reasoning' || CALL_ITEM.test(asString(item.type) ?? '');
}

function wordsIn(parts: (Json | undefined)[]): string {
  return parts
    .flat()
    .flatMap((part) => asString(asObject(part).text ?? part) ?? [])
    .filter(Boolean)
    .join('\n\n');
}

function callOfItem(item: JsonObject, tool: string): JsonObject {
  const { queries, code, revised_prompt: prompt } = item;
  const input = item.arguments ?? item.input ?? item.action ?? item.operation;
  return callBlock(item.call_id ?? item.id, item.name ?? tool, input ?? { queries, code, prompt });
}

/** A tool that OpenAI runs has its result in the call's own item. */
function resultsIn(item: JsonObject): JsonObject[] {
  const image = item.type === 'image_generation_call' ? asString(item.result) : undefined;
  const given = image
    ? { type: 'image', data: image }
    : (item.output ?? item.outputs ?? item.results ?? item.error);
  if (given === undefined || given === null) return [];
  const parts = Array.isArray(given) || asObject(given).type ? [given].flat() : undefined;
  const content = parts?.map((part) => (isObject(part) ? fromOpenAi(part) : part)) ?? given;
  return [resultBlock(item.call_id ?? item.id, content, Boolean(item.error))];
}

function asideBlocks(item: JsonObject): JsonObject[] {
  const isReasoning = item.type === 'reasoning' && !hasRole(item);
  if (!isReasoning && item.role !== 'assistant') return [];
  const thinking = wordsIn(isReasoning ? [item.summary, item.content] : [item.reasoning_content]);
  const text = wordsIn([item.refusal]);
  return [
    ...(thinking ? [{ type: 'thinking', thinking }] : []),
    ...(text ? [{ type: 'text', text }] : []),
    ...(hasRole(item) ? [] : callsOf(item)),
  ];
}

/** The records for an item, or for what a message has beside its content. */
export function asidesOf(
  item: JsonObject,
  files: BlockFiles,
  speaker = 'Assistant',
): StoredRecord[] {
  const [, tool, isOutput] = CALL_ITEM.exec(asString(item.type) ?? '') ?? [];
  const isCall = tool !== undefined && !hasRole(item);
  const blocks = !isCall ? asideBlocks(item) : isOutput ? [] : [callOfItem(item, tool)];
  const results = isCall ? resultsIn(item) : [];
  return [
    ...(blocks.length > 0 ? [message('assistant', blocks, files, { key: UNPLACED, speaker })] : []),
    ...(results.length > 0 ? [message('user', results, files, { key: UNPLACED })] : []),
  ];
}

/** A message with a role, as a record. AutoGen's roles mislead, so its reader passes the speaker. */
export function recordOf(
  entry: JsonObject,
  files: BlockFiles,
  isPrompt = entry.role === 'user' || entry.role === 'human',
  speaker = asString(entry.name) ?? (isPrompt ? undefined : 'Assistant'),
): StoredRecord {
  const { role, content, tool_responses } = entry;
  if (role === 'system' || role === 'developer') return remark('System prompt', textOf(content));
  const timestamp = toIsoTime(asString(entry.timestamp ?? entry.created_at));
  if (role === 'tool' || role === 'function' || tool_responses) {
    const results = asObjects(tool_responses ?? [entry]).map((result) =>
      resultBlock(result.tool_call_id ?? result.name, result.content),
    );
    return message('user', results, files, { timestamp });
  }
  const parts = [content ?? []].flat().flatMap((part) => toBlocks(isObject(part) ? [part] : part));
  const details = { timestamp, speaker, model: asString(entry.model) };
  const record = message(isPrompt ? 'user' : 'assistant', parts.map(fromOpenAi), files, details);
  const withCalls = (calls: JsonObject[]): StoredRecord => {
    const blocks = [...blocksOf(record), ...toBlocks(keepContent(calls, files))];
    return { ...record, message: { ...record.message, content: blocks } };
  };
  return withIdsOf(withCalls(callsOf(entry, functionCall)), withCalls(callsOf(entry)));
}

/**
 * The agents of an AutoGen group chat, which names every speaker and gives all others the role
 * `user`. The one that opens the chat is not among them: its messages are the prompts.
 */
function agentsInGroupChat(entries: JsonObject[]): Set<unknown> {
  const spoken = entries.filter(
    (entry) => (entry.role === 'user' || entry.role === 'assistant') && callsOf(entry).length === 0,
  );
  const names = distinct(spoken.map(({ role, name }) => (role === 'user' ? name : null)));
  return new Set(spoken.every(({ name }) => asString(name)) ? names.slice(1) : []);
}

/** A history's records. If it paused to wait for a subagent, adds that subagent to `session`. */
function recordsOf(history: JsonObject, session: SourceSession): StoredRecord[] {
  const entries = asObjects(history.messages);
  const system = textOf(history.system);
  const agents = agentsInGroupChat(entries);
  const attributed = (record: StoredRecord) =>
    agents.has(record.speaker) ? withIdsOf(record, { ...record, type: 'assistant' }) : record;
  const records = entries.flatMap((one) => [
    ...asidesOf(one, session, asString(one.role && one.name)),
    ...(hasRole(one) ? [attributed(recordOf(one, session))] : []),
  ]);
  if (system) records.unshift(remark('System prompt', system));

  const made = new Set(
    entries
      .filter(hasRole)
      .flatMap((entry) => callsOf(entry))
      .map(({ id }) => id),
  );
  const verdicts = new Map(asObjects(history.processed).map(({ id, approved }) => [id, approved]));
  for (const request of asObjects(history.resume_request)) {
    const call = toCall(request);
    const key = derivedUuid(JSON.stringify(functionCall(request)));
    if (!made.has(call.id))
      records.push(message('assistant', [call], session, { key, speaker: 'Assistant' }));
    const verdict = verdicts.get(request.id);
    const state = verdict === true ? 'approved' : verdict === false ? 'not approved' : 'pending';
    const label = `Paused before ${asString(call.name) ?? 'a call'}: ${state}`;
    records.push({ ...remark(label), key: `paused/${key}/1` });
    if (!isObject(request.continuation)) continue;
    const meta = subagentMeta({ toolUseId: asString(call.id) });
    const work = chained(key, recordsOf(request.continuation, session));
    session.subagents.set(key, [meta, ...withAsidesPlaced(work)]);
  }
  return records;
}

function unwrapped(history: JsonObject): JsonObject {
  return asObject(history.continuation ?? history);
}

export const messages: Format = {
  name: 'messages',
  label: 'a message history',
  sharesIds: true,
  recognises: (object) => hasRole(object) || asObjects(unwrapped(object).messages).some(hasRole),
  *read(group, report) {
    const isEntry = (one: JsonObject) => hasRole(one) || (isAside(one) && !('messages' in one));
    for (const { name, history } of historiesIn(group, report, isEntry)) {
      const session = emptySession('', group.format);
      session.main = recordsOf(unwrapped(history), session);
      yield identified(session, name, asString(history.session_id ?? history.conversation_id));
    }
  },
};

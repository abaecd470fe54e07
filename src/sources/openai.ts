// The parts and calls of a message in OpenAI's shape, as blocks in Anthropic's.
import type { StoredRecord } from '../model/records.ts';
import { count, type Counts } from '../util/collections.ts';
import { derivedUuid } from '../util/ids.ts';
import {
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import type { BlockFiles } from './blocks.ts';
import { callBlock, message, resultBlock } from './compose.ts';
import { chained, identified } from './histories.ts';
import type { SourceSession } from './source.ts';

export function hasRole(object: JsonObject): boolean {
  return typeof object.role === 'string' && ('content' in object || 'tool_calls' in object);
}

export function fromOpenAi(block: JsonObject): JsonObject {
  if (block.type === 'input_text' || block.type === 'output_text')
    return { ...block, type: 'text' };
  if (block.type !== 'image_url' && block.type !== 'input_image') return block;
  const url = asString(asObject(block.image_url).url ?? block.image_url) ?? '';
  if (!url.startsWith('data:')) return { type: 'text', text: url };
  return { type: 'image', data: url.slice(url.indexOf(',') + 1) };
}

export function toCall({ id, function: called }: JsonObject): JsonObject {
  const { name, arguments: input } = asObject(called);
  return callBlock(id ?? name, name, input);
}

export function callsOf({ tool_calls, function_call }: JsonObject): JsonObject[] {
  return asObjects(function_call ? [{ function: function_call }] : tool_calls).map(toCall);
}

// What a history holds beside its messages: the items of OpenAI's Responses API, reasoning and
// refusals. These have keys and stay out of the chain of uuids, so that a history has the same
// addresses with them as without, and a copy that has them fills in one that was stored without.

const UNPLACED = 'aside';
const CALL_ITEM =
  /^(function|custom_tool|mcp|computer|shell|local_shell|apply_patch|web_search|file_search|code_interpreter|image_generation)_call(_output)?$/;

export function isAside(item: JsonObject): boolean {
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

function saidBeside(item: JsonObject): JsonObject[] {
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
  const said = !isCall ? saidBeside(item) : isOutput ? [] : [callOfItem(item, tool)];
  const results = isCall ? resultsIn(item) : [];
  return [
    ...(said.length > 0 ? [message('assistant', said, files, { key: UNPLACED, speaker })] : []),
    ...(results.length > 0 ? [message('user', results, files, { key: UNPLACED })] : []),
  ];
}

/** Keys each aside by what it says and by the message before it, which must have its uuid. */
export function withAsidesPlaced(records: StoredRecord[]): StoredRecord[] {
  const occurrences: Counts = new Map();
  let preceding = '';
  return records.map((record) => {
    preceding = record.uuid ?? preceding;
    if (record.key !== UNPLACED) return record;
    const name = `aside/${derivedUuid(preceding + JSON.stringify(record.message?.content))}`;
    count(occurrences, name);
    return { ...record, key: `${name}/${occurrences.get(name) ?? 1}` };
  });
}

export function identifiedWithAsides(
  session: SourceSession,
  name: string,
  ownId?: string,
): SourceSession {
  const main = session.main.filter(({ key }) => key !== UNPLACED);
  const found = identified({ ...session, main }, name, ownId);
  if (main.length === session.main.length) return found;
  return { ...found, main: withAsidesPlaced(chained(found.id, session.main)) };
}

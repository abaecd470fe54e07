// Whole kinds of content that are never stored, most of them by a team's choice.
import type { Agent } from '../agents/agent.ts';
import type { RedactionOptions } from '../config/schema.ts';
import { everyBlockOf, LEFT_OUT, threadsOf, type SessionContent } from '../model/records.ts';
import { isInjected } from '../sources/claude-ai/read.ts';
import {
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import { isGenerated } from './values.ts';

function omitFromBlock(block: JsonObject, options: RedactionOptions): void {
  const { thinking, toolOutput, images } = options;
  if (block.type === 'unknown' && block.block) block.block = trimUnknownBlock(block.block, options);
  if (thinking && block.type === 'thinking') block.thinking = '';
  if (images && block.type === 'image') block.file = undefined;
  if (toolOutput && block.type === 'tool_result')
    Object.assign(block, { content: LEFT_OUT, file: undefined });

  for (const inner of asObjects(block.content)) omitFromBlock(inner, options);
}

/** Changes `content` in place. The store then deletes the files that no record names any more. */
export function omit(agent: Agent, content: SessionContent, options: RedactionOptions): void {
  for (const record of threadsOf(content).flat()) {
    const { message } = record;
    // The reader drops these too, but a store may hold them from before it did.
    if (message && Array.isArray(message.content))
      message.content = message.content.filter(({ block }) => !isInjected(asObject(block)));
    for (const block of everyBlockOf(record)) omitFromBlock(block, options);
    if (options.toolOutput) agent.omitOutput(record);
  }
}

const RESULT_TYPE = /[_-](?:result|output)$/;
const THINKING_TYPE = /^(?:reasoning|thinking)/;
/** The fields that a block keeps when its content is omitted. */
const LABELS = ['type', 'id', 'tool_use_id', 'call_id', 'name', 'is_error'];

/** The field names under which model APIs and MCP put a file's contents. */
const PAYLOAD_NAME = /(?:(?<!meta)data|blob|bytes|base64|b64_json)$/i;
const DATA_URL = /data:[\w.+/;=-]{0,200};base64,[\w+/=-]*/gi;

/** Outside a payload field, only long mixed-case text counts, so that ids and digests are kept. */
function isBase64(text: string, isPayload: boolean): boolean {
  if (/[^\w+/=\r\n-]/.test(text)) return false;
  const isMixed = /[a-z]/.test(text) && /[A-Z]/.test(text);
  if (isPayload) return /^\S{60}/.test(text) || (isMixed && isGenerated(text));
  return isMixed && text.length >= 256 && /^\S{60}/.test(text);
}

function isUnwanted(block: JsonObject, { thinking, toolOutput }: RedactionOptions): boolean {
  const type = asString(block.type) ?? '';
  return (thinking && THINKING_TYPE.test(type)) || (toolOutput && RESULT_TYPE.test(type));
}

/**
 * A block of an unknown kind is stored as it came, less what the options omit and any base64, which
 * no rule can see into. This is not done while a source is read, because a history's uuids are made
 * from its blocks, and because blocks that are already stored need trimming too.
 */
function trimUnknownBlock(value: Json, options: RedactionOptions, isPayload = false): Json {
  if (typeof value === 'string')
    return isBase64(value, isPayload) ? LEFT_OUT : value.replace(DATA_URL, LEFT_OUT);
  if (Array.isArray(value)) return value.map((item) => trimUnknownBlock(item, options, isPayload));
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  if (isUnwanted(value, options))
    return {
      ...Object.fromEntries(entries.filter(([name]) => LABELS.includes(name))),
      content: LEFT_OUT,
    };
  return Object.fromEntries(
    entries.map(([name, inner]) => [
      name,
      inner && trimUnknownBlock(inner, options, value.type !== 'text' && PAYLOAD_NAME.test(name)),
    ]),
  );
}

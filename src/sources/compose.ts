// Writes other formats' messages as records in the store's shapes.
import type { StoredRecord } from '../model/records.ts';
import { derivedUuid, isUuid } from '../util/ids.ts';
import { asNumber, asString, parseJson, type Json, type JsonObject } from '../util/json.ts';
import { keepContent, type BlockFiles } from './blocks.ts';
import { isTooDeep } from './jsonl.ts';

/** No record has this uuid, and one whose parent is unknown follows the record before it. */
export const PREVIOUS = '00000000-0000-0000-0000-000000000000';

/** A format's own id where that is a uuid. Any other may be unique only within its scope. */
export function uuidIn(scope: string, id: Json | undefined): string {
  return typeof id === 'string' && isUuid(id) ? id : derivedUuid(JSON.stringify([scope, id]));
}

export function message(
  type: 'user' | 'assistant',
  content: Json | undefined,
  files: BlockFiles,
  { model, usage, ...rest }: Partial<StoredRecord> & { model?: string; usage?: JsonObject } = {},
): StoredRecord {
  const kept = keepContent(content, files);
  return { type, parentUuid: PREVIOUS, ...rest, message: { model, usage, content: kept } };
}

/** Something that nobody in the conversation said, such as a system prompt. */
export function remark(description: string, content = ''): StoredRecord {
  return { type: 'system', subtype: 'remark', description, content };
}

export function title(text: Json | undefined): StoredRecord[] {
  const aiTitle = asString(text);
  return aiTitle ? [{ type: 'ai-title', key: 'ai-title/start/1', aiTitle }] : [];
}

/** Most frameworks keep a call's arguments as a string of JSON. */
export function callBlock(id: Json | undefined, name: Json | undefined, given?: Json): JsonObject {
  const input = typeof given === 'string' ? (parseArguments(given) ?? given) : given;
  return { type: 'tool_use', id, name, input };
}

/** Text that is nested absurdly deep stays text, since our walks over a record recurse. */
export function parseArguments(text: string): Json | undefined {
  const parsed = parseJson(text);
  return isTooDeep(parsed) ? undefined : parsed;
}

export function resultBlock(id: Json | undefined, content?: Json, isError?: Json): JsonObject {
  const isPlain = typeof content === 'string' || Array.isArray(content) || !content;
  const shown = isPlain ? content : JSON.stringify(content, null, 2);
  return { type: 'tool_result', tool_use_id: id, content: shown, is_error: isError };
}

/** Undefined where nothing was counted, which some formats write as zeros. */
export function tokens(input: Json | undefined, output: Json | undefined): JsonObject | undefined {
  const usage = { input_tokens: asNumber(input) ?? 0, output_tokens: asNumber(output) ?? 0 };
  return usage.input_tokens + usage.output_tokens > 0 ? usage : undefined;
}

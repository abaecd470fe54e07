// The parts and calls of a message in OpenAI's shape, as blocks in Anthropic's.
import { asObject, asObjects, asString, type JsonObject } from '../model/json.ts';
import { callBlock } from './compose.ts';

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

// Stored content as blocks that the Messages API accepts. What it would refuse is named in words.
import { toBlocks } from '../../../model/records.ts';
import { distinct } from '../../../util/collections.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../../../util/json.ts';
import { extensionOf } from '../../../util/paths.ts';
import type { Restoration } from '../../agent.ts';

type ReadImage = Restoration['readImage'];

/** The API's limits on one image. */
const MOST_BASE64 = 5 * 1024 * 1024;
const MOST_PIXELS = 8000;

export function textBlock(text: string): JsonObject {
  return { type: 'text', text };
}

function leftOut(kind: string, name: Json | undefined): JsonObject {
  return textBlock(`[${[kind, asString(name)].filter(Boolean).join(' ')}: not restored]`);
}

function imageBlock({ file, width, height }: JsonObject, readImage: ReadImage): JsonObject {
  const name = asString(file) ?? '';
  const data = readImage(name)?.toString('base64');
  const side = Math.max(asNumber(width) ?? 0, asNumber(height) ?? 0);
  if (!data || data.length > MOST_BASE64 || side > MOST_PIXELS) return leftOut('Image', name);
  const type = `image/${extensionOf(name).replace('jpg', 'jpeg')}`;
  return { type: 'image', source: { type: 'base64', media_type: type, data } };
}

function sendableBlock(block: JsonObject, readImage: ReadImage): JsonObject | undefined {
  const text = asString(block.text ?? block.data);
  if (text?.trim()) return textBlock(text);
  switch (block.type) {
    case 'image':
      return imageBlock(block, readImage);
    case 'document':
      return leftOut('Document', block.title ?? block.media_type);
    // The API refuses a reference to a tool that the new session does not have.
    case 'tool_reference':
      return leftOut('Definition of the tool', block.tool_name);
    case 'unknown':
      return leftOut('Block', asObject(block.block).type);
    default:
      return undefined;
  }
}

/** Without tool results, which `resultBlock` makes. */
export function sendable(content: Json | undefined, readImage: ReadImage): JsonObject[] {
  return distinct(toBlocks(content).map((block) => sendableBlock(block, readImage)));
}

/** Claude Code writes lone text as a string, and knows a command or a summary only in that form. */
export function asContent(blocks: JsonObject[]): string | JsonObject[] {
  return (blocks.length === 1 ? asString(blocks[0]?.text) : undefined) ?? blocks;
}

const NO_RESULT = { is_error: true, content: '[The archive holds no result for this call.]' };

export function resultBlock(
  id: string,
  stored: JsonObject | undefined,
  readImage: ReadImage,
): JsonObject {
  const { content, is_error } = stored ?? NO_RESULT;
  // An error may hold nothing but text, and must hold some.
  const blocks = sendable(content, is_error ? () => undefined : readImage);
  return {
    type: 'tool_result',
    tool_use_id: id,
    content: blocks.length > 0 ? asContent(blocks) : '[No output]',
    is_error,
  };
}

/** The API takes only these characters in a call's id and in a tool's name. */
export function apiName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 128);
}

const PATH_ARGUMENT = /(?:path|file|filename|dir|directory|cwd)s?$/i;

/** Goes by an argument's name, so that it also serves tools that are new or come from MCP. */
export function withMovedPaths(input: JsonObject, move: Restoration['move']): JsonObject {
  const moved = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(moved);
    return typeof value === 'string' ? (move(value) ?? value) : value;
  };
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      value && PATH_ARGUMENT.test(name) ? moved(value) : value,
    ]),
  );
}

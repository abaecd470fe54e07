import { imageMeta } from 'image-meta';
import { textOf } from '../model/records.ts';
import { hash } from '../util/ids.ts';
import { asObject, asString, isObject, type Json, type JsonObject } from '../util/json.ts';
import { baseName } from '../util/paths.ts';
import { keep, pick, type Fields } from './pick.ts';

/** Where the files that blocks carry or name are put. */
export interface BlockFiles {
  images: Map<string, Uint8Array>;
  /** Called with the base name of a spilled output, and the name it has in the store. */
  spilled?: (name: string, storedName: string) => void;
}

const BLOCK_FIELDS = new Map<Json | undefined, Fields>([
  ['text', { text: keep.text }],
  ['thinking', { thinking: keep.text }],
  ['redacted_thinking', {}],
  ['tool_use', { id: keep.id, name: keep.text, input: keep.whole }],
  ['tool_reference', { tool_name: keep.text }],
]);

// An SVG could run scripts, so only these are ever published as images.
const RASTER_TYPES = new Set(['png', 'jpg', 'gif', 'webp']);

function keepImage(block: JsonObject, files: BlockFiles): JsonObject {
  const bytes = Buffer.from(asString(asObject(block.source).data ?? block.data) ?? '', 'base64');
  try {
    const { type = '', width, height } = imageMeta(bytes);
    if (!RASTER_TYPES.has(type)) return { type: 'image' };
    const file = `${hash(bytes, 16)}.${type}`;
    files.images.set(file, bytes);
    return { type: 'image', file, width, height };
  } catch {
    return { type: 'image' };
  }
}

/** A PDF cannot be redacted, so only a document of plain text keeps its content. */
function keepDocument(block: JsonObject): JsonObject {
  const source = asObject(block.source);
  const kept = pick(block, { type: keep.text, title: keep.text });
  return pick(
    source,
    { media_type: keep.text, ...(source.type === 'text' && { data: keep.text }) },
    kept,
  );
}

function keepResult(block: JsonObject, files: BlockFiles): JsonObject {
  const kept = pick(block, { type: keep.text, tool_use_id: keep.id, is_error: keep.flag });
  kept.content = keepContent(block.content, files);
  const text = textOf(kept.content);
  const spilledTo = /^\s*<persisted-output>\n.*Full output saved to: (.+)/.exec(text)?.[1];
  if (spilledTo) {
    // The path is untrusted: only its base name is used, and only to look through a listing.
    const name = baseName(spilledTo.trim());
    kept.file = `${hash(name, 16)}.txt`;
    files.spilled?.(name, kept.file);
  }
  return kept;
}

function keepBlock(block: Json, files: BlockFiles): JsonObject {
  if (!isObject(block)) return { type: 'text', text: asString(block) ?? JSON.stringify(block) };
  if (block.type === 'image') return keepImage(block, files);
  if (block.type === 'document') return keepDocument(block);
  if (block.type === 'tool_result') return keepResult(block, files);
  const fields = BLOCK_FIELDS.get(block.type);
  return fields ? pick(block, fields, { type: block.type }) : { type: 'unknown', block };
}

/** A message's content, in the shape of Anthropic's API, with images taken out as files. */
export function keepContent(content: Json | undefined, files: BlockFiles): string | JsonObject[] {
  if (content === undefined || content === null) return [];
  if (typeof content === 'string') return content;
  return (Array.isArray(content) ? content : [content]).map((block) => keepBlock(block, files));
}

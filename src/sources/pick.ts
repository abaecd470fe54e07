// Cuts a source's objects and content blocks to the fields that may be stored.
import { imageMeta } from 'image-meta';
import { textOf } from '../model/records.ts';
import { hash, safeId } from '../util/ids.ts';
import {
  asNumber,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import { baseName } from '../util/paths.ts';

type Keep = (value: Json) => Json | undefined;
export type Fields = Record<string, Keep>;

/** Copies the listed fields in the listed order, so that stored bytes are stable. */
export function pick(source: unknown, fields: Fields, into: JsonObject = {}): JsonObject {
  const object = asObject(source);
  for (const name in fields) {
    const value = object[name];
    const kept = value === undefined || value === null ? undefined : fields[name]?.(value);
    if (kept !== undefined) into[name] = kept;
  }
  return into;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** `Date` alone finds a date in "step 5", and reads a time without a zone as this machine's. */
export function toIsoTime(value: Json | undefined): string | undefined {
  const [, day, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(asString(value) ?? '') ?? [];
  const time = new Date(day ? `${day}T${clock}${zone}` : (asNumber(value) ?? NaN));
  const year = time.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? time.toISOString() : undefined;
}

/** How each kind of field is kept. A value of the wrong type counts as absent. */
export const keep = {
  text: asString,
  number: asNumber,
  time: toIsoTime,
  id: (value) => (typeof value === 'string' && value !== '' ? safeId(value) : undefined),
  flag: (value) => (value === true ? true : undefined),
  whole: (value) => value,
} satisfies Record<string, Keep>;

export function keepFields(fields: Fields): Keep {
  return (value) => pick(value, fields);
}

export function keepEach(fields: Fields): Keep {
  return (list) => (Array.isArray(list) ? list.map((one) => pick(one, fields)) : undefined);
}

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
  pick(source, { media_type: keep.text }, kept);
  return source.type === 'text' ? pick(source, { data: keep.text }, kept) : kept;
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

// The blocks of a message or a result.
import {
  asArray,
  asObjects,
  asString,
  parseJson,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import { imageBlock } from '../common/thread.ts';

export function textIn(content: Json | undefined, separator = '\n'): string {
  const texts = asObjects(content).flatMap(({ text }) => asString(text) ?? []);
  return asString(content) ?? texts.join(separator);
}

export function imagesIn(content: Json | undefined): JsonObject[] {
  return asObjects(content).flatMap(({ type, data, image_url }) => {
    const image = type === 'image' ? (data ?? image_url) : image_url;
    return image ? [imageBlock(image)] : [];
  });
}

/** An MCP tool's blocks are given to the model as JSON text. Undefined unless all can be shown. */
export function blocksIn(text: string): JsonObject[] | undefined {
  const all = text.startsWith('[{') ? asArray(parseJson(text)) : [];
  const blocks = asObjects(all).filter(
    ({ type, text, data }) => (type === 'text' && text !== undefined) || (type === 'image' && data),
  );
  return blocks.length > 0 && blocks.length === all.length ? blocks : undefined;
}

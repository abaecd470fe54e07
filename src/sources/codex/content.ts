// The blocks of a message or a result.
import { asObjects, asString, type Json, type JsonObject } from '../../util/json.ts';
import { imageBlock } from '../common/thread.ts';

export function textIn(content: Json | undefined, separator = '\n'): string {
  const texts = asObjects(content).flatMap(({ text }) => asString(text) ?? []);
  return asString(content) ?? texts.join(separator);
}

export function imagesIn(content: Json | undefined): JsonObject[] {
  return asObjects(content).flatMap(({ image_url }) => (image_url ? [imageBlock(image_url)] : []));
}

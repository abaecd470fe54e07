import { parseJson } from '../../util/json.ts';
import { jsonText } from './inputs.ts';

/**
 * A JSON object or array, laid out to be read. Where parsing would change it, as with a long id
 * or a repeated key, it stays as it is. Undefined for any other text.
 */
export function indentJson(text: string): string | undefined {
  const value = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (value === undefined) return undefined;
  return jsonText(value) === text.trim() ? jsonText(value, 2) : text;
}

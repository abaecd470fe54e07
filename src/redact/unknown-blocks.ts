// A block of an unknown kind is stored as it came, less what is taken out here. That is not done
// as it is read, since a history's uuids are made from its blocks, and stored blocks need it too.
import type { RedactionOptions } from '../config/schema.ts';
import { LEFT_OUT } from '../model/records.ts';
import { asString, isObject, type Json, type JsonObject } from '../util/json.ts';
import { isGenerated } from './values.ts';

const RESULT_TYPE = /[_-](?:result|output)$/;
const THINKING_TYPE = /^(?:reasoning|thinking)/;
/** What a block keeps when its content goes. */
const LABELS = ['type', 'id', 'tool_use_id', 'call_id', 'name', 'is_error'];

/** Where the APIs of models, and MCP, put a file. */
const PAYLOAD_NAME = /(?:(?<!meta)data|blob|bytes|base64|b64_json)$/i;
const DATA_URL = /data:[\w.+/;=-]{0,200};base64,[\w+/=-]*/gi;

/** Under any other name it takes more to tell a file from an id, a digest or a list of words. */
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

/** No rule can see into base64, so it goes whatever the options are. */
export function trimmed(value: Json, options: RedactionOptions, isPayload = false): Json {
  if (typeof value === 'string')
    return isBase64(value, isPayload) ? LEFT_OUT : value.replace(DATA_URL, LEFT_OUT);
  if (Array.isArray(value)) return value.map((item) => trimmed(item, options, isPayload));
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
      inner && trimmed(inner, options, value.type !== 'text' && PAYLOAD_NAME.test(name)),
    ]),
  );
}

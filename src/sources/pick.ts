import { safeId } from '../model/ids.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../model/json.ts';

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

export function toIsoTime(value: Json | undefined): string | undefined {
  const time = new Date(asString(value) ?? asNumber(value) ?? NaN);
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

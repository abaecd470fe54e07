import { safeId } from '../util/ids.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../util/json.ts';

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

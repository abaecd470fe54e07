import { isObject, parseJson, type JsonObject } from '../model/json.ts';
import { MAX_LINE_BYTES, readLines } from './lines.ts';

export type Warn = (message: string) => void;

/** Our own walks over a record recurse, as does `JSON.stringify`. */
export const MAX_DEPTH = 200;

/** Where each top-level object of a line ends. */
function* objectEnds(line: string): Generator<number> {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < line.length; at += 1) {
    const character = line[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth += 1;
    else if (character === '}' && --depth === 0) yield at + 1;
  }
}

/** The whole records of a line that did not parse: NULs after a crash, or two writes that met. */
function salvage(damaged: string): { records: JsonObject[]; whole: boolean } {
  const line = damaged.replaceAll('\0', '');
  const records: JsonObject[] = [];
  let start = 0;
  for (const end of objectEnds(line)) {
    const record = parseJson(line.slice(start, end));
    if (!isObject(record)) break;
    records.push(record);
    start = end;
  }
  if (line.slice(start).trim() === '') return { records, whole: true };

  // A session resumed after a crash appends its next record to the one that was cut off.
  const resumedAt = line.lastIndexOf('{"parentUuid":');
  const resumed = resumedAt > start ? parseJson(line.slice(resumedAt)) : undefined;
  return { records: isObject(resumed) ? [...records, resumed] : records, whole: false };
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** The records of a JSONL file. A warning names the file and line, and never quotes them. */
export function* readJsonl(path: string, warn: Warn): Generator<JsonObject> {
  for (const { number, text, finished } of readLines(path)) {
    const skip = (reason: string) => warn(`${path}:${number}: skipped ${reason}.`);
    if (text === undefined) {
      skip(`a line over ${MAX_LINE_BYTES / 1024 / 1024} MB`);
      continue;
    }
    const parsed = parseJson(text);
    const { records, whole } = isObject(parsed)
      ? { records: [parsed], whole: true }
      : salvage(text);
    if (!whole) {
      skip(
        finished
          ? 'a damaged line'
          : 'an unfinished last line. If the session is still running, the next run will read it',
      );
    }
    for (const record of records) {
      if (isTooDeep(record)) skip(`a record nested more than ${MAX_DEPTH} deep`);
      else yield record;
    }
  }
}

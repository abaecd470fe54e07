import { isObject, parseJson, type Json, type JsonObject } from '../util/json.ts';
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

/** A crash leaves NULs between records. JSON allows a tab there, but not within a word or text. */
function parseAmidNuls(text: string): Json | undefined {
  return parseJson(text.replaceAll('\0', '\t'));
}

/** The whole records of a line that did not parse: NULs after a crash, or two writes that met. */
function salvage(line: string): { records: JsonObject[]; whole: boolean } {
  const records: JsonObject[] = [];
  let start = 0;
  for (const end of objectEnds(line)) {
    const record = parseAmidNuls(line.slice(start, end));
    if (!isObject(record)) break;
    records.push(record);
    start = end;
  }
  if (!/[^\s\0]/.test(line.slice(start))) return { records, whole: true };

  // A session resumed after a crash appends its next record to the one that was cut off.
  const resumedAt = line.lastIndexOf('{"parentUuid":');
  const resumed = resumedAt > start ? parseAmidNuls(line.slice(resumedAt)) : undefined;
  return { records: isObject(resumed) ? [...records, resumed] : records, whole: false };
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

const OTHER_ENCODING = "If it is UTF-16, as Windows PowerShell's > writes, save it as UTF-8.";

/** Damage that begins with NULs can run on for a whole file, so it is told once, where it ends. */
interface Damage {
  first: number;
  last: number;
  finished: boolean;
}

function describeLines(path: string, { first, last, finished }: Damage): string {
  if (first < last) return `${path}:${first}: skipped the damaged lines from here to ${last}.`;
  return finished
    ? `${path}:${first}: skipped a damaged line.`
    : `${path}:${first}: skipped an unfinished last line. If the session is still running, the next run will read it.`;
}

/** The records of a JSONL file. A warning names the file and line, and never quotes them. */
export function* readJsonl(path: string, warn: Warn): Generator<JsonObject> {
  let damage: Damage | undefined;
  let hasRecords = false;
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
      const found = { first: damage?.first ?? number, last: number, finished };
      if (damage || text.includes('\0')) damage = found;
      else warn(describeLines(path, found));
    }
    for (const record of records) {
      if (damage) warn(describeLines(path, damage));
      damage = undefined;
      hasRecords = true;
      if (isTooDeep(record)) skip(`a record nested more than ${MAX_DEPTH} deep`);
      else yield record;
    }
  }
  if (!damage) return;
  if (!hasRecords) warn(`${path} was skipped: no line of it is a record. ${OTHER_ENCODING}`);
  else if (damage.first === damage.last) warn(describeLines(path, damage));
  else warn(`${describeLines(path, damage)} ${OTHER_ENCODING}`);
}

// Reads a file line by line, and JSONL with whatever can be saved of its damaged lines.
import { closeSync, openSync, readSync } from 'node:fs';
import type { Warn } from '../util/errors.ts';
import { isObject, parseJson, type Json, type JsonObject } from '../util/json.ts';

export const MAX_LINE_BYTES = 64 * 1024 * 1024;
const WINDOW_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface FileLine {
  number: number;
  /** Undefined when the line is longer than the limit. */
  text: string | undefined;
  /** False for a last line without a line break, which may still be being written. */
  finished: boolean;
}

const decoder = new TextDecoder();

/**
 * A file's lines. `readline` is no use here: it splits on U+2028 and holds a line of any length.
 * A line that outgrows the window is measured first, and read again only if it is within the limit.
 */
export function* readLines(path: string, limit = MAX_LINE_BYTES): Generator<FileLine> {
  const file = openSync(path, 'r');
  const window = Buffer.allocUnsafe(WINDOW_BYTES);
  let windowStart = 0;
  let lineStart = 0;
  let number = 0;

  const textUpTo = (end: number): string | undefined => {
    if (end - lineStart > limit) return undefined;
    if (lineStart >= windowStart) {
      return decoder.decode(window.subarray(lineStart - windowStart, end - windowStart));
    }
    const line = Buffer.allocUnsafe(end - lineStart);
    return decoder.decode(line.subarray(0, readSync(file, line, 0, line.length, lineStart)));
  };

  try {
    for (let size; (size = readSync(file, window, 0, WINDOW_BYTES, windowStart)) > 0;) {
      const filled = window.subarray(0, size);
      for (let at = filled.indexOf(NEWLINE); at !== -1; at = filled.indexOf(NEWLINE, at + 1)) {
        yield { number: ++number, text: textUpTo(windowStart + at), finished: true };
        lineStart = windowStart + at + 1;
      }
      windowStart += size;
    }
    if (lineStart < windowStart) {
      yield { number: number + 1, text: textUpTo(windowStart), finished: false };
    }
  } finally {
    closeSync(file);
  }
}

/** Deeper nesting could overflow the stack: our walks over a record recurse, as does JSON.stringify. */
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

/** A crash leaves NULs between records. Read as tabs, they parse there but not within a value. */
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

/** Damage that begins with NULs can run on for a whole file, so it gets one warning, at its end. */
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
export function* readJsonl(
  path: string,
  warn: Warn,
  lines: Iterable<FileLine> = readLines(path),
): Generator<JsonObject> {
  let damage: Damage | undefined;
  let hasRecords = false;
  for (const { number, text, finished } of lines) {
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

// The objects of a JSON file, one at a time: an array's elements, its lines, or the one that it is.
import { closeSync, openSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as StreamParser from '@streamparser/json';
import { explain, type Warn } from '../util/errors.ts';
import { strictText } from '../util/files.ts';
import { asObjects, isObject, parseJson, type JsonObject } from '../util/json.ts';
import { MAX_DEPTH, MAX_LINE_BYTES, readJsonl } from './jsonl.ts';

export const HEAD_BYTES = 256 * 1024;
const CHUNK_BYTES = 16 * 1024;

/** Loaded on first use, as most runs never need it. Its callers are synchronous, so not by `import()`. */
function streamParser(): typeof StreamParser {
  return createRequire(import.meta.url)('@streamparser/json') as typeof StreamParser;
}

export function* chunksOf(path: string, size: number, start = 0): Generator<Buffer, undefined> {
  const file = openSync(path, 'r');
  try {
    for (let at = start; ; at += size) {
      const chunk = Buffer.allocUnsafe(size);
      const length = readSync(file, chunk, 0, size, at);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** For a look at a file that is optional, or whose fault is reported when it is read whole. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!explain(error)) throw error;
    return undefined;
  }
}

export function opensAsUtf8(path: string): boolean {
  const [chunk] = chunksOf(path, HEAD_BYTES);
  return chunk === undefined || strictText(chunk, true) !== undefined;
}

export function headOf(path: string, start = 0, bytes = HEAD_BYTES): string {
  const [chunk] = chunksOf(path, bytes, start);
  return new TextDecoder().decode(chunk);
}

function isJsonl(head: string): boolean {
  const [line = ''] = head.trimStart().split('\n', 1);
  return !/^[[{]/.test(line) || isObject(parseJson(line));
}

/** The objects that a file opens with. The last may be cut short. */
export function openingOf(head: string): JsonObject[] {
  if (isJsonl(head)) return asObjects(head.split('\n').map(parseJson));
  const parser = new (streamParser().JSONParser)();
  let root: unknown;
  parser.onValue = ({ value, parent, stack }) => {
    root ??= stack[1]?.value ?? parent ?? value;
  };
  // What came before the damage still tells the format, whose reader then reports it.
  parser.onError = () => undefined;
  parser.write(head);
  return asObjects([root].flat());
}

/** This error's message may be shown, unlike the parser's own, which quotes unredacted text. */
export class OverLimit extends Error {}

/** Takes JSON in pieces, and holds only the object that is being read. */
export class ObjectStream {
  private readonly parser: StreamParser.JSONParser;
  private pendingBytes = 0;

  constructor(isArray: boolean, onObject: (object: JsonObject) => void) {
    const { JSONParser, TokenType } = streamParser();
    const paths = [isArray ? '$.*' : '$'];
    this.parser = new JSONParser({ paths, keepStack: false, separator: '' });
    let depth = 0;
    this.parser.onToken = ({ token }) => {
      if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth += 1;
      if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth -= 1;
      if (depth > MAX_DEPTH) throw new OverLimit(`is nested more than ${MAX_DEPTH} deep`);
    };
    this.parser.onValue = ({ value }) => {
      this.pendingBytes = 0;
      if (isObject(value)) onObject(value);
    };
  }

  write(chunk: Uint8Array): void {
    this.pendingBytes += chunk.length;
    this.parser.write(chunk);
    if (this.pendingBytes > MAX_LINE_BYTES) throw new OverLimit('holds a conversation over 64 MB');
  }

  end(): void {
    this.parser.end();
  }
}

export function describeDamage(path: string, error: unknown): string {
  const fault = error instanceof OverLimit ? error.message : 'is damaged or cut short';
  return `${path} ${fault}. The rest of it was skipped; mend it or export it again.`;
}

/** Damage gives a warning, and the rest of the file is skipped. */
function* streamedObjects(path: string, isArray: boolean, warn: Warn): Generator<JsonObject> {
  const ready: JsonObject[] = [];
  const stream = new ObjectStream(isArray, (object) => ready.push(object));
  try {
    for (const chunk of chunksOf(path, CHUNK_BYTES)) {
      stream.write(chunk);
      yield* ready.splice(0);
    }
    stream.end();
  } catch (error) {
    // A file that cannot be read is not damaged, and is tried again by the next run.
    if (explain(error)) throw error;
    warn(describeDamage(path, error));
  }
  yield* ready;
}

export function objectsIn(path: string, warn: Warn): Iterable<JsonObject> {
  const head = headOf(path);
  return isJsonl(head) ? readJsonl(path, warn) : streamedObjects(path, /^\s*\[/.test(head), warn);
}

/** Records as `jq` leaves them: in one array, or each over many lines. */
const REFORMATTED = /^\s*(?:\[\s*\{|\{\r?\n\s+")/;

/** An array, whole or cut short, that is only the first line of a file of records. */
const ARRAY_AS_FIRST_LINE = /^\s*\[.*[^,\s]\s*\n\{/;

/** A session file's records. Unlike `objectsIn`, this takes a first line that does not parse for damage. */
export function recordsIn(path: string, warn: Warn): Iterable<JsonObject> {
  const head = headOf(path, 0, CHUNK_BYTES);
  return REFORMATTED.test(head) && !ARRAY_AS_FIRST_LINE.test(head)
    ? streamedObjects(path, /^\s*\[/.test(head), warn)
    : readJsonl(path, warn);
}

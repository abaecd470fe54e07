import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { visit } from 'jsonc-parser';
import type { z } from 'zod';
import { StemmaError, type Warn } from '../util/errors.ts';
import { strictText } from '../util/files.ts';
import { parseJson, type Json } from '../util/json.ts';
import { countLines } from '../util/text.ts';
import { configSchema, type Config } from './schema.ts';

export const CONFIG_FILE = 'stemma.config.json';

/** What to do about a syntax error, by the text before it and the text from there on. */
function syntaxRemedy(before: string, from: string): string {
  if (/^[^\S \t\r\n]/.test(from))
    return 'That line has a no-break space, or another unusual one. Type plain spaces instead.';
  if (/^[“”‘’]/.test(from))
    return 'That line has curly quotes. Type straight double quotes instead.';
  // A stray comma is noticed only at the bracket, which may be lines later.
  if (/^[\]}]/.test(from) && before.trimEnd().endsWith(','))
    return `Save it without the comma after the last item, on line ${countLines(before.trimEnd())}.`;
  return 'Save it as UTF-8, with double quotes, no comments, no comma after the last item, and every backslash doubled.';
}

/** Names the line and never quotes it, as `JSON.parse` would: the file may list private words. */
function syntaxFault(path: string, text: string): StemmaError {
  const offsets: number[] = [];
  visit(text, { onError: (_, offset) => offsets.push(offset) }, { disallowComments: true });
  const before = text.slice(0, offsets[0]);
  return new StemmaError(`${path}:${countLines(`${before}.`)} is not valid JSON.`, {
    hint: syntaxRemedy(before, text.slice(before.length)),
  });
}

/** `JSON.parse` keeps only the last of two equal keys, which would silently drop a rule. */
function refuseRepeatedKeys(path: string, text: string): void {
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line, _column, parents) {
      if (open.at(-1)?.has(key)) {
        const name = [...parents(), key].join('.');
        throw new StemmaError(`${path}:${line + 1} repeats the key "${name}".`, {
          hint: 'Only the last one would count. Merge them into one, and run the command again.',
        });
      }
      open.at(-1)?.add(key);
    },
  });
}

/** The text of a JSON file that people edit, without its byte-order mark. Undefined if it is absent. */
export function readJsonText(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const text = strictText(readFileSync(path));
  if (text !== undefined) return text;
  // One misread letter would stop a word in `redact.words` from matching.
  throw new StemmaError(`${path} is not UTF-8 text.`, {
    hint: 'Save it as UTF-8, and run the command again.',
  });
}

/** Refuses a syntax error or a repeated key, with its line. */
export function parseStrictJson(path: string, text: string): Json {
  const value = parseJson(text);
  if (value === undefined) throw syntaxFault(path, text);
  refuseRepeatedKeys(path, text);
  return value;
}

/** A JSON file of settings, checked against its schema. An absent or empty file gives the defaults. */
export async function readConfigFile<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  warn: Warn,
): Promise<z.output<Schema>> {
  const text = readJsonText(path) ?? '{}';
  const isEmpty = text.trim() === '';
  // A failed save or a stray `>` leaves an empty file, and with it no rule that excludes or redacts.
  if (isEmpty)
    warn(`${path} is empty, so it excludes and redacts nothing. Restore it, or write {} in it.`);
  const parsed = schema.safeParse(isEmpty ? {} : parseStrictJson(path, text));
  if (parsed.success) return parsed.data;
  const { describeFaults } = await import('./faults.ts');
  throw new StemmaError(`${path}: ${describeFaults(schema, parsed.error).join(' ')}`, {
    hint: 'Correct the file and run the command again. docs/configuration.md lists every key.',
  });
}

export function loadConfig(root: string, warn: Warn): Promise<Config> {
  return readConfigFile(join(root, CONFIG_FILE), configSchema, warn);
}

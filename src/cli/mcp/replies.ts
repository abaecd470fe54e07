// How an MCP tool replies. Replies are bounded, and one that stops early says how to get the rest.
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Archive } from '../../archive/archive.ts';
import type { LiveArchive } from '../../pipeline/load/live-archive.ts';
import type { Run } from '../../pipeline/run.ts';
import { errorMessage, explain, StemmaError } from '../../util/errors.ts';
import { cleanText, shorten } from '../../util/text.ts';

const REPLY_CHARACTERS = 20_000;
/** The rest of a reply is kept for the lines that describe the page. */
export const PAGE_CHARACTERS = REPLY_CHARACTERS - 2_000;

const LONGEST_FIELD = 800;
const LONGEST_LIST = 20;
const LONGEST_LIST_ENTRY = 100;

function continuation(offset: number): string {
  return `For more, call again with the same arguments and "offset": ${offset}.`;
}

/** Moves a cut back so that it does not split a surrogate pair. */
function characterBoundary(text: string, at: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

/** One page of a text, followed by a line that gives its range if there are other pages. */
export function textPage(text: string, offset: number): string[] {
  if (offset > 0 && offset >= text.length) {
    throw new StemmaError(`The text is only ${text.length} characters long.`, {
      hint: 'Give a smaller offset.',
    });
  }
  const start = characterBoundary(text, offset);
  let end = Math.min(text.length, characterBoundary(text, start + PAGE_CHARACTERS));
  const lineEnd = text.lastIndexOf('\n', end - 1) + 1;
  if (end < text.length && lineEnd > start + PAGE_CHARACTERS / 2) end = lineEnd;
  if (end - start === text.length) return [text];
  const next = end < text.length ? continuation(end) : 'This is the end.';
  return [text.slice(start, end), `Characters ${start} to ${end} of ${text.length}. ${next}`];
}

function clipped(_: string, value: unknown): unknown {
  const clip = (one: unknown, length: number) =>
    typeof one === 'string' && one.length > length ? shorten(cleanText(one), length) : one;
  return Array.isArray(value)
    ? value.slice(0, LONGEST_LIST).map((entry) => clip(entry, LONGEST_LIST_ENTRY))
    : clip(value, LONGEST_FIELD);
}

/** The first rows that fit in so many characters of JSON, and at least one. */
export function fittingRows(rows: object[], characters: number): unknown[] {
  const shown: unknown[] = [];
  let length = 0;
  for (const row of rows) {
    const json = JSON.stringify(row, clipped);
    length += json.length + 1;
    if (length > characters && shown.length > 0) break;
    shown.push(JSON.parse(json));
  }
  return shown;
}

/** As many rows as fit in a reply, as JSON. `rows` starts at `offset` in a list of `total`. */
export function listPage(
  name: string,
  rows: object[],
  offset: number,
  total: number,
  beside = {},
): string[] {
  const shown = fittingRows(rows, PAGE_CHARACTERS - JSON.stringify(beside).length);
  const end = offset + shown.length;
  const next = end < total ? { next_offset: end, more: continuation(end) } : {};
  return [JSON.stringify({ total, ...beside, [name]: shown, ...next })];
}

type Answer<Input> = (input: Input, archive: Archive, run: Run) => string[] | Promise<string[]>;

function result(texts: string[], isError: boolean): CallToolResult {
  return { content: texts.map((text) => ({ type: 'text', text })), isError };
}

function failure(error: unknown): CallToolResult {
  const expected = explain(error);
  if (!expected) console.error(error);
  const text = expected
    ? `${expected.message}\n${expected.hint.replace('`stemma list`', 'The list_sessions tool')}`
    : `Stemma failed unexpectedly: ${errorMessage(error)}`;
  return result([text.slice(0, PAGE_CHARACTERS).toWellFormed()], true);
}

export function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  answer: Answer<z.output<z.ZodObject<Shape, z.core.$strict>>>,
): (server: McpServer, live: LiveArchive) => void {
  // Unknown keys are refused, or a mistyped filter would seem to have been applied.
  const inputSchema: z.ZodType = z.strictObject(shape);
  const annotations = { readOnlyHint: true, openWorldHint: false };
  return (server, live) =>
    server.registerTool(name, { description, inputSchema, annotations }, (input) =>
      live
        .ask((archive, run) => answer(input as Parameters<typeof answer>[0], archive, run))
        .then((texts) => result(texts, false), failure),
    );
}

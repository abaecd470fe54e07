// No reply is longer than this allows, and each that stops early says how to go on.
import { StemmaError } from '../../util/errors.ts';
import { cleanText, shorten } from '../../util/text.ts';

const REPLY_CHARACTERS = 20_000;
/** The rest is for what is said about a page. */
export const PAGE_CHARACTERS = REPLY_CHARACTERS - 2_000;

const LONGEST_FIELD = 800;
const LONGEST_LIST = 20;
const LONGEST_LIST_ENTRY = 100;

function continuation(offset: number): string {
  return `For more, call again with the same arguments and "offset": ${offset}.`;
}

/** Moves a cut off the middle of a character. */
function between(text: string, at: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

/** A page of a text, and then a line about it if there are others. */
export function textPage(text: string, offset: number): string[] {
  if (offset > 0 && offset >= text.length) {
    throw new StemmaError(`The text is only ${text.length} characters long.`, {
      hint: 'Give a smaller offset.',
    });
  }
  const start = between(text, offset);
  let end = Math.min(text.length, between(text, start + PAGE_CHARACTERS));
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

/** As many rows as fit, as JSON. They start at `offset` of `total`. */
export function listPage(name: string, rows: object[], offset: number, total: number): string[] {
  const shown: unknown[] = [];
  let length = 0;
  for (const row of rows) {
    const json = JSON.stringify(row, clipped);
    length += json.length + 1;
    if (length > PAGE_CHARACTERS && shown.length > 0) break;
    shown.push(JSON.parse(json));
  }
  const end = offset + shown.length;
  const next = end < total ? { next_offset: end, more: continuation(end) } : {};
  return [JSON.stringify({ total, [name]: shown, ...next })];
}

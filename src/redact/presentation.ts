// Undoes the way a text is laid out, so that a rule reads a name and its value side by side.
import type { Span } from '../util/edits.ts';
import { matchAt, SEPARATOR } from './spans.ts';
import { View } from './view.ts';

/** Read's and `cat -n`'s line numbers, and `grep -n`'s. */
const LINE_NUMBER = / {0,8}\d{1,7}[→\t]|\d{1,6}[:-](?![\d/])/y;
const HUNK_START = /@@ -\d[^\0\n]{0,40} @@/y;

/** A line ends in the continuation mark of a POSIX shell, of PowerShell or of cmd. */
const CONTINUED = /(?<=(\\| `| \^)\r?)/y;
/** A line ends in an operator, and perhaps in the mark of a YAML block. */
const UNFINISHED = /(?<=[\w"'\]] ?(?::|=>?)( [|>][+-]?)? ?\r?)/y;
/** A line that is one string, or one word. */
const LONE_VALUE =
  /[ \t]{0,80}(?:(["'`])[^\0\s"'`]+\1[,;)]{0,2}|([^\0\s"'`(]*[^\0\s:"'`(]))\r?(?![^\0\n])/y;
/** By character code: what a continued or an unfinished line can end in. */
const MAY_CONTINUE = Array.from({ length: 128 }, (_, code) =>
  '\\`^:=>|+- '.includes(String.fromCharCode(code)),
);
const INDENT = /[ \t]{0,80}/y;

/** Whether a text may have anything to undo. Most have not. */
const IS_LAID_OUT = /^@@|\n(?: {0,8}\d|[+@]|(?<=[\\`^:=>|+-] ?\r?\n))/;

/** A line without its number or its diff's sign. */
interface Line extends Span {
  sign: string;
}

/** Writes consecutive lines, joining those that one statement runs over. */
function writeLines(view: View, batch: string, lines: Line[]): void {
  // Lines that follow each other unchanged are copied as one stretch.
  let from = lines[0]?.start ?? 0;
  for (let at = 0; at < lines.length; at += 1) {
    const end = lines[at]?.end ?? 0;
    const next = lines[at + 1];
    if (!next) {
      view.copy(from, end);
      break;
    }
    const joint = jointOf(batch, end, next.start);
    if (joint === undefined && next.start === end + 1) continue;
    view.copy(from, joint?.start ?? end + 1);
    if (joint) view.insert(joint.glue);
    from = joint?.end ?? next.start;
  }
}

/** What lies between the two halves of a statement, and what is to stand in its place. */
function jointOf(batch: string, end: number, next: number): (Span & { glue: string }) | undefined {
  const lineEnd = batch.charCodeAt(end - 1) === 0x0d ? end - 1 : end;
  if (!MAY_CONTINUE[batch.charCodeAt(lineEnd - 1)]) return undefined;
  const mark = matchAt(CONTINUED, batch, end)?.[1];
  const unfinished = matchAt(UNFINISHED, batch, end);
  if (!mark && !unfinished) return undefined;
  const resumed = next + (matchAt(INDENT, batch, next)?.[0].length ?? 0);

  if (mark) {
    const start = lineEnd - mark.length;
    // A backslash between two halves of a word joins them.
    const isSpaced = batch[start - 1] === ' ' || (mark === '\\' && resumed === next);
    return { start, end: resumed, glue: isSpaced ? '' : ' ' };
  }

  const value = unfinished && matchAt(LONE_VALUE, batch, next);
  if (!value) return undefined;
  const [block = '', word] = [unfinished[1], value[2]];
  // A bare word may be the next statement, as in `if not password:` and then `return`.
  if (word && !block && !(resumed > next && /\d/.test(word) && !/[=.]/.test(word)))
    return undefined;
  const start = lineEnd - block.length - (batch[lineEnd - 1] === ' ' ? 1 : 0);
  return { start, end: resumed, glue: ' ' };
}

/** Every line is tried, so this looks at a space or a digit first, and makes no match object. */
function afterLineNumber(text: string, index: number): number {
  const first = text.charCodeAt(index);
  if (first > 0x39 || first < 0x20) return index;
  LINE_NUMBER.lastIndex = index;
  return LINE_NUMBER.test(text) ? LINE_NUMBER.lastIndex : index;
}

function linesOf(batch: string, text: string, offset: number): Line[] {
  const lines: Line[] = [];
  let isInHunk = false;
  for (let from = 0; from <= text.length;) {
    const lineBreak = text.indexOf('\n', from);
    const to = lineBreak === -1 ? text.length : lineBreak;
    const start = offset + afterLineNumber(text, from);
    const first = batch.charAt(start);
    // Outside a hunk, a minus may as well start a flag or an item of a list.
    const isSigned: boolean = first === '+' || (isInHunk && (first === '-' || first === ' '));
    const sign = isSigned ? first : '';
    lines.push({ start: start + sign.length, end: offset + to, sign });
    if (!isSigned) isInHunk = first === '@' && matchAt(HUNK_START, batch, start) !== null;
    from = to + 1;
  }
  return lines;
}

/**
 * The batch without line numbers and diff signs, with continued lines joined, and with a value that
 * stands on a line of its own moved up to its name. A diff is given as its new text, then its old.
 */
export function plainView(batch: string): View {
  const view = new View(batch);
  let offset = 0;
  for (const text of batch.split(SEPARATOR)) {
    if (IS_LAID_OUT.test(text)) {
      const lines = linesOf(batch, text, offset);
      const without = (sign: string) => lines.filter((line) => line.sign !== sign);
      const current = text.includes('@@ -') ? without('-') : lines;
      writeLines(view, batch, current);
      if (current.length < lines.length) {
        view.insert(SEPARATOR);
        writeLines(view, batch, without('+'));
      }
    } else view.copy(offset, offset + text.length);
    view.insert(SEPARATOR);
    offset += text.length + SEPARATOR.length;
  }
  return view;
}

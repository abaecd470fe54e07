// A key is removed line by line, so the line numbers and diff signs around it stay true.
import type { Span } from '../../util/edits.ts';
import { PRIVATE_KEY } from '../marker.ts';
import { SEPARATOR, spansOf, type Finding } from '../spans.ts';

const ARMOUR =
  /(BEGIN|END) ?(?:[A-Z\d]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?[ -]{0,6}|Private-Lines: \d+/g;
const LINE_BREAKS = /\r?\n|(?:\\{1,8}r)?\\{1,8}n/g;
/** Not the letter of an escape, nor a diff's plus sign. */
const BASE64 = /(?<!\\)[A-Za-z\d/=](?:[A-Za-z\d+/=]|\\[/+=])*/g;
const DECORATION = /^(?:\S{1,200}[:-]\d+[:-])?[^A-Za-z]*$/;

const MAX_KEY_LENGTH = 32_000;
const MIN_LINE_LENGTH = 20;
/** `Proc-Type`, `DEK-Info`, `Version` and `Comment`. */
const MAX_HEADER_LINES = 4;
/** The remainder of the body, and PGP's checksum. */
const MAX_SHORT_LINES = 2;

/** Over half of base64 is capitals and digits; little of a path or a name is. */
function isKeyMaterial(run: string): boolean {
  return /[A-Z]/.test(run) && run.replace(/[^A-Z\d]/g, '').length >= run.length * 0.2;
}

interface Line {
  /** Long stretches of key material. */
  body: Span[];
  /** The base64 that the line ends with, if it has no other words. */
  remainder?: Span;
  isBlank: boolean;
}

function readLine(text: string, { start, end }: Span): Line {
  const line = text.slice(start, end);
  const runs = spansOf(line, BASE64);
  const body = runs.filter(
    (run) =>
      run.end - run.start >= MIN_LINE_LENGTH && isKeyMaterial(line.slice(run.start, run.end)),
  );
  const last = runs.at(-1);
  const before = line.slice(body.at(-1)?.end ?? 0, last?.start).replace(/\\+t/, '');
  const isBlank = !/[A-Za-z=]/.test(line);
  const isRemainder = last && !isBlank && last !== body.at(-1) && DECORATION.test(before);
  const place = (run: Span) => ({ start: start + run.start, end: start + run.end });
  return { body: body.map(place), remainder: isRemainder ? place(last) : undefined, isBlank };
}

function linesOf(text: string, start: number, end: number): Span[] {
  const lines = [{ start, end }];
  for (const lineBreak of spansOf(text.slice(start, end), LINE_BREAKS)) {
    const last = lines.at(-1);
    if (last) last.end = start + lineBreak.start;
    lines.push({ start: start + lineBreak.end, end });
  }
  return lines;
}

/** Reads outwards from a BEGIN or END line for as long as the lines look like a key's. */
function bodyIn(text: string, lines: Span[], isClosed: boolean): Span[] {
  const body: Span[] = [];
  const remainders: Span[] = [];
  let others = 0;
  for (const span of lines) {
    const line = readLine(text, span);
    if (line.isBlank) continue;
    body.push(...line.body);
    const { remainder } = line;
    if (remainder && (isClosed || isKeyMaterial(text.slice(remainder.start, remainder.end)))) {
      remainders.push(remainder);
    }
    if (line.body.length > 0) continue;
    others += 1;
    const isOver = body.length > 0 && !remainder;
    if (isOver || others > MAX_HEADER_LINES + MAX_SHORT_LINES) break;
  }
  return body.length > 0 ? body.concat(remainders) : [];
}

/** Reads on from each BEGIN and back from each END, since either may have been cut off. */
export function findPrivateKeys(text: string): Finding[] {
  const armour = [...text.matchAll(ARMOUR)];
  const bodies = armour.flatMap(({ 0: line, 1: edge, index }, position) => {
    if (edge === 'END') {
      const previous = armour[position - 1];
      const limit = Math.max(
        previous ? previous.index + previous[0].length : 0,
        index - MAX_KEY_LENGTH,
      );
      const start = limit + text.slice(limit, index).lastIndexOf(SEPARATOR) + 1;
      return bodyIn(text, linesOf(text, start, index).reverse(), true);
    }
    const start = index + line.length;
    const limit = Math.min(armour[position + 1]?.index ?? Infinity, start + MAX_KEY_LENGTH);
    const [rest = ''] = text.slice(start, limit).split(SEPARATOR, 1);
    return bodyIn(text, linesOf(text, start, start + rest.length), false);
  });
  return bodies.map((span) => ({ ...span, kind: PRIVATE_KEY }));
}

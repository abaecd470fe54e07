// Finds the values that stand with a secret's name.
import type { Span } from '../../util/edits.ts';
import { MARKER_START } from '../marker.ts';
import { matchAt, type Finding } from '../spans.ts';
import { isGenerated } from '../values.ts';
import { assigned, isAssigned } from './assignments.ts';
import { keyCalled, NAME_HINT, secretNamed } from './names.ts';

const HINTS = new RegExp(NAME_HINT.source, 'gi');
const NAME_START = /(?<=([\w-]{0,48}))/y;
const NAME_END = /[\w-]{0,40}/y;
/** What follows a test runner's `PASS`. */
const VERDICT = /:|[ \t]{1,8}\w/y;
const WORD_BEFORE = /(?<=([A-Za-z]{1,16})[ \xa0])/y;

function nameAround(text: string, hint: number, end: number): string {
  const start = hint - (matchAt(NAME_START, text, hint)?.[1]?.length ?? 0);
  // The letter of a spelled-out line break is no part of the name.
  const isEscaped = /^\\[nrt]/.test(text.slice(Math.max(start - 1, 0), hint));
  return text.slice(start + (isEscaped ? 1 : 0), end);
}

export function findNamedValues(text: string): Finding[] {
  const findings: Finding[] = [];
  let examined = 0;
  for (const { index } of text.matchAll(HINTS)) {
    if (index < examined) continue;
    const nameEnd = index + (matchAt(NAME_END, text, index)?.[0].length ?? 0);
    examined = nameEnd;
    const neighbour = neighbourOf(text, nameEnd);
    if (!neighbour && !isAssigned(text, nameEnd)) continue;

    const name = nameAround(text, index, nameEnd);
    // The `password` in `[redacted:password]` names what was removed, not the text after it.
    if (text.endsWith(MARKER_START, nameEnd - name.length)) continue;
    if (name === 'PASS' && matchAt(VERDICT, text, nameEnd)) continue;
    const named = secretNamed(name);
    const wordBefore = neighbour && /^key$/i.test(name) && matchAt(WORD_BEFORE, text, index)?.[1];
    const secret = wordBefore ? keyCalled(wordBefore) : named;
    if (!secret) continue;

    const found = named ? assigned(text, name, nameEnd, named) : { values: [], examined };
    const { values } = found;
    const isOnlyValue = neighbour && values.length === 0;
    if (isOnlyValue && secret.accepts(text.slice(neighbour.start, neighbour.end)))
      values.push(neighbour);
    const last = values.at(-1);
    const spans = last && /s$/i.test(name) ? values.concat(itemsAfter(text, last)) : values;
    for (const span of spans) findings.push({ ...span, kind: secret.kind });
    examined = Math.max(examined, found.examined, spans.at(-1)?.end ?? 0);
  }
  return findings;
}

/** Not the dot or slash that makes the name part of a path, nor the semicolon that ends it. */
const PUNCTUATION = String.raw`[ \t\xa0*_\x60"'“”‘’«»|:：=,>()[\]?→—–-]|\\{1,7}["'t]`;
const FILLER = [
  // Prose: the token for staging: …
  String.raw`\b(?:is|was|to|as|or|now|for [\w-]{1,20}(?=:))\b`,
  // A type, a string's prefix, and R's assignment.
  String.raw`\b(?:[Ss]tring|str)\b|&(?:'static )?|[bfru@L]{1,2}(?=\\*["'])|<-`,
  // Syntax that wraps the value: a flag, Terraform's default, or a property list's element.
  String.raw`(?<=--)(?:body|value)\b|\{\s{1,20}default\b|</key>\s{0,40}<string>`,
  // A prompt's default.
  String.raw`\[[\w*]{1,24}\]`,
].join('|');
/** After a line that ends in an operator, with Read's line number or a diff's sign. */
const NEXT_LINE = String.raw`(?<=(?:[:=(>[]|: \|-?)\*{0,2} ?)(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n){1,2}(?: {0,8}\d{1,7}[→\t]|\+)?`;

const GAP = new RegExp(`(?:${FILLER}|${PUNCTUATION}|${NEXT_LINE}){1,48}`, 'y');
const PARAMETER = /\)?\(\s{0,80}\w/y;
const NEXT_ITEM = /(?:\\{0,7}["'])?, ?(?:\\{0,7}["'])?/y;
const WORD = /[\w+/$!#%^~@][\w+/$!#%^&*~@.-]{9,4096}={0,2}/y;

function generatedAfter(gap: RegExp, text: string, index: number): Span | undefined {
  const start = index + (matchAt(gap, text, index)?.[0].length ?? 0);
  const word = start > index ? matchAt(WORD, text, start)?.[0] : undefined;
  if (word === undefined || text[start + word.length] === '(') return undefined;
  let { length } = word;
  while ('.*'.includes(word.charAt(length - 1))) length -= 1;
  return isGenerated(word.slice(0, length)) ? { start, end: start + length } : undefined;
}

function neighbourOf(text: string, nameEnd: number): Span | undefined {
  // In `getToken(x)`, the argument or parameter is seldom the secret that the name refers to.
  const value = generatedAfter(GAP, text, nameEnd);
  return value && !matchAt(PARAMETER, text, nameEnd) ? value : undefined;
}

/** The rest of a list of secrets. */
function itemsAfter(text: string, first: Span): Span[] {
  const items: Span[] = [];
  for (let item: Span | undefined = first; (item = generatedAfter(NEXT_ITEM, text, item.end));)
    items.push(item);
  return items;
}

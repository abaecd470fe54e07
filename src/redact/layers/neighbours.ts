// Finds a generated value beside a secret's name, whatever the syntax between them.
import { matchAt, type Span } from '../spans.ts';
import { isGenerated } from '../values.ts';

/** Not the dot or slash that makes the name part of a path, nor the semicolon that ends it. */
const PUNCTUATION = String.raw`[ \t\xa0*_\x60"'“”‘’«»|:：=,>()[\]?→—–-]|\\{1,7}["'t]`;
const FILLER = [
  // Prose: the token for staging: …
  String.raw`\b(?:is|was|to|as|or|now|for [\w-]{1,20}(?=:))\b`,
  // A type, a string's prefix, and R's assignment.
  String.raw`\b(?:[Ss]tring|str)\b|&(?:'static )?|[bfru@L]{1,2}(?=\\*["'])|<-`,
  // What holds the value: a flag, Terraform's default, or a property list's element.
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

export function neighbourOf(text: string, nameEnd: number): Span | undefined {
  // What a function is called with, or declared to take, is seldom its name's value.
  const value = generatedAfter(GAP, text, nameEnd);
  return value && !matchAt(PARAMETER, text, nameEnd) ? value : undefined;
}

/** The rest of a list of secrets. */
export function itemsAfter(text: string, first: Span): Span[] {
  const items: Span[] = [];
  for (let item: Span | undefined = first; (item = generatedAfter(NEXT_ITEM, text, item.end));)
    items.push(item);
  return items;
}

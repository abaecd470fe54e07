// From words to the keys that are indexed and looked up. Runs in browsers too.
import { stem } from 'porter2';
import type { Span } from '../util/edits.ts';
import { fold, isCommon, wordsOf } from './words.ts';

/** A word or a part of one. `from` and `to` number the parts of a text, so a compound spans several. */
export interface Token extends Span {
  word: string;
  key: string;
  from: number;
  to: number;
}

/** Both the text and the query get these, so it does no harm that "promise" is respelt too. */
const AMERICAN: [british: RegExp, american: string][] = [
  [/(?<=..[iy])s(?=(?:e[drs]?|ers|ing|able|ations?)$)/, 'z'],
  [/(?<=...)our(?=(?:s|ed|ing|al|able|ites?|ful|less)?$)/, 'or'],
  [/(?<=..[bt])re(?=s?$)/, 'er'],
  [/(?<=..[bt])r(?=(?:ed|ing)$)/, 'er'],
  [/(?<=...og)ue(?=s?$)/, ''],
  [/(?<=^(?:def|off|lic)en)c(?=e)/, 's'],
  [/^grey/, 'gray'],
  [/^artefact/, 'artifact'],
];

const LONGEST_KEY = 40;

/** A word as the start of a key. It is cut first, so that a split surrogate pair is removed too. */
export function keyStart(word: string): string {
  const start = word.slice(0, LONGEST_KEY);
  return /\W/.test(start) ? start.replace(/[^\p{L}\p{N}]/gu, '') : start;
}

const keys = new Map<string, string>();
const MOST_KEYS_KEPT = 100_000;

/** Pagefind reads every word as a prefix, so a key ends in a mark, which makes a lookup exact. */
export function keyOf(word: string): string {
  let key = keys.get(word);
  if (key !== undefined) return key;
  const start = keyStart(word);
  const isEnglish = /^[a-z]+$/.test(start);
  const root = isEnglish
    ? stem(AMERICAN.reduce((text, rule) => text.replace(...rule), start))
    : start;
  key = `${root}0`.padEnd(3, '0');
  if (keys.size > MOST_KEYS_KEPT) keys.clear();
  keys.set(word, key);
  return key;
}

const HUMP =
  /(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** A text's words, less the common ones. `useEffect` and "doesn't" give the whole and then the parts. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let place = 0;
  const add = (word: string, start: number, end: number, parts = 1) =>
    tokens.push({ word, key: keyOf(word), start, end, from: place, to: place + parts - 1 });
  const words = wordsOf(text);
  words.forEach(({ folded, start, end }, at) => {
    const next = words[at + 1];
    if (next?.start === end + 1 && "'’".includes(text.charAt(end)))
      add(folded + next.folded, start, next.end);
    const written = text.slice(start, end);
    const parts = written.slice(1) === folded.slice(1) ? [] : written.split(HUMP);
    if (parts.length < 2 && isCommon(folded)) return;
    if (parts.length < 2) {
      add(folded, start, end);
      place += 1;
      return;
    }
    add(folded, start, end, parts.length);
    // A common word counts inside a name, or `withFallback` would be any fallback.
    let from = start;
    for (const part of parts) {
      add(fold(part), from, (from += part.length));
      place += 1;
    }
  });
  return tokens;
}

// Reads a command as a shell would, also where it is quoted in JSON or in Markdown.
import { matchAt } from './spans.ts';

/** A word without the quotes around it. */
export interface Word {
  text: string;
  start: number;
}

const QUOTED = String.raw`(\\{0,7}["'])[^\0]{0,2000}?\2`;
/** `;`, `|` and `&` end a word only before a space, since people leave passwords unquoted. */
const PLAIN = String.raw`[^\0\s"'\x60\\;|&]|[;|&](?![\s;|&"']|$)|\\[^\0\s"'\\nrt]`;
/** In a JSON string, a continued line is a backslash and a spelled-out line break. */
const SPACE = String.raw`(?:[ \t]|\\{3,7}n){1,80}`;
const WORD = new RegExp(`${SPACE}((?:${PLAIN}|${QUOTED}){1,2000})`, 'y');
const IN_QUOTES = /^(\\*["'])([^]*?)\1[.,)]?$/;

/** These bound the time that one command takes. */
const MAX_WORDS = 80;
const MAX_LENGTH = 16_000;

/** The part of a word from `offset` on. */
export function restOf({ text, start }: Word, offset: number): Word {
  const rest = text.slice(offset);
  const [, quote = '', inner = rest] = IN_QUOTES.exec(rest) ?? [];
  return { text: inner, start: start + offset + quote.length };
}

/** The words from `index` to the end of the command. */
export function wordsFrom(text: string, index: number): Word[] {
  const words: Word[] = [];
  for (let at = index; words.length < MAX_WORDS && at - index < MAX_LENGTH;) {
    const [whole, word] = matchAt(WORD, text, at) ?? [];
    if (whole === undefined || word === undefined) break;
    at += whole.length;
    words.push(restOf({ text: word, start: at - word.length }, 0));
  }
  return words;
}

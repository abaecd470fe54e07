import { matchAt } from './spans.ts';

/** A spelled-out line break, colour code or URL escape: it ends in a letter, but is no word. */
const ESCAPE = /(?<=\\[nrt]|\\u[\dA-Fa-f]{4}|\\x[\dA-Fa-f]{2}|%[\dA-F]{2}|\[[\d;]{0,20}[mK])/y;

export function followsEscape(text: string, index: number): boolean {
  return matchAt(ESCAPE, text, index) !== null;
}

export function startsWord(text: string, index: number): boolean {
  return !/[A-Za-z\d]/.test(text.charAt(index - 1)) || followsEscape(text, index);
}

import type { Span } from './spans.ts';

const IS_TOKEN_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/=-]/.test(String.fromCharCode(code))),
);

function isTokenCharacter(code: number): boolean {
  return code < 128 && IS_TOKEN_CHARACTER[code] === 1;
}

/**
 * Every run of at least `length` characters that a token may hold. It probes `length` ahead and
 * reads backwards, so it skips most of ordinary text, which a regular expression cannot.
 */
export function longWords(text: string, length: number): Span[] {
  const words: Span[] = [];
  let start = 0;
  while (start + length <= text.length) {
    let at = start + length - 1;
    while (at >= start && isTokenCharacter(text.charCodeAt(at))) at -= 1;
    if (at < start) {
      at = start + length;
      while (at < text.length && isTokenCharacter(text.charCodeAt(at))) at += 1;
      words.push({ start, end: at });
    }
    start = at + 1;
  }
  return words;
}

// The team's own words and patterns.
import { distinct } from '../../util/collections.ts';
import {
  anyOf,
  followsEscape,
  literally,
  matchAt,
  SEPARATOR,
  spansOf,
  subtract,
  type Finding,
} from '../spans.ts';

/** Between two letters of one word. `acme_db` and `AcmeClient` have two words each. */
const INSIDE_WORD =
  /(?<=\p{Ll}\p{M}{0,3})\p{Ll}|(?<=\p{Lu}\p{M}{0,3})(?:\p{Ll}|\p{Lu}(?!\p{M}{0,3}\p{Ll}))/uy;

/** A line break, real or spelled out, and the next line's number, sign or comment mark. */
const WRAP = String.raw`(?:\r?\n|(?:\\r)?\\n)[ \t]{0,80}(?:(?:\d{1,7}[→\t]|[>#*+-]|//)[ \t]{0,80})?`;
/** Real line breaks in a phrase are kept. The `\n` of `CORP\nora` may be a letter, so it is not. */
const WRAPS = new RegExp(String.raw`(?=\r?\n)${WRAP}`, 'g');
const SPACE = String.raw`(?:[^\S\n]{0,80}${WRAP}|\s{1,200})`;

/** An accent may be part of its letter or follow it, and any space may stand for another. */
function anySpelling(word: string): string {
  return word.normalize('NFC').replace(/\s+|\P{M}\p{M}*/gu, (letter) => {
    if (letter.trim() === '') return SPACE;
    const forms = distinct([letter, letter.normalize('NFD')]).map(literally);
    return forms.length > 1 ? `(?:${forms.join('|')})` : forms.join('');
  });
}

export function anyWordOf(words: string[]): RegExp {
  // Normalising changes a few characters for good, so a word is also sought as it was written.
  const sourceOf = (word: string) => distinct([anySpelling(word), literally(word)]).join('|');
  return anyOf(words, 'giu', sourceOf);
}

export function findWords(text: string, words: RegExp): Finding[] {
  return spansOf(text, words)
    .filter(({ start }) => !matchAt(INSIDE_WORD, text, start) || followsEscape(text, start))
    .filter(({ end }) => !matchAt(INSIDE_WORD, text, end))
    .flatMap(({ start, end }) => {
      const wraps = spansOf(text.slice(start, end), WRAPS);
      const holes = wraps.map((wrap) => ({ start: start + wrap.start, end: start + wrap.end }));
      return subtract([{ kind: 'word', start, end }], holes);
    });
}

/** A pattern could match anything, the separator included, so it sees one text at a time. */
export function findPattern(batch: string, pattern: RegExp): Finding[] {
  const findings: Finding[] = [];
  let offset = 0;
  for (const text of batch.split(SEPARATOR)) {
    for (const { start, end } of spansOf(text, pattern)) {
      if (end > start) findings.push({ kind: 'pattern', start: offset + start, end: offset + end });
    }
    offset += text.length + SEPARATOR.length;
  }
  return findings;
}

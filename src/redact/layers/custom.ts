// The team's own words and patterns.
import { followsEscape } from '../boundary.ts';
import { matchAt, SEPARATOR, spansOf, type Finding } from '../spans.ts';

/** Between two letters of one word. `acme_db` and `AcmeClient` have two words each. */
const INSIDE_WORD = /(?<=\p{Ll})\p{Ll}|(?<=\p{Lu})(?:\p{Ll}|\p{Lu}(?!\p{Ll}))/uy;

export function findWords(text: string, words: RegExp): Finding[] {
  return spansOf(text, words)
    .filter(({ start }) => !matchAt(INSIDE_WORD, text, start) || followsEscape(text, start))
    .filter(({ end }) => !matchAt(INSIDE_WORD, text, end))
    .map((span) => ({ ...span, kind: 'word' }));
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

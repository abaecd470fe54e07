// Whether a text holds a query as it was typed, with no stems or corrections. Runs in browsers too.
import type { Span } from '../util/edits.ts';
import { canBePrefix, fold, foldedWords, wordsOf, type Word } from './words.ts';

/** Words that must stand side by side: a quoted phrase, or something like `src/app.ts`. */
export interface ExactTerm {
  words: string[];
  /** The term's last word may be the start of a longer word. */
  isPrefix: boolean;
  isQuoted?: boolean;
}

export type Query = ExactTerm[];

export interface Match {
  /** In the order of the text, and never overlapping. */
  spans: Span[];
  /** Where an excerpt should be taken. */
  focus: Span;
  /** The text holds the whole query as it was typed: whole words, side by side. */
  isPhrase: boolean;
  score: number;
}

const LONGEST_QUERY = 500;
export const QUERY_ADVICE = `Type words or numbers, up to ${LONGEST_QUERY} characters.`;

/** What was typed between spaces or quotes. A quoted piece has its words as the first group. */
export function piecesOf(typed: string): RegExpExecArray[] {
  return [...typed.matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)];
}

/** The query is empty when the text has no word, or is too long. */
export function parseQuery(typed: string): Query {
  if (typed.length > LONGEST_QUERY) return [];
  return piecesOf(typed).flatMap(([piece, quoted]) => {
    const words = foldedWords(piece);
    const last = words.at(-1);
    const isQuoted = quoted !== undefined;
    return last === undefined ? [] : { words, isQuoted, isPrefix: !isQuoted && canBePrefix(last) };
  });
}

function occurrences({ words: wanted, isPrefix }: ExactTerm, words: Word[]): Span[] {
  const last = wanted.length - 1;
  const spans: Span[] = [];
  words.forEach(({ start }, at) => {
    const isHere = wanted.every((word, offset) => {
      const found = words[at + offset]?.folded;
      return isPrefix && offset === last ? found?.startsWith(word) : found === word;
    });
    if (isHere) spans.push({ start, end: words[at + last]?.end ?? start });
  });
  return spans;
}

export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else result.push({ start: span.start, end: span.end });
  }
  return result;
}

/** A text matches when it holds every term. */
export function matchText(query: Query, text: string): Match | undefined {
  const wanted = query.flatMap((term) => term.words);
  const folded = fold(text);
  if (!wanted.every((word) => folded.includes(word))) return undefined;

  const words = wordsOf(text);
  const byTerm = query.map((term) => occurrences(term, words));
  const phrases = occurrences({ words: wanted, isPrefix: false }, words);
  // Marking every "the" would hide the words that matter.
  const significant = byTerm.filter(
    (_, at) => query[at]?.isPrefix || query[at]?.words.length !== 1,
  );
  const rarest = (spans: Span[][]) => spans.toSorted((a, b) => a.length - b.length)[0]?.[0];
  const first = rarest(byTerm);
  if (!first) return undefined;

  const isPhrase = phrases.length > 0;
  const loose = (significant.length > 0 ? significant : byTerm).flat();
  const spans = merged(isPhrase && query.length > 1 ? phrases : loose);
  // Below 1, and higher the more of the text is about the query.
  const density = spans.length / (spans.length + 1 + words.length / 100);
  return {
    spans,
    focus: phrases[0] ?? rarest(significant) ?? first,
    isPhrase,
    score: Number(isPhrase) + density,
  };
}

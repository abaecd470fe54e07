// From passages to hits in their order, for the search page and the terminal alike.
import { compare, groupBy } from '../util/collections.ts';
import type { Entry, Passage, Subject } from './entry.ts';
import { matchText, type Match, type Query } from './match.ts';

export const ORDERS = ['relevance', 'newest', 'oldest'] as const;
export type Order = (typeof ORDERS)[number];

export interface Hit extends Omit<Passage, 'text'> {
  subject: Subject;
  excerpt: Excerpt;
  isPhrase: boolean;
  score: number;
}

export function hitsIn({ subject, passages }: Entry, query: Query): Hit[] {
  return passages.flatMap(({ text, ...passage }) => {
    const match = matchText(query, text);
    if (!match) return [];
    const { isPhrase, score } = match;
    return { ...passage, subject, excerpt: excerptAround(text, match), isPhrase, score };
  });
}

export function inOrder<Found extends Hit>(hits: Found[], order: Order): Found[] {
  const byDate = (a: Hit, b: Hit) => compare(a.time ?? '', b.time ?? '');
  if (order === 'oldest') return hits.toSorted(byDate);
  return hits.toSorted((a, b) => (order === 'relevance' && b.score - a.score) || byDate(b, a));
}

/** A subject's further hits are folded, or come later. */
export const LEADING_HITS = 3;

/** Groups hits by subject. The groups are in the order of their first hits. */
export function bySubject<Found extends Hit>(hits: Found[]): [Subject, Found[]][] {
  return [...groupBy(hits, ({ subject }) => subject.href).values()].flatMap((group) =>
    group[0] ? [[group[0].subject, group] satisfies [Subject, Found[]]] : [],
  );
}

export type Excerpt = { text: string; isMarked: boolean }[];

const BEFORE = 70;
const LENGTH = 220;

/** Moves a cut to a space nearby, or at least off the middle of a character. */
function cutNear(text: string, at: number): number {
  if (at <= 0) return 0;
  if (at >= text.length) return text.length;
  const space = text.slice(at, at + 20).search(/\s/);
  if (space !== -1) return at + space;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at + 1 : at;
}

/** One line around a match, in pieces, so that no caller has to put markup into users' text. */
export function excerptAround(
  text: string,
  { spans, focus }: Pick<Match, 'spans' | 'focus'>,
): Excerpt {
  const start = cutNear(text, focus.start - BEFORE);
  const end = cutNear(text, Math.max(start + LENGTH, Math.min(focus.end, start + 3 * LENGTH)));
  const pieces: Excerpt = [];
  let at = start;
  const take = (until: number, isMarked: boolean) => {
    if (until <= at) return;
    pieces.push({ text: text.slice(at, until).replace(/\s+/g, ' '), isMarked });
    at = until;
  };
  if (start > 0) pieces.push({ text: '…', isMarked: false });
  for (const span of spans.filter((span) => span.start < end)) {
    take(span.start, false);
    take(Math.min(span.end, end), true);
  }
  take(end, false);
  if (end < text.length) pieces.push({ text: '…', isMarked: false });
  return pieces;
}

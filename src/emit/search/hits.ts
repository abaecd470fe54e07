// From passages to hits in their order, for the search page and the terminal alike.
import { compare, groupBy } from '../../model/collections.ts';
import type { Entry, Passage, Subject } from './entry.ts';
import { excerptAround, type Excerpt } from './excerpt.ts';
import { matchText, type Query } from './match.ts';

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

/** Each group stands where its first hit did. */
export function bySubject(hits: Hit[]): [Subject, Hit[]][] {
  return [...groupBy(hits, ({ subject }) => subject.href).values()].flatMap((group) =>
    group[0] ? [[group[0].subject, group] satisfies [Subject, Hit[]]] : [],
  );
}

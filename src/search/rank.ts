// How well a text answers a query: by how rare the terms that it holds are, and how close together.
// Runs in browsers too.
import { groupBy, sum } from '../util/collections.ts';
import type { Span } from '../util/edits.ts';
import { tokensOf, type Token } from './keys.ts';
import type { Form, Term } from './terms.ts';

/** Where a key stands in a text, counted in words. */
export interface Place extends Span {
  from: number;
  to: number;
}

/** One occurrence of the term with this index. */
export interface Spot extends Place {
  term: number;
  weight: number;
}

export type Weigh = (form: Form) => number;

/** Where keys stand side by side, with at most `slack` words between. Places come in order. */
export function placesOf(keys: string[], find: (key: string) => Place[], slack = 0): Place[] {
  let runs = find(keys[0] ?? '');
  for (const key of keys.slice(1)) {
    if (runs.length === 0) break;
    const byStart = new Map(find(key).map((place) => [place.from, place]));
    runs = runs.flatMap((run) => {
      for (let gap = 1; gap <= slack + 1; gap += 1) {
        const next = byStart.get(run.to + gap);
        if (next) return { ...run, to: next.to, end: next.end };
      }
      return [];
    });
  }
  return runs;
}

/** Grouped by the first letter of their keys. */
const tokensByText = new WeakMap<object, Map<string | undefined, Token[]>>();

/** In the order of the text. Its tokens are kept for as long as `holder` is, for later queries. */
export function spotsIn(holder: { text: string }, terms: Term[], weigh: Weigh): Spot[] {
  const { text } = holder;
  const tokens = tokensByText.get(holder) ?? groupBy(tokensOf(text), ({ key }) => key[0]);
  tokensByText.set(holder, tokens);
  const find = (start: string) =>
    tokens.get(start[0])?.filter(({ key }) => key.startsWith(start)) ?? [];
  const goesOnLeft = ({ start }: Place) =>
    /\w[\\/]$/.test(text.slice(Math.max(0, start - 2), start));
  return terms
    .flatMap(({ forms }, term) =>
      forms.flatMap((form) =>
        placesOf(form.keys, find)
          .filter((place) => !(form.isPathEnd && goesOnLeft(place)))
          .map(({ from, to, start, end }) => ({ from, to, start, end, term, weight: weigh(form) })),
      ),
    )
    .sort((a, b) => a.from - b.from);
}

/** Each term's weight, by its best form among the spots. */
export function weightsIn(spots: Spot[]): Map<number, number> {
  const weights = new Map<number, number>();
  for (const { term, weight } of spots) weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  return weights;
}

const total = (weights: Map<number, number>) => sum(weights.values(), (weight) => weight);

/** The run of `width` words whose terms weigh most, and the spot that it starts with. */
export function bestWindow(
  spots: Spot[],
  width: number,
): { weight: number; terms: number; first: Spot | undefined } {
  let best = { weight: 0, terms: 0, first: spots[0] };
  let end = 0;
  spots.forEach((first, at) => {
    const before = end;
    while ((spots[end]?.from ?? Infinity) < first.from + width) end += 1;
    if (end === before) return;
    const weights = weightsIn(spots.slice(at, end));
    const weight = total(weights);
    if (weight > best.weight) best = { weight, terms: weights.size, first };
  });
  return best;
}

/** In words that are not common: about a sentence, and about a paragraph. */
export const SENTENCE = 10;
const PARAGRAPH = 50;

const SHARES = {
  anywhere: 0.3,
  paragraph: 0.5,
  sentence: 0.2,
  title: 0.35,
  neighbour: 0.3,
  repeats: 0.3,
};

export interface Evidence {
  spots: Spot[];
  /** The text's length in words. */
  length: number;
  title: Spot[];
  /** The spots in the messages around it. */
  neighbours: Spot[];
}

export function scoreOf({ spots, length, title, neighbours }: Evidence, terms: Term[]): number {
  const own = weightsIn(spots);
  const nearby = weightsIn(neighbours.filter(({ term }) => !own.has(term)));
  const repeats = sum(own, ([term, weight]) => {
    const times = new Set(spots.filter((spot) => spot.term === term).map(({ from }) => from)).size;
    return (weight * times) / (times + 0.5 + length / 150);
  });
  const paragraph = bestWindow(spots, PARAGRAPH);
  // Or one rare word, which the asker may have chosen by chance, would beat several everyday ones.
  const coverage = (paragraph.terms / Math.max(1, terms.length)) ** 0.75;
  // A long text holds more words by chance.
  const brevity = 1 / (1 + 0.15 * Math.log(1 + length / 100));
  return (
    coverage *
    brevity *
    (SHARES.anywhere * total(own) +
      SHARES.paragraph * paragraph.weight +
      SHARES.sentence * bestWindow(spots, SENTENCE).weight +
      SHARES.title * total(weightsIn(title)) +
      SHARES.neighbour * total(nearby) +
      SHARES.repeats * repeats)
  );
}

/** BM25's inverse document frequency. */
export function rarity(holders: number, records: number): number {
  return Math.log(1 + (Math.max(0, records - holders) + 0.5) / (holders + 0.5));
}

/** One word in common with a long query is chance, and so nonsense finds nothing. */
export function holdsEnough(spots: Spot[], terms: Term[]): boolean {
  const held = weightsIn(spots);
  const needed = terms.length <= 2 ? 1 : Math.max(2, Math.ceil(terms.length / 3));
  return held.size >= needed && terms.every(({ isQuoted }, at) => !isQuoted || held.has(at));
}

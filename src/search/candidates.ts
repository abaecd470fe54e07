// The first half of a search: ranks records by the places of their keys, without reading any.
// Runs in browsers too.
import { distinct } from '../util/collections.ts';
import { TITLE_PLACES, type Entry } from './entry.ts';
import type { Order } from './hits.ts';
import { keyOf, tokensOf } from './keys.ts';
import {
  holdsEnough,
  placesOf,
  rarity,
  scoreOf,
  weightsIn,
  type Place,
  type Spot,
  type Weigh,
} from './rank.ts';
import { PLAIN_WORD, respell } from './spelling.ts';
import { keysIn, termsOf, type Form, type Term } from './terms.ts';
import { fold } from './words.ts';

/** Pagefind on the page, and the cached records in a terminal. It has applied the filters. */
export interface Index {
  /** Every record's id, by date if that is the order. */
  records: () => Promise<string[]>;
  /** By record, the places of the keys that start so, in order. */
  lookUp: (start: string) => Promise<Map<string, number[]>>;
  read: (record: string) => Promise<Entry>;
  /** The archive's words that start with a letter, the most frequent first. */
  words: (letter: string) => Promise<string[]>;
}

export interface Correction {
  typed: string;
  word: string;
}

export interface Candidates {
  terms: Term[];
  corrections: Correction[];
  weigh: Weigh;
  records: string[];
  /** Where each record has the terms, by the index. */
  spotsByRecord: Map<string, Spot[]>;
  /** How many records, at the start of the list, may hold the whole query as a phrase. */
  mayHoldPhrase: number;
}

/** A compound's key stands among those of its parts, and an index cannot tell which it is. */
const SLACK = 6;

/** What lacks several terms is left out once it scores below this share of the best. */
export const WEAKEST = 0.3;

class Postings {
  private readonly byKey = new Map<string, Map<string, number[]>>();

  constructor(private readonly index: Index) {}

  async load(keys: string[]): Promise<void> {
    const wanted = distinct(keys).filter((key) => !this.byKey.has(key));
    await Promise.all(wanted.map(async (key) => this.byKey.set(key, await this.index.lookUp(key))));
  }

  /** By record, where the keys stand side by side. */
  find(keys: string[], slack: number): Map<string, Place[]> {
    const found = new Map<string, Place[]>();
    for (const record of this.byKey.get(keys[0] ?? '')?.keys() ?? []) {
      const inRecord = (key: string) =>
        (this.byKey.get(key)?.get(record) ?? []).map((at) => ({
          from: at,
          to: at,
          start: 0,
          end: 0,
        }));
      const places = placesOf(keys, inRecord, slack);
      if (places.length > 0) found.set(record, places);
    }
    return found;
  }
}

/** Adds forms to each word that the index lacks, and returns those that are corrections. */
async function respellUnknown(
  terms: Term[],
  postings: Postings,
  index: Index,
): Promise<Correction[]> {
  const corrections = terms.map(async (term): Promise<Correction | []> => {
    const { typed, forms, isQuoted } = term;
    const word = fold(typed);
    const exact = forms.filter(({ strength }) => strength === 1);
    if (
      isQuoted ||
      !PLAIN_WORD.test(word) ||
      exact.some(({ keys }) => postings.find(keys, SLACK).size > 0)
    )
      return [];
    // The first letter may be a stray one, or have changed places with the second.
    const known = await Promise.all(distinct(Array.from(word.slice(0, 2))).map(index.words));
    const { forms: more, correction } = respell(word, known.flat());
    forms.push(...more.filter(({ keys }) => keys[0] !== keyOf(word)));
    term.typed = correction ?? typed;
    return correction === undefined ? [] : { typed, word: correction };
  });
  return (await Promise.all(corrections)).flat();
}

export async function candidatesFor(
  typed: string,
  order: Order,
  index: Index,
): Promise<Candidates> {
  const terms = termsOf(typed);
  const phrase = tokensOf(typed).map(({ key }) => key);
  const postings = new Postings(index);
  const [all] = await Promise.all([index.records(), postings.load([...keysIn(terms), ...phrase])]);
  const corrections = await respellUnknown(terms, postings, index);
  await postings.load(keysIn(terms));

  const weights = new Map<Form, number>();
  const weigh = (form: Form) => weights.get(form) ?? 0;
  const spotsByRecord = new Map<string, Spot[]>();
  terms.forEach(({ forms }, term) => {
    // A longer word is never worth more than the word itself.
    let ceiling = Infinity;
    for (const form of forms) {
      const found = postings.find(form.keys, SLACK);
      const own = rarity(found.size, all.length);
      const weight = Math.min(own, ceiling) * form.strength;
      if (found.size > 0 && form.strength === 1) ceiling = Math.min(ceiling, own);
      weights.set(form, weight);
      for (const [record, places] of found) {
        const spots = spotsByRecord.get(record) ?? [];
        for (const place of places) spots.push({ ...place, term, weight });
        spotsByRecord.set(record, spots);
      }
    }
  });
  // With only common words to go by, every record is a candidate.
  if (terms.length === 0)
    return {
      terms,
      corrections,
      weigh,
      spotsByRecord,
      records: [...all],
      mayHoldPhrase: order === 'relevance' ? all.length : 0,
    };

  const withPhrase = postings.find(phrase, 0);
  const ranked = all.flatMap((record) => {
    const every = (spotsByRecord.get(record) ?? []).sort((a, b) => a.from - b.from);
    const spots = every.filter(({ from }) => from >= TITLE_PLACES);
    const last = spots.at(-1);
    if (!last || !holdsEnough(every, terms)) return [];
    const title = every.slice(0, every.length - spots.length);
    const score = scoreOf({ spots, length: last.from, title, neighbours: [] }, terms);
    const lacks = terms.length - weightsIn(spots).size;
    return { record, score, lacks, isPhrase: lacks === 0 && withPhrase.has(record) };
  });
  if (order !== 'relevance') {
    const records = ranked.filter(({ lacks }) => lacks === 0).map(({ record }) => record);
    return { terms, corrections, weigh, spotsByRecord, records, mayHoldPhrase: 0 };
  }
  const best = ranked.reduce((most, { score }) => Math.max(most, score), 0);
  const kept = ranked
    .filter(({ score, lacks }) => lacks <= 1 || score >= WEAKEST * best)
    .sort((a, b) => Number(b.isPhrase) - Number(a.isPhrase) || b.score - a.score);
  const mayHoldPhrase = kept.filter(({ isPhrase }) => isPhrase).length;
  return {
    terms,
    corrections,
    weigh,
    spotsByRecord,
    records: kept.map(({ record }) => record),
    mayHoldPhrase,
  };
}

// A record is a batch of passages with its keys. An index narrows a query down to a few records.
import { distinct, groupBy } from '../util/collections.ts';
import { monthOf } from '../util/days.ts';
import {
  filterKey,
  FILTERS,
  TITLE_PLACES,
  type Entry,
  type Facets,
  type Passage,
} from './entry.ts';
import { tokensOf, type Token } from './keys.ts';

export interface SearchRecord {
  entry: Entry;
  /** Its keys with spaces between: first the title's, then the passages'. */
  content: string;
  /** Its distinct words but the common ones, with spaces between. */
  words: string;
  filters: Record<string, string[]>;
  date: string;
}

/** A record is a file to host and to download, so it is neither one message nor a whole session. */
const RECORD_CHARACTERS = 16_000;

/** Pads a short title. No word has it as its key. */
const NO_KEY = '0';

function batches(passages: Passage[]): Passage[][] {
  const result: Passage[][] = [];
  let room = 0;
  for (const passage of passages) {
    const size = passage.text.length + passage.href.length;
    if (size > room) {
      result.push([]);
      room = RECORD_CHARACTERS;
    }
    result.at(-1)?.push(passage);
    room -= size;
  }
  return result;
}

/** The records for an `Output`'s `search`. Any kind of page can be made searchable with this. */
export function searchRecords({ subject, passages }: Entry, facets: Facets): SearchRecord[] {
  const title = tokensOf(subject.title);
  const titleKeys = Array.from({ length: TITLE_PLACES }, (_, at) => title[at]?.key ?? NO_KEY);
  const byMonth = groupBy(passages, ({ time }) => time && monthOf(time));
  return [...byMonth].flatMap(([month, ofMonth]) =>
    batches(ofMonth).map((batch) => {
      const all: Facets = { ...facets, month: month ? [month] : [] };
      const filters = FILTERS.flatMap((name): [string, string[]][] =>
        all[name]?.length ? [[name, all[name].map((value) => filterKey(name, value))]] : [],
      );
      const tokens: Token[] = [];
      const placed = batch.map((passage) => {
        const from = TITLE_PLACES + tokens.length;
        for (const token of tokensOf(passage.text)) tokens.push(token);
        return { ...passage, from };
      });
      return {
        entry: { subject, passages: placed },
        content: [...titleKeys, ...tokens.map(({ key }) => key)].join(' '),
        words: distinct(tokens.map(({ word }) => word)).join(' '),
        filters: Object.fromEntries(filters),
        date: batch.at(-1)?.time ?? '0000-00-00',
      };
    }),
  );
}

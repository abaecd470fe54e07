// Pagefind only narrows a query down to a few records; match.ts then picks their passages.
import type { CustomRecord } from 'pagefind';
import { groupBy } from '../../util/collections.ts';
import { filterKey, FILTERS, type Entry, type Facets, type Passage } from '../entry.ts';
import { foldedWords, indexKeys } from '../words.ts';

export type SearchRecord = CustomRecord;

/** A record is a file to host and to download, so it is neither one message nor a whole session. */
const RECORD_CHARACTERS = 16_000;

/** "Undetermined". Pagefind has no stemmer for it, so it keeps words as they are given. */
const LANGUAGE = 'und';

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
  const byMonth = groupBy(passages, ({ time }) => time?.slice(0, 7));
  return [...byMonth].flatMap(([month, ofMonth]) =>
    batches(ofMonth).map((batch) => {
      const all: Facets = { ...facets, month: month ? [month] : [] };
      const filters = FILTERS.flatMap((name): [string, string[]][] =>
        all[name]?.length ? [[name, all[name].map((value) => filterKey(name, value))]] : [],
      );
      return {
        // Only `url` comes back from Pagefind untouched and unsearched. `meta` would be searched.
        url: JSON.stringify({ subject, passages: batch } satisfies Entry),
        content: batch.map(({ text }) => indexKeys(foldedWords(text)).join(' ')).join(' '),
        language: LANGUAGE,
        filters: Object.fromEntries(filters),
        sort: { date: batch.at(-1)?.time ?? '0000-00-00' },
      };
    }),
  );
}

import type { Archive, Session } from '../../archive/archive.ts';
import { ownArtefacts } from '../../archive/artefacts/summary.ts';
import type { SearchOptions } from '../../config/schema.ts';
import { routes } from '../../model/routes.ts';
import { filterKey, FILTERS, type Facets, type FilterName } from '../../search/entry.ts';
import { compare } from '../../util/collections.ts';
import { sessionFacets } from '../passages.ts';
import { monthsOf } from './session-list.ts';
import type { Output, PageBase } from './types.ts';

export interface SearchPage extends PageBase {
  kind: 'search';
  covers: SearchOptions;
  /** How many parts the index is in. */
  shards: number;
  /** The values that each filter offers. */
  choices: [FilterName, string[]][];
}

function facetsOf(session: Session): Facets {
  return {
    ...sessionFacets(session),
    month: monthsOf(session),
    kind: [
      'session',
      ...(session.subagents.length > 0 ? ['subagent'] : []),
      ...(ownArtefacts(session).length > 0 ? ['artefact'] : []),
    ],
  };
}

/** `others` are the filter values of searchable pages that are not sessions. */
export function searchOutput(
  archive: Archive,
  covers: SearchOptions,
  shards: number,
  others: Facets[] = [],
): Output {
  const facets = [...[...archive.sessions.values()].map(facetsOf), ...others];
  const choices = FILTERS.map((name): [FilterName, string[]] => {
    const all = facets.flatMap((some) => some[name] ?? []);
    const values = [...new Map(all.map((value) => [filterKey(name, value), value])).values()];
    values.sort(compare);
    return [name, name === 'month' ? values.reverse() : values];
  });
  return {
    pages: [{ kind: 'search', route: routes.search, title: 'Search', covers, shards, choices }],
  };
}

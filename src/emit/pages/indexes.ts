import type { Archive, Session } from '../../archive/archive.ts';
import { ownArtefacts } from '../../archive/artefacts/summary.ts';
import { directoriesOf } from '../../archive/directories.ts';
import type { Config, SearchOptions } from '../../config/schema.ts';
import { routes } from '../../model/routes.ts';
import { filterKey, FILTERS, type Facets, type FilterName } from '../../search/entry.ts';
import { compare } from '../../util/collections.ts';
import { catalogueOf } from '../catalogue.ts';
import { sessionFacets } from '../passages.ts';
import { commitOutputs } from './commits.ts';
import { directoriesOutputs } from './directories.ts';
import { discoveryOutput } from './discovery.ts';
import { fileOutputs } from './files.ts';
import { homeOutput } from './home.ts';
import { lineageOutputs } from './lineage.ts';
import { artefactListOutputs, monthsOf, sessionListOutputs } from './lists.ts';
import type { ListedNote } from './note.ts';
import type { Output, PageBase, SiteSettings } from './types.ts';
import { usageOutputs } from './usage.ts';
import { weekOutputs, weeksOf } from './weeks.ts';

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

function searchOutput(
  archive: Archive,
  notes: ListedNote[],
  covers: SearchOptions,
  shards: number,
): Output {
  const facets = [
    ...Array.from(archive.sessions.values(), facetsOf),
    ...notes.map((note) => note.facets),
  ];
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

/** Everything that is made from summaries alone. */
export function indexOutputs(
  archive: Archive,
  settings: SiteSettings,
  config: Config,
  notes: ListedNote[],
  searchShards: number,
): Output[] {
  const { base, search } = settings;
  const directories = directoriesOf([...archive.sessions.values()]);
  const weeks = weeksOf(archive);
  return [
    homeOutput(archive, directories, notes, weeks[0]),
    ...weekOutputs(weeks),
    discoveryOutput(archive, notes, settings),
    ...sessionListOutputs(archive, directories),
    ...directoriesOutputs(archive, directories),
    ...artefactListOutputs(archive, directories),
    ...fileOutputs(archive),
    ...commitOutputs(archive),
    ...usageOutputs(archive, config),
    { pages: [{ kind: 'not-found', route: routes.notFound, title: 'Not found' }] },
    ...lineageOutputs(archive, base),
    searchOutput(archive, notes, search, searchShards),
    { pages: [], files: new Map([[routes.catalogue, JSON.stringify(catalogueOf(archive, base))]]) },
  ];
}

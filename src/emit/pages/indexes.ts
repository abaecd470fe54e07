import type { Archive } from '../../archive/archive.ts';
import { directoriesOf } from '../../archive/directories.ts';
import type { Config } from '../../config/schema.ts';
import { routes } from '../../model/routes.ts';
import { catalogueOf } from '../catalogue.ts';
import { artefactListOutputs } from './artefact-list.ts';
import { directoriesOutputs } from './directories.ts';
import { discoveryOutput } from './discovery.ts';
import { fileOutputs } from './files.ts';
import { homeOutput } from './home.ts';
import { lineageOutputs } from './lineage.ts';
import type { ListedNote } from './note.ts';
import { searchOutput } from './search.ts';
import { sessionListOutputs } from './session-list.ts';
import type { Output, SiteSettings } from './types.ts';
import { usageOutput } from './usage.ts';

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
  return [
    homeOutput(archive, directories, notes),
    discoveryOutput(archive, notes, settings),
    ...sessionListOutputs(archive, directories),
    ...directoriesOutputs(archive, directories),
    ...artefactListOutputs(archive, directories),
    ...fileOutputs(archive),
    usageOutput(archive, config),
    { pages: [{ kind: 'not-found', route: routes.notFound, title: 'Not found' }] },
    ...lineageOutputs(archive, base),
    searchOutput(
      archive,
      search,
      searchShards,
      notes.map(({ facets }) => facets),
    ),
    { pages: [], files: new Map([[routes.catalogue, JSON.stringify(catalogueOf(archive, base))]]) },
  ];
}

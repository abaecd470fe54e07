import type { Archive } from '../../archive/archive.ts';
import { routes } from '../../model/routes.ts';
import { catalogueOf } from '../catalogue.ts';
import { directoriesOutputs } from './directories.ts';
import { homeOutputs } from './home.ts';
import { lineageOutputs } from './lineage.ts';
import { searchOutput } from './search.ts';
import type { Output, SiteSettings } from './types.ts';

/** Everything that is made from summaries alone. */
export function indexOutputs(archive: Archive, { base, search }: SiteSettings): Output[] {
  return [
    ...homeOutputs(archive),
    ...directoriesOutputs(archive),
    ...lineageOutputs(archive, base),
    searchOutput(archive, search),
    { pages: [], files: new Map([[routes.catalogue, JSON.stringify(catalogueOf(archive, base))]]) },
  ];
}

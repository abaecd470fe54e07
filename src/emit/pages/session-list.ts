import type { Archive } from '../../archive/archive.ts';
import type { Directory } from '../../archive/directories.ts';
import { routes } from '../../model/routes.ts';
import { listOutputs } from './lists.ts';
import { rowFilters, rowOf } from './rows.ts';
import type { Output } from './types.ts';

export const NO_SESSIONS = 'There are no sessions yet. Run “stemma ingest”, and build again.';

export function sessionListOutputs(archive: Archive, directories: Directory[]): Output[] {
  const rows = [...archive.sessions.values()].map((session) => ({
    ...rowOf(session),
    ...rowFilters(session),
  }));
  return listOutputs(rows, {
    title: 'Sessions',
    noun: 'session',
    routeOf: routes.sessions,
    section: routes.sessions(),
    emptyState: NO_SESSIONS,
    wordsLabel: 'Title or first prompt',
    facets: ['directory', 'author', 'model', 'branch', 'tag', 'month'],
    directories: directories.map(({ path }) => path),
  });
}

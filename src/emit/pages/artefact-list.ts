import type { Archive } from '../../archive/archive.ts';
import { isPlanFile } from '../../archive/artefacts/changes.ts';
import { ownArtefacts } from '../../archive/artefacts/summary.ts';
import type { Directory } from '../../archive/directories.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../search/rows.ts';
import { compare } from '../../util/collections.ts';
import { formatDate } from '../../util/format.ts';
import { extensionOf } from '../../util/paths.ts';
import { shorten } from '../../util/text.ts';
import { listOutputs } from './lists.ts';
import { rowFilters } from './session-list.ts';
import type { Output } from './types.ts';

export function artefactListOutputs(archive: Archive, directories: Directory[]): Output[] {
  const rows = [...archive.sessions.values()]
    .flatMap((session) => ownArtefacts(session).map((artefact) => ({ ...artefact, session })))
    .sort((a, b) => compare(b.time ?? '', a.time ?? ''))
    .map(({ route, title, excerpt, path, file, time, session }): Row => {
      const isPlan = isPlanFile(file);
      return {
        href: route,
        title,
        // The path is among the words that the list is filtered by.
        excerpt: [!isPlan && path !== title && shorten(path, 120), excerpt]
          .filter(Boolean)
          .join(' · '),
        marks: [...(isPlan ? ['Plan'] : []), ...session.tags],
        facts: [formatDate(time), shorten(session.title, 60), session.directory ?? []].flat(),
        day: time?.slice(0, 10),
        facets: {
          ...rowFilters(session).facets,
          kind: [isPlan ? 'plan' : extensionOf(path)],
          month: time ? [time.slice(0, 7)] : [],
        },
      };
    });
  return listOutputs(rows, {
    title: 'Artefacts',
    noun: 'artefact',
    routeOf: routes.artefacts,
    section: routes.artefacts(),
    introduction: 'The documents and plans that sessions wrote or edited.',
    emptyState: 'No session has written a document or a plan yet.',
    wordsLabel: 'Title, path or opening words',
    facets: ['directory', 'author', 'kind', 'tag', 'month'],
    directories: directories.map(({ path }) => path),
  });
}

import type { Archive, Session } from '../../archive/archive.ts';
import type { Directory } from '../../archive/directories.ts';
import { routes } from '../../model/routes.ts';
import { totalTokens } from '../../model/usage.ts';
import type { Row } from '../../search/rows.ts';
import { distinct } from '../../util/collections.ts';
import { formatCompact, formatDate, promptCount } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { edgeWords } from '../lineage/words.ts';
import { sessionFacets } from '../passages.ts';
import { listOutputs } from './lists.ts';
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

/** A title is often the start of the first prompt. The row then goes on from where the title stops. */
function excerptBelow(title: string, opening = ''): string | undefined {
  if (title.endsWith(opening)) return undefined;
  const isCut = title.endsWith('…') && opening.startsWith(title.slice(0, -1));
  return shorten(isCut ? `…${opening.slice(title.length - 1).trimStart()}` : opening, 180);
}

export function rowOf(session: Session): Row {
  const {
    title,
    usage,
    descent: { parent },
  } = session;

  return {
    href: routes.session(session.id),
    title,
    excerpt: excerptBelow(title, session.description),
    marks: [parent && edgeWords(parent).name, session.overruns.length > 0 && 'Over budget'].filter(
      (mark) => typeof mark === 'string',
    ),
    facts: [
      formatDate(session.startedAt),
      session.author,
      promptCount(session.prompts),
      usage && `${formatCompact(totalTokens(usage))} tokens`,
      session.directory,
    ].filter((fact) => fact !== null),
  };
}

/** A session that runs on into another month belongs to both. */
export function monthsOf({ startedAt, endedAt, spending }: Session): string[] {
  const days = [startedAt, endedAt, ...spending.map(({ day }) => day)];
  return distinct(days.flatMap((day) => (day ? day.slice(0, 7) : [])));
}

/** What a session, and anything that came from it, can be filtered by. */
export function rowFilters(session: Session): Pick<Row, 'facets' | 'day'> {
  return {
    day: session.startedAt?.slice(0, 10),
    facets: { ...sessionFacets(session), month: monthsOf(session) },
  };
}

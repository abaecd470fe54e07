import type { Session } from '../../archive/archive.ts';
import { distinct } from '../../model/collections.ts';
import { formatCompact, formatDate, promptCount } from '../../model/format.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../model/rows.ts';
import { shorten } from '../../model/text.ts';
import { totalTokens } from '../../model/usage.ts';
import { edgeWords } from '../lineage/words.ts';
import { sessionFacets } from '../search/records.ts';

export function rowOf(session: Session): Row {
  const {
    title,
    usage,
    descent: { parent },
  } = session;
  const opening = session.description ?? '';
  return {
    href: routes.session(session.id),
    title,
    excerpt: title.endsWith(opening) ? undefined : shorten(opening, 180),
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

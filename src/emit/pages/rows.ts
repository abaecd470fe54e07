import type { Session } from '../../archive/archive.ts';
import { distinct } from '../../model/collections.ts';
import { formatCompact, formatDate, promptCount } from '../../model/format.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../model/rows.ts';
import { shorten } from '../../model/text.ts';
import { totalTokens } from '../../model/usage.ts';
import { edgeWords } from '../lineage/words.ts';
import { sessionFacets } from '../search/records.ts';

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

// Says why filters select no session, in the same words for every command and MCP tool.
import type { Archive, Session } from '../../archive/archive.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { compare, distinct } from '../../util/collections.ts';
import { formatDate, formatNumber, plural } from '../../util/format.ts';
import { nearest } from '../../util/nearest.ts';

const NAMED_FILTERS = [
  { name: 'directory', noun: 'directory', valuesOf: ({ place }: Session) => [place] },
  { name: 'author', noun: 'author', valuesOf: ({ author }: Session) => [author] },
  { name: 'source', noun: 'agent or kind of log', valuesOf: ({ source }: Session) => [source] },
  { name: 'tag', noun: 'tag', valuesOf: ({ tags }: Session) => tags },
] as const;

const MOST_NAMED = 12;

/** The values that a filter could have had, with the likeliest first. */
function choices(typed: string, known: string[]): string {
  if (known.length === 0) return 'The archive has none.';
  const named = distinct([...nearest(typed, known), ...known.toSorted(compare)]);
  const rest = named.length - MOST_NAMED;
  const more = rest > 0 ? `, and ${formatNumber(rest)} more` : '';
  return `Choose from: ${named.slice(0, MOST_NAMED).join(', ')}${more}.`;
}

/** Undefined if some session passes the filters. */
export function whyNoSession(archive: Archive, filters: Filters): string | undefined {
  const selectsNone = (some: Filters) => new Selection(some).sessionsOf(archive).length === 0;
  if (!selectsNone(filters)) return undefined;
  const sessions = [...archive.sessions.values()];
  if (sessions.length === 0) return 'The archive has no sessions.';

  const unknown = NAMED_FILTERS.flatMap(({ name, noun, valuesOf }) => {
    const typed = filters[name];
    if (typed === undefined || !selectsNone({ [name]: typed })) return [];
    const known = distinct(sessions.flatMap((session) => valuesOf(session)));
    return `No session has the ${noun} "${typed}". ${choices(typed, known)}`;
  });
  const times = distinct(sessions.flatMap((one) => [one.startedAt, one.endedAt])).sort(compare);
  const span =
    times.length > 0 && selectsNone({ since: filters.since, until: filters.until })
      ? `, from ${formatDate(times[0])} to ${formatDate(times.at(-1))}`
      : '';
  return [
    `No session passes these filters. The archive has ${plural(sessions.length, 'session')}${span}.`,
    ...unknown,
  ].join('\n');
}

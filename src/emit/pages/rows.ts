import type { Session } from '../../archive/archive.ts';
import { chunks } from '../../model/collections.ts';
import { routes } from '../../model/routes.ts';
import { shorten } from '../../model/text.ts';
import type { Paging } from './types.ts';

/** A session in a list. Its fields are strings, as MDX attributes are. */
export type SessionRow = Partial<
  Record<
    'href' | 'title' | 'opening' | 'startedAt' | 'directory' | 'author' | 'prompts' | 'descent',
    string
  >
>;

const ROWS_PER_PAGE = 100;

export function rowOf(session: Session): SessionRow {
  const opening = shorten(session.opening?.excerpt ?? '', 180);
  return {
    href: routes.session(session.id),
    title: session.title,
    opening: opening === session.title ? undefined : opening,
    startedAt: session.startedAt ?? undefined,
    directory: session.directory ?? undefined,
    author: session.author,
    prompts: String(session.prompts),
    descent: session.descent.parent?.kind,
  };
}

/** A list as pages. An empty list still has one. */
export function paged<T>(
  values: T[],
  routeOf: (page: number) => string,
): (Paging & { route: string; values: T[] })[] {
  const groups = values.length > 0 ? chunks(values, ROWS_PER_PAGE) : [[]];
  const pageRoutes = groups.map((_, index) => routeOf(index + 1));
  return groups.map((group, index) => ({
    page: index + 1,
    routes: pageRoutes,
    route: routeOf(index + 1),
    values: group,
  }));
}

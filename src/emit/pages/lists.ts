import type { Row } from '../../search/rows.ts';
import { chunks, compare, distinct } from '../../util/collections.ts';
import type { Output, PageBase, Paging } from './types.ts';

const ROWS_PER_PAGE = 100;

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

export interface ListOptions {
  title: string;
  /** What one row is: "session". */
  noun: string;
  routeOf: (page: number) => string;
  /** The route of the part of the site that it belongs to. */
  section: string;
  introduction?: string;
  /** What to do when there are no rows. */
  emptyState: string;
  wordsLabel: string;
  facets: string[];
  /** The directories worth offering, since a row is found under every one above it. */
  directories?: string[];
  related?: { title: string; route: string }[];
}

export interface ListPage
  extends PageBase, Paging, Omit<ListOptions, 'routeOf' | 'facets' | 'directories'> {
  kind: 'list';
  rows: Row[];
  total: number;
  isDated: boolean;
  /** On the first page, which is the one that filters. */
  choices?: Record<string, string[]>;
}

export const ROWS_FILE = '~rows.json';

/** A list that is paged without JavaScript, and filtered at once with it. */
export function listOutputs(
  rows: Row[],
  { routeOf, facets, directories, ...words }: ListOptions,
): Output[] {
  const valuesOf = (name: string) =>
    distinct(rows.flatMap((row) => row.facets?.[name] ?? [])).sort((a, b) =>
      name === 'month' ? compare(b, a) : compare(a, b),
    );
  const offered = new Set(directories);
  const choices = Object.fromEntries(
    facets.map((name) => [
      name,
      valuesOf(name).filter((value) => name !== 'directory' || offered.has(value)),
    ]),
  );
  const pages = paged(rows, routeOf).map(({ values, ...paging }): ListPage => ({
    kind: 'list',
    ...words,
    ...paging,
    rows: values.map(({ facets: _, ...shown }) => shown),
    total: rows.length,
    isDated: rows.some(({ day }) => day !== undefined),
    choices: paging.page === 1 ? choices : undefined,
  }));
  return [
    ...pages.map((page) => ({ pages: [page] })),
    { pages: [], files: new Map([[routeOf(1) + ROWS_FILE, JSON.stringify(rows)]]) },
  ];
}

import type { Archive, Session } from '../../archive/archive.ts';
import { isPlanFile } from '../../archive/artefacts/changes.ts';
import { ownArtefacts } from '../../archive/artefacts/summary.ts';
import type { Directory } from '../../archive/directories.ts';
import { isSlight } from '../../archive/slight.ts';
import { changedFiles } from '../../archive/work.ts';
import { routes } from '../../model/routes.ts';
import { distinctTags } from '../../model/tags.ts';
import { totalTokens } from '../../model/usage.ts';
import type { Row } from '../../search/rows.ts';
import { chunks, compare, distinct, memoised } from '../../util/collections.ts';
import { dayOf, monthOf } from '../../util/days.ts';
import { formatDate, formatSpan, plural, promptCount, tokenCount } from '../../util/format.ts';
import { extensionOf, shortPath, withShortPaths } from '../../util/paths.ts';
import { shorten, withoutMarks } from '../../util/text.ts';
import { edgeWords } from '../lineage/words.ts';
import { sessionFacets } from '../passages.ts';
import type { Output, PageBase, Paging } from './types.ts';

const ROWS_PER_PAGE = 100;

/** Splits a list into pages. An empty list still has one page. */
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
  /** The route of the site's section that the list belongs to. */
  section: string;
  introduction?: string;
  /** What is shown when there are no rows. A command or a path stands between backticks. */
  emptyState: string;
  wordsLabel: string;
  /** The rows' titles are paths, so what is typed is read as one. */
  holdsPaths?: boolean;
  facets: string[];
  /** The directories that the filter offers. A row's own facet lists all its parents too. */
  directories?: string[];
  related?: { title: string; route: string }[];
}

export interface ListPage
  extends PageBase, Paging, Omit<ListOptions, 'routeOf' | 'facets' | 'directories'> {
  kind: 'list';
  rows: Row[];
  total: number;
  isDated: boolean;
  hasWordsFile: boolean;
  /** The values that each filter offers. Only the first page has filters. */
  choices?: Record<string, string[]>;
}

export const ROWS_FILE = '~rows.json';
/** Each row's `words`, by its `href`. They outweigh the rows, and only the text filter needs them. */
export const WORDS_FILE = '~words.json';

/** A list as static pages, and as one JSON file of all its rows for the browser to filter. */
export function listOutputs(
  rows: Row[],
  { routeOf, facets, directories, ...words }: ListOptions,
): Output[] {
  const valuesOf = (name: string) =>
    (name === 'tag' ? distinctTags : distinct<string>)(
      rows.flatMap((row) => row.facets?.[name] ?? []),
    ).sort((a, b) => (name === 'month' ? compare(b, a) : compare(a, b)));
  const offered = new Set(directories);
  const choices = Object.fromEntries(
    facets.map((name) => [
      name,
      valuesOf(name).filter((value) => name !== 'directory' || offered.has(value)),
    ]),
  );
  const listed = rows.map(({ words: _, ...row }) => row);
  const files = new Map([[routeOf(1) + ROWS_FILE, JSON.stringify(listed)]]);
  const unlisted = rows.flatMap((row) => (row.words ? [[row.href, row.words] as const] : []));
  const hasWordsFile = unlisted.length > 0;
  if (hasWordsFile)
    files.set(routeOf(1) + WORDS_FILE, JSON.stringify(Object.fromEntries(unlisted)));
  const isDated = rows.some(({ day }) => day !== undefined);
  const pages = paged(listed, routeOf).map(({ values, ...paging }): ListPage => ({
    kind: 'list',
    ...words,
    ...paging,
    rows: values.map(({ facets: _, ...shown }) => shown),
    total: rows.length,
    isDated,
    hasWordsFile,
    choices: paging.page === 1 ? choices : undefined,
  }));
  return [...pages.map((page) => ({ pages: [page] })), { pages: [], files }];
}

export const NO_SESSIONS = 'There are no sessions yet. Run `stemma ingest`, and build again.';

export function sessionListOutputs(archive: Archive, directories: Directory[]): Output[] {
  const rows = [...archive.sessions.values()].map((session): Row => {
    const days = daysOf(session);
    const row = rowOf(session);
    // Filtered to a later day, a row that showed only its first day would look like a fault.
    const facts =
      days.day && days.lastDay ? row.facts.with(0, formatSpan(days.day, days.lastDay)) : row.facts;
    return { ...row, facts, ...days, facets: facetsOf(session), words: session.openingWords };
  });
  return listOutputs(rows, {
    title: 'Sessions',
    noun: 'session',
    routeOf: routes.sessions,
    section: routes.sessions(),
    emptyState: NO_SESSIONS,
    wordsLabel: 'Title or first prompt',
    facets: ['directory', 'author', 'source', 'model', 'branch', 'tag', 'month'],
    directories: directories.map(({ path }) => path),
  });
}

/** A title is often the start of the first prompt. The excerpt then starts where the title ends. */
function excerptBelow(typedTitle: string, opening = ''): string | undefined {
  const title = withoutMarks(typedTitle);
  if (typedTitle.endsWith(opening) || title.endsWith(opening)) return undefined;
  const isCut = title.endsWith('…') && opening.startsWith(title.slice(0, -1));
  return shorten(isCut ? `…${opening.slice(title.length - 1).trimStart()}` : opening, 180);
}

/** What a session made, in a few words each. */
function resultsOf({ work }: Session): string[] {
  const [files, commits] = [changedFiles(work).length, work.commits.length];
  const [pull, ...otherPulls] = work.pullRequests;
  return [
    files > 0 && `${plural(files, 'file')} changed`,
    commits > 0 && plural(commits, 'commit'),
    otherPulls.length > 0
      ? plural(work.pullRequests.length, 'pull request')
      : pull && `Pull request #${pull.number}`,
  ].filter((result) => typeof result === 'string');
}

/** A session has a row in the list, and in each directory above its own. */
export const rowOf = memoised((session: Session): Readonly<Row> => {
  const { title, usage } = session;
  const { parent } = session.descent;
  const { ended } = session.ownBranch;
  const ending = ended?.verdict ?? ended?.excerpt;
  return {
    href: routes.session(session.id),
    title,
    excerpt: excerptBelow(title, session.description),
    ending: ending && shorten(withShortPaths(ending), 100),
    isSlight: isSlight(session) || undefined,
    marks: [parent && edgeWords(parent).name, session.overruns.length > 0 && 'Over budget'].filter(
      (mark) => typeof mark === 'string',
    ),
    facts: [
      formatDate(session.startedAt),
      session.author,
      session.sourceLabel ?? null,
      ...resultsOf(session),
      promptCount(session.prompts),
      usage && tokenCount(totalTokens(usage)),
      session.place && shortPath(session.place),
    ].filter((fact) => fact !== null),
  };
});

/** The days on which a session is known to have done something. */
export function activeDaysOf({ startedAt, endedAt, spending }: Session): string[] {
  const days = [startedAt, endedAt, ...spending.map(({ day }) => day)];
  return distinct(days.flatMap((day) => (day ? dayOf(day) : [])));
}

/** A session that runs on into another month belongs to both. */
export const monthsOf = memoised((session: Session) =>
  distinct(activeDaysOf(session).map((day) => day.slice(0, 7))),
);

/** The span that From and To must overlap, as `--since` and `--until` must. */
export function daysOf({ startedAt, endedAt }: Session): Pick<Row, 'day' | 'lastDay'> {
  const [day, lastDay] = [startedAt, endedAt].map((time) => (time ? dayOf(time) : undefined));
  return { day, lastDay: lastDay === day ? undefined : lastDay };
}

/** What a session, and anything that came from it, can be filtered by. */
function facetsOf(session: Session): Record<string, string[]> {
  return { ...sessionFacets(session), month: monthsOf(session) };
}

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
        facts: [
          formatDate(time),
          shorten(session.title, 60),
          session.place ? shortPath(session.place) : [],
        ].flat(),
        day: time ? dayOf(time) : undefined,
        facets: {
          ...facetsOf(session),
          kind: [isPlan ? 'plan' : extensionOf(path)],
          month: time ? [monthOf(time)] : [],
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
    facets: ['directory', 'author', 'source', 'kind', 'tag', 'month'],
    directories: directories.map(({ path }) => path),
  });
}

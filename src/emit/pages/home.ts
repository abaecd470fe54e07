import type { Archive } from '../../archive/archive.ts';
import { pathAndAbove, projectOf, type Directory } from '../../archive/directories.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../search/rows.ts';
import { compare, count, distinct, sum, type Counts } from '../../util/collections.ts';
import { directoryLink, type DirectoryLink } from './directories.ts';
import { rowOf } from './lists.ts';
import type { ListedNote } from './note.ts';
import type { Output, PageBase } from './types.ts';

export interface HomePage extends PageBase {
  kind: 'home';
  totals: { sessions: number; prompts: number; authors: number };
  featured: Row[];
  recent: Row[];
  notes: Pick<ListedNote, 'route' | 'title' | 'date'>[];
  directories: DirectoryLink[];
  /** How many sessions started on each day that had any. */
  days: [day: string, sessions: number][];
}

const RECENT_SESSIONS = 8;
const RECENT_NOTES = 5;
const ACTIVE_DIRECTORIES = 8;

export function homeOutput(
  archive: Archive,
  directories: Directory[],
  notes: ListedNote[],
): Output {
  const sessions = [...archive.sessions.values()];
  const days: Counts = new Map();
  for (const { startedAt } of sessions) if (startedAt) count(days, startedAt.slice(0, 10));
  // A project's own subfolders and worktrees would crowd out the other projects.
  const places = new Set(sessions.map(({ place }) => place && projectOf(place)));
  const isProject = (path: string) => places.has(path) && path !== '~';
  const projects = directories.filter(
    ({ path }) => places.has(path) && !pathAndAbove(path).slice(1).some(isProject),
  );
  const home: HomePage = {
    kind: 'home',
    route: routes.home,
    title: 'Home',
    totals: {
      sessions: sessions.length,
      prompts: sum(sessions, ({ prompts }) => prompts),
      authors: distinct(sessions.map(({ author }) => author)).length,
    },
    featured: sessions.filter(({ curated }) => curated?.featured).map(rowOf),
    notes: notes
      .toSorted((a, b) => compare(b.date ?? '', a.date ?? ''))
      .slice(0, RECENT_NOTES)
      .map(({ route, title, date }) => ({ route, title, date })),
    recent: sessions.slice(0, RECENT_SESSIONS).map(rowOf),
    directories: projects
      .sort((a, b) => compare(b.lastActive ?? '', a.lastActive ?? ''))
      .slice(0, ACTIVE_DIRECTORIES)
      .map((directory) => directoryLink(directory)),
    days: [...days],
  };
  return { pages: [home] };
}

import type { Archive, Session } from '../../archive/archive.ts';
import { pathAndAbove, type Directory } from '../../archive/directories.ts';
import { projectOf } from '../../archive/repositories.ts';
import { isSlight } from '../../archive/slight.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../search/rows.ts';
import { compare, distinct, groupBy, sum } from '../../util/collections.ts';
import { plural } from '../../util/format.ts';
import { shortPath } from '../../util/paths.ts';
import { directoryLink, type DirectoryLink } from './directories.ts';
import { activeDaysOf, daysOf, rowOf } from './lists.ts';
import type { ListedNote } from './note.ts';
import type { Output, PageBase } from './types.ts';
import { weekRow, type Week } from './weeks.ts';

export interface HomePage extends PageBase {
  kind: 'home';
  totals: { sessions: number; prompts: number; authors: number };
  featured: Row[];
  recent: Row[];
  week: Row | undefined;
  /** Those who were active last. */
  people: { name: string; sessions: number; lastActive: string | undefined }[];
  notes: Pick<ListedNote, 'route' | 'title' | 'date'>[];
  directories: DirectoryLink[];
  /** Each day with any work, and how many sessions the list has for it. */
  days: [day: string, sessions: number][];
}

const RECENT_SESSIONS = 8;
const RECENT_NOTES = 5;
const ACTIVE_DIRECTORIES = 8;
const PEOPLE = 12;
const MOST_FOLDED = 30;

/** A family is one row: its newest session that is not slight, if it has one. */
function recentRows(sessions: Session[], archive: Archive): Row[] {
  const rows: Row[] = [];
  let substantial = 0;
  for (const family of groupBy(sessions, ({ id }) => archive.familyOf.get(id) ?? id).values()) {
    const session = family.find((member) => !isSlight(member)) ?? family[0];
    if (!session || substantial === RECENT_SESSIONS) break;
    const row = { ...rowOf(session) };
    const text = `Family of ${plural(family.length, 'session')}`;
    if (family.length > 1) row.links = [{ href: routes.family(session.id), text }];
    if (!row.isSlight) substantial += 1;
    if (!row.isSlight || rows.length - substantial < MOST_FOLDED) rows.push(row);
  }
  // With nothing else to show, slight sessions are not folded.
  return substantial > 0 ? rows : rows.slice(0, RECENT_SESSIONS);
}

function peopleOf(sessions: Session[]): HomePage['people'] {
  return [...groupBy(sessions, ({ author }) => author)]
    .map(([name, own]) => ({
      name,
      sessions: own.length,
      lastActive: distinct(own.map(({ endedAt }) => endedAt))
        .sort(compare)
        .at(-1),
    }))
    .sort((a, b) => compare(b.lastActive ?? '', a.lastActive ?? ''))
    .slice(0, PEOPLE);
}

/** Counts as the list does that each day links to. A day on which all lay idle is left out. */
function activityOf(sessions: Session[]): HomePage['days'] {
  const spans = sessions.map(daysOf);
  return distinct(sessions.flatMap(activeDaysOf)).flatMap((active): HomePage['days'] => {
    const open = spans.filter(({ day = '', lastDay = day }) => day <= active && active <= lastDay);
    return open.length > 0 ? [[active, open.length]] : [];
  });
}

export function homeOutput(
  archive: Archive,
  directories: Directory[],
  notes: ListedNote[],
  latestWeek: Week | undefined,
): Output {
  const sessions = [...archive.sessions.values()];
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
    recent: recentRows(sessions, archive),
    week: latestWeek && weekRow(latestWeek),
    people: peopleOf(sessions),
    directories: projects
      .sort((a, b) => compare(b.lastActive ?? '', a.lastActive ?? ''))
      .slice(0, ACTIVE_DIRECTORIES)
      .map((directory) => ({ ...directoryLink(directory), name: shortPath(directory.path) })),
    days: activityOf(sessions),
  };
  return { pages: [home] };
}

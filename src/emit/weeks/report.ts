// What came of a period, by project and person. A week's page and `stemma digest` both show this.
import type { Archive } from '../../archive/archive.ts';
import { projectOf } from '../../archive/repositories.ts';
import { isSlight } from '../../archive/slight.ts';
import { directoryRoute } from '../../model/path-routes.ts';
import { routes } from '../../model/routes.ts';
import { errorKey } from '../../transcript/errors.ts';
import { compare, distinct, groupBy } from '../../util/collections.ts';
import { formatSpan, plural } from '../../util/format.ts';
import { shortPath } from '../../util/paths.ts';
import {
  bySession,
  capped,
  entryOf,
  isBreak,
  titleLine,
  type Entry,
  type Group,
  type Line,
} from './entry.ts';
import { distinctEvents, routeOf, type WorkEvent } from './events.ts';

/** One person's work in one project. */
export interface Section {
  project: string;
  href: string | undefined;
  author: string;
  entries: Entry[];
}

export interface Report {
  title: string;
  totals: string[];
  /** One person alone is named in the totals, and needs no headings. */
  people: string[];
  /** The busiest project first. */
  sections: Section[];
  /** The errors that several sessions met, each under its own words. */
  errors: Group[];
  slight: Group | undefined;
}

const MOST_ERRORS = 6;
/** So few sessions are shown even if all are slight, as folding them would leave nothing. */
const FEW_SESSIONS = 5;

function busiestFirst<K>(events: WorkEvent[], keyOf: (event: WorkEvent) => K): [K, WorkEvent[]][] {
  return [...groupBy(events, keyOf)].sort(([, a], [, b]) => b.length - a.length);
}

function sectionsOf(events: WorkEvent[], archive: Archive): Section[] {
  const familyOf = ({ session: { id } }: WorkEvent) => archive.familyOf.get(id)?.root ?? id;
  const projects = new Set(events.map(({ session: { place } }) => place && projectOf(place)));
  // A repository's top has a page only if a session is filed there.
  const projectAt = ({ session: { clone, place } }: WorkEvent) =>
    clone && projects.has(clone.place) ? clone.place : place && projectOf(place);
  return busiestFirst(events, projectAt).flatMap(([path, inProject]) =>
    busiestFirst(inProject, ({ session }) => session.author).map(([author, own]) => ({
      project: path === null ? 'Directory unknown' : shortPath(path),
      href: path === null ? undefined : directoryRoute(path),
      author,
      entries: [...groupBy(own, familyOf).values()].flatMap((family) =>
        family.slice(-1).map((latest) => entryOf(family, latest, archive)),
      ),
    })),
  );
}

function sessionGroup(label: string, noun: string, lines: Line[]): Group {
  return { label, count: plural(lines.length, noun), lines: capped(lines, routes.sessions()) };
}

function recurringErrors(events: WorkEvent[]): Group[] {
  const errors = events.filter(({ kind }) => kind === 'error');
  return [...groupBy(errors, ({ text }) => errorKey(text)).values()]
    .map((same) => bySession(same).map(([first]) => first))
    .filter((firsts) => firsts.length > 1)
    .sort((a, b) => compare(b.length, a.length))
    .slice(0, MOST_ERRORS)
    .map((firsts) => {
      const lines = firsts.map((error) => ({ text: error.session.title, href: routeOf(error) }));
      return sessionGroup(firsts[0]?.text ?? '', 'session', lines);
    });
}

/** `events` are oldest first. */
export function reportOf(events: WorkEvent[], days: [string, string], archive: Archive): Report {
  const sessions = distinct(events.map(({ session }) => session));
  const people = distinct(sessions.map(({ author }) => author));
  // A session that only ran calls in the period has no line to show.
  const telling = events.filter(({ kind }) => kind !== 'work' && kind !== 'error');
  const told = new Set(telling.map(({ session }) => session));
  const folds = sessions.length > FEW_SESSIONS || !sessions.every(isSlight);
  const slight = new Set(sessions.filter((one) => !told.has(one) || (folds && isSlight(one))));
  const substantial = events.filter(({ session }) => !slight.has(session));
  const folded = bySession(events.filter(({ session }) => slight.has(session))).map(titleLine);
  const totals: Parameters<typeof plural>[] = [
    [sessions.length, 'session'],
    [distinctEvents(events, 'commit').length, 'commit'],
    [distinctEvents(events, 'pull').length, 'pull request'],
    [distinctEvents(events, 'document').length, 'document'],
    [substantial.filter((event) => isBreak(event, archive)).length, 'broke off', 'broke off'],
  ];
  return {
    title: formatSpan(...days),
    totals: [
      people.length > 1 ? plural(people.length, 'author') : people.join(),
      ...totals.filter(([amount]) => amount > 0).map((total) => plural(...total)),
    ],
    people,
    sections: sectionsOf(substantial, archive),
    errors: recurringErrors(events),
    slight: folded.length > 0 ? sessionGroup('', 'slight session', folded) : undefined,
  };
}

import type { Archive } from '../../archive/archive.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../search/rows.ts';
import { distinct } from '../../util/collections.ts';
import { daysOfWeek } from '../../util/weeks.ts';
import { byWeek, eventsOf } from '../weeks/events.ts';
import { reportOf, type Report, type Section } from '../weeks/report.ts';
import { listOutputs } from './lists.ts';
import type { Output, PageBase, Paging } from './types.ts';

export interface Week extends Report {
  name: string;
}

export interface WeekPage extends PageBase, Paging, Week {
  kind: 'week';
  /** The nearest weeks with work. */
  earlier: string | undefined;
  later: string | undefined;
}

const PAGE_CHARACTERS = 150_000;
const MOST_NAMED = 4;

/** The latest first. */
export function weeksOf(archive: Archive): Week[] {
  return byWeek(eventsOf(archive.sessions.values())).map(([name, events]) => ({
    name,
    ...reportOf(events, daysOfWeek(name), archive),
  }));
}

export function weekRow({ name, title, totals, people, sections }: Week): Row {
  const projects = distinct(sections.map(({ project }) => project));
  const others = projects.length - MOST_NAMED;
  const [day, lastDay] = daysOfWeek(name);
  return {
    href: routes.week(name),
    title,
    excerpt: projects.slice(0, MOST_NAMED).join(', ') + (others > 0 ? ` and ${others} more` : ''),
    facts: [name, ...totals],
    facets: { author: people },
    day,
    lastDay,
  };
}

/** A busy week goes on over further pages. A section that is cut has its headings on both. */
function pagesOf(sections: Section[]): Section[][] {
  let page: Section[] = [];
  const pages = [page];
  let characters = 0;
  for (const section of sections) {
    let part: Section | undefined;
    for (const entry of section.entries) {
      if (characters > PAGE_CHARACTERS) {
        [page, part, characters] = [[], undefined, 0];
        pages.push(page);
      }
      if (!part) page.push((part = { ...section, entries: [] }));
      part.entries.push(entry);
      characters += JSON.stringify(entry).length;
    }
  }
  return pages;
}

export function weekOutputs(weeks: Week[]): Output[] {
  const pages = weeks.flatMap((week, at) =>
    pagesOf(week.sections).map((sections, index, all): WeekPage => ({
      kind: 'week',
      ...week,
      ...(index > 0 && { errors: [], slight: undefined }),
      sections,
      route: routes.week(week.name, index + 1),
      page: index + 1,
      routes: all.map((_, other) => routes.week(week.name, other + 1)),
      earlier: weeks[at + 1]?.name,
      later: weeks[at - 1]?.name,
    })),
  );
  return [
    ...listOutputs(weeks.map(weekRow), {
      title: 'Weeks',
      noun: 'week',
      routeOf: routes.weeks,
      section: routes.weeks(),
      introduction: 'What was asked each week and what came of it, by project and author.',
      emptyState: 'No session has a date yet.',
      wordsLabel: 'Date or main project',
      facets: ['author'],
    }),
    ...pages.map((page) => ({ pages: [page] })),
  ];
}

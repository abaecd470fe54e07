import type { Archive, Session } from '../../archive/archive.ts';
import { pathAndAbove } from '../../archive/directories.ts';
import { projectOf } from '../../archive/repositories.ts';
import type { Config } from '../../config/schema.ts';
import { directoryRoute } from '../../model/path-routes.ts';
import { CLAUDE_CODE } from '../../model/records.ts';
import { routes } from '../../model/routes.ts';
import { addUsage, totalTokens, type Usage } from '../../model/usage.ts';
import type { Row } from '../../search/rows.ts';
import { sourceName } from '../../sources/formats.ts';
import { costOf, type Charge } from '../../transcript/usage.ts';
import { compare, distinct, groupBy, sum } from '../../util/collections.ts';
import { monthOf } from '../../util/days.ts';
import { formatDate, formatMonth } from '../../util/format.ts';
import { pathFrom } from '../../util/paths.ts';
import { monthsOf, rowOf } from './lists.ts';
import type { Output, PageBase } from './types.ts';

export interface Spent extends Usage {
  name: string;
  href?: string | undefined;
  cost: number | undefined;
  /** A repository within the project above it, whose figures already include it. */
  isPart?: boolean;
}

export interface UsagePage extends PageBase {
  kind: 'usage';
  /** With the nearest months that have a page. Undefined for the whole archive. */
  month?: { name: string; earlier: string | undefined; later: string | undefined };
  total: Spent;
  /** The part of the total's `cacheWrite` that is kept for an hour. */
  cacheWrite1h: number;
  currency: string;
  /** Models with no price, which the total cost leaves out. Empty when no model has a price. */
  unpriced: string[];
  months: Spent[];
  days: Spent[];
  models: Spent[];
  projects: Spent[];
  authors: Spent[];
  /** Empty where all sessions have one source. */
  sources: Spent[];
  hasClaudeCode: boolean;
  tools: { name: string; calls: number; failures: number }[];
  overBudget: Row[];
}

const UNKNOWN = 'Unknown';
const MOST_OVER_BUDGET = 100;

interface Entry {
  session: Session;
  charge: Charge;
}

function spent(name: string, entries: Entry[], prices: Config['prices']): Spent {
  const charges = entries.map(({ charge }) => charge);
  return { name, ...addUsage(charges), cost: costOf(charges, prices) };
}

const mostFirst = (a: Spent, b: Spent) =>
  totalTokens(b) - totalTokens(a) || compare(a.name, b.name);

/** These hold unrelated projects, so their rows count only the sessions launched right there. */
const isCatchAll = (path: string) => /^(?:~|\/|[A-Z]:)$/.test(path);

/**
 * Gives the projects that a session counts in: the outermost, and then the repository within that,
 * if it has one. Each project's figure includes all that lies below it, as its page does.
 */
function projectFinder(sessions: Session[]): (session: Session) => string[] {
  const repositories = new Set(sessions.map(({ clone }) => clone?.place));
  const places = new Set(sessions.map(({ place }) => place && projectOf(place)));
  const known = new Map<string, string[]>();
  return ({ place }) => {
    if (place === null) return [];
    if (!known.has(place)) {
      const [outermost = place, ...within] = pathAndAbove(place)
        .filter((path) => !isCatchAll(path) && (places.has(path) || repositories.has(path)))
        .reverse();
      known.set(place, [outermost, ...within.filter((path) => repositories.has(path))]);
    }
    return known.get(place) ?? [];
  };
}

/** The figures that the whole archive and each month have alike. A month's links keep to it. */
function breakdownOf(
  entries: Entry[],
  { prices, currency }: Config,
  projectsOf: (session: Session) => string[],
  month?: string,
) {
  const by = (keyOf: (entry: Entry) => string | null | undefined, own = entries) =>
    [...groupBy(own, (entry) => keyOf(entry) ?? undefined)]
      .map(([name, same]) => ({ ...spent(name ?? UNKNOWN, same, prices), key: name, same }))
      .sort(mostFirst);
  const listed = (filter: string) => (name: string) =>
    routes.sessionsWith({ [filter]: name, ...(month && { month }) });
  const rows = (groups: ReturnType<typeof by>, linkTo?: (name: string) => string): Spent[] =>
    groups.map(({ key, same: _, ...row }) => ({ ...row, href: key && linkTo?.(key) }));
  const newestFirst = (some: Spent[]) => some.sort((a, b) => compare(b.name, a.name));

  const toProject = month ? listed('directory') : directoryRoute;
  const projects = by(({ session }) => projectsOf(session)[0]).flatMap((project): Spent[] => {
    if (isCatchAll(project.name)) return rows([{ ...project, name: `${project.name} itself` }]);
    const parts = by(({ session }) => projectsOf(session)[1], project.same).filter(
      ({ key }) => key,
    );
    return [
      ...rows([project], toProject),
      ...rows(parts, toProject).map((part) => ({
        ...part,
        name: pathFrom(project.name, part.name),
        isPart: true,
      })),
    ];
  });
  const total = spent('All', entries, prices);
  const models = rows(
    by(({ charge }) => charge.model),
    listed('model'),
  );
  const sources = rows(
    by(({ session }) => session.source),
    listed('source'),
  );
  const unpriced = models.filter(({ cost }) => cost === undefined).map(({ name }) => name);
  return {
    total,
    cacheWrite1h: sum(entries, ({ charge }) => charge.cacheWrite1h),
    currency,
    unpriced: total.cost === undefined ? [] : unpriced,
    months: month
      ? []
      : newestFirst(
          rows(
            by(({ charge }) => charge.day && monthOf(charge.day)),
            routes.usageIn,
          ),
        ),
    days: newestFirst(rows(by(({ charge }) => charge.day))),
    models,
    projects,
    sources:
      sources.length > 1 ? sources.map((row) => ({ ...row, name: sourceName(row.name) })) : [],
    hasClaudeCode: entries.some(({ session }) => session.source.startsWith(CLAUDE_CODE)),
    authors: rows(
      by(({ session }) => session.author),
      listed('author'),
    ),
  };
}

function toolsOf(sessions: Session[]): UsagePage['tools'] {
  const tools = sessions.flatMap(({ work }) => work.tools);
  return [...groupBy(tools, ({ name }) => name)]
    .map(([name, own]) => ({
      name,
      calls: sum(own, ({ calls }) => calls),
      failures: sum(own, ({ failures }) => failures),
    }))
    .sort((a, b) => b.calls - a.calls || compare(a.name, b.name));
}

function overBudgetOf(sessions: Session[]): Row[] {
  return sessions
    .filter(({ overruns }) => overruns.length > 0)
    .slice(0, MOST_OVER_BUDGET)
    .map((session) => ({
      ...rowOf(session),
      marks: session.overruns.map((overrun) => `Over budget: ${overrun}`),
      facts: [formatDate(session.startedAt), session.author],
    }));
}

/** The page of the whole archive, and one for each month in which a session was active. */
export function usageOutputs(archive: Archive, config: Config): Output[] {
  const sessions = [...archive.sessions.values()];
  const entries = sessions.flatMap((session) =>
    session.spending.map((charge) => ({ session, charge })),
  );
  const projectsOf = projectFinder(sessions);
  const whole: UsagePage = {
    kind: 'usage',
    route: routes.usage,
    title: 'Usage',
    ...breakdownOf(entries, config, projectsOf),
    tools: toolsOf(sessions),
    overBudget: overBudgetOf(sessions),
  };
  const byMonth = groupBy(entries, ({ charge }) => charge.day && monthOf(charge.day));
  const months = distinct(sessions.flatMap(monthsOf)).sort(compare);
  const monthly = months.map((month, at): UsagePage => ({
    kind: 'usage',
    route: routes.usageIn(month),
    title: `Usage in ${formatMonth(month)}`,
    month: { name: month, earlier: months[at - 1], later: months[at + 1] },
    ...breakdownOf(byMonth.get(month) ?? [], config, projectsOf, month),
    tools: [],
    overBudget: [],
  }));
  return [whole, ...monthly].map((page) => ({ pages: [page] }));
}

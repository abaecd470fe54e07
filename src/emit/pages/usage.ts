import type { Archive, Session } from '../../archive/archive.ts';
import type { Config } from '../../config/schema.ts';
import { directoryRoute } from '../../model/path-routes.ts';
import { routes } from '../../model/routes.ts';
import { addUsage, totalTokens, type Usage } from '../../model/usage.ts';
import type { Row } from '../../search/rows.ts';
import { costOf, type Charge } from '../../transcript/usage.ts';
import { compare, distinct, groupBy, sum } from '../../util/collections.ts';
import { formatDate } from '../../util/format.ts';
import { rowOf } from './lists.ts';
import type { Output, PageBase } from './types.ts';

export interface Spent extends Usage {
  name: string;
  href?: string | undefined;
  cost: number | undefined;
}

export interface UsagePage extends PageBase {
  kind: 'usage';
  total: Spent;
  /** The part of the total's `cacheWrite` that is kept for an hour. */
  cacheWrite1h: number;
  currency: string;
  /** Models with no price, which the total cost leaves out. Empty when no model has a price. */
  unpriced: string[];
  days: Spent[];
  models: Spent[];
  directories: Spent[];
  authors: Spent[];
  tools: { name: string; calls: number; failures: number }[];
  overBudget: Row[];
}

const UNKNOWN = 'Unknown';
const MOST_OVER_BUDGET = 100;

export function usageOutput(archive: Archive, { prices, currency }: Config): Output {
  const sessions = [...archive.sessions.values()];
  const charges = sessions.flatMap((session) =>
    session.spending.map((charge) => ({ session, charge })),
  );
  const spent = (name: string, own: { charge: Charge }[]): Spent => {
    const usages = own.map(({ charge }) => charge);
    return { name, ...addUsage(usages), cost: costOf(usages, prices) };
  };
  const by = (
    keyOf: (charge: Charge, session: Session) => string | null,
    linkTo?: (name: string) => string,
  ) =>
    [...groupBy(charges, ({ charge, session }) => keyOf(charge, session))]
      .map(([name, own]) => ({
        ...spent(name ?? UNKNOWN, own),
        href: name === null ? undefined : linkTo?.(name),
      }))
      .sort((a, b) => totalTokens(b) - totalTokens(a) || compare(a.name, b.name));

  const total = spent('All', charges);
  const models = by(
    ({ model }) => model,
    (model) => routes.sessionsWith({ model }),
  );
  const tools = groupBy(
    sessions.flatMap(({ work }) => work.tools),
    ({ name }) => name,
  );
  const page: UsagePage = {
    kind: 'usage',
    route: routes.usage,
    title: 'Usage',
    total,
    cacheWrite1h: sum(charges, ({ charge }) => charge.cacheWrite1h),
    currency,
    unpriced:
      total.cost === undefined
        ? []
        : distinct(models.map(({ name, cost }) => (cost === undefined ? name : null))),
    days: by(({ day }) => day).sort((a, b) => compare(b.name, a.name)),
    models,
    directories: by((_, { place }) => place, directoryRoute),
    authors: by(
      (_, { author }) => author,
      (author) => routes.sessionsWith({ author }),
    ),
    tools: [...tools]
      .map(([name, own]) => ({
        name,
        calls: sum(own, ({ calls }) => calls),
        failures: sum(own, ({ failures }) => failures),
      }))
      .sort((a, b) => b.calls - a.calls || compare(a.name, b.name)),
    overBudget: sessions
      .filter(({ overruns }) => overruns.length > 0)
      .slice(0, MOST_OVER_BUDGET)
      .map((session) => ({
        ...rowOf(session),
        marks: session.overruns.map((overrun) => `Over budget: ${overrun}`),
        facts: [formatDate(session.startedAt), session.author],
      })),
  };
  return { pages: [page] };
}

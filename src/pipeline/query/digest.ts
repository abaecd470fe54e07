// The report of a week, or of some dates, that `digest` prints.
import type { Archive } from '../../archive/archive.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { digestOf } from '../../emit/weeks/digest.ts';
import { byWeek, eventsOf } from '../../emit/weeks/events.ts';
import { reportOf } from '../../emit/weeks/report.ts';
import { dayOf } from '../../util/days.ts';
import { daysOfWeek } from '../../util/weeks.ts';
import { linker } from '../address.ts';
import type { Workspace } from '../workspace.ts';
import { whyNoSession } from './no-match.ts';

/** With neither a week nor dates, it is of the latest week with work. `whyNone` says why there is none. */
export function digest(
  workspace: Workspace,
  archive: Archive,
  filters: Filters,
  week: string | undefined,
): { markdown: string } | { whyNone: string } {
  const selection = new Selection(filters);
  // The dates choose events. A session's own span leaves out its subagents and its inheritance.
  const sessions = new Selection({ ...filters, since: undefined, until: undefined });
  const all = eventsOf(sessions.sessionsOf(archive)).filter(({ time }) => selection.overlaps(time));
  const weeks = new Map(byWeek(all));
  const [latest] = weeks.keys();
  const name = week ?? (selection.hasDates ? undefined : latest);
  const events = name === undefined ? all : (weeks.get(name) ?? []);
  const [first, last] = [events[0], events.at(-1)];
  if (!first || !last) {
    const whyNone =
      week && latest
        ? `Nothing found in ${week}. The latest week with work is ${latest}.`
        : (whyNoSession(archive, filters) ?? 'Nothing found. Try other dates, or fewer filters.');
    return { whyNone };
  }
  const days: [string, string] =
    name && !selection.hasDates ? daysOfWeek(name) : [dayOf(first.time), dayOf(last.time)];
  return { markdown: digestOf(reportOf(events, days, archive), linker(workspace)) };
}

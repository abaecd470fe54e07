import { InvalidArgumentError, type Command } from 'commander';
import { dayOf } from '../../util/days.ts';
import { daysOfWeek } from '../../util/weeks.ts';
import { addCommand, withFilterOptions, type FilterFlags } from '../options.ts';
import { withArchive } from '../run.ts';
import { print, printAside } from '../terminal.ts';

function parseWeek(typed: string): string {
  if (/^\d{4}-W(?:0[1-9]|[1-4]\d|5[0-3])$/i.test(typed)) return typed.toUpperCase();
  throw new InvalidArgumentError('Write a week like 2026-W07, or give dates with --since.');
}

export function addDigest(program: Command): void {
  const command = addCommand(
    program,
    'digest',
    'print what came of a week or of some dates, as Markdown',
    'stemma digest --directory . --since "2 weeks ago"',
  ).argument('[week]', 'such as 2026-W07 (default: the latest with work)', parseWeek);
  withFilterOptions(command).action((week: string | undefined, flags: FilterFlags) =>
    withArchive(flags, async (archive, { workspace }) => {
      const { Selection } = await import('../../archive/selection.ts');
      const { digestOf } = await import('../../emit/weeks/digest.ts');
      const { byWeek, eventsOf } = await import('../../emit/weeks/events.ts');
      const { reportOf } = await import('../../emit/weeks/report.ts');
      const { linker } = await import('../../pipeline/address.ts');
      const selection = new Selection(flags);
      // The dates choose events. A session's own span leaves out its subagents and its inheritance.
      const sessions = new Selection({ ...flags, since: undefined, until: undefined });
      const all = eventsOf(sessions.sessionsOf(archive)).filter(({ time }) =>
        selection.overlaps(time),
      );
      const weeks = new Map(byWeek(all));
      const name = week ?? (selection.hasDates ? undefined : [...weeks.keys()][0]);
      const events = name === undefined ? all : (weeks.get(name) ?? []);
      const [first, last] = [events[0], events.at(-1)];
      if (!first || !last) {
        printAside(`No work${week ? ` of ${week}` : ''} passes these filters.`);
        return;
      }
      const days: [string, string] =
        name && !selection.hasDates ? daysOfWeek(name) : [dayOf(first.time), dayOf(last.time)];
      print(digestOf(reportOf(events, days, archive), linker(workspace)));
    }),
  );
}

import { InvalidArgumentError, type Command } from 'commander';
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
      const { digest } = await import('../../pipeline/query/digest.ts');
      const report = digest(workspace, archive, flags, week);
      if ('markdown' in report) print(report.markdown);
      else printAside(report.whyNone);
    }),
  );
}

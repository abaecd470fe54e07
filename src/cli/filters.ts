import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Filters } from '../archive/selection.ts';
import { DATE_EXAMPLES, parsePeriod } from '../model/periods.ts';
import type { RootFlags } from './options.ts';

export interface FilterFlags extends RootFlags, Filters {
  json?: boolean;
}

/** A date that cannot be read is wrong usage, and is refused before the archive is opened. */
function checkedDate(typed: string): string {
  if (parsePeriod(typed)) return typed;
  throw new InvalidArgumentError(`Write a date like ${DATE_EXAMPLES}.`);
}

/** Give the flags to a `Selection`. */
export function withFilterOptions(command: Command): Command {
  return command
    .option('--directory <path>', 'only sessions launched there or below; . is the current folder')
    .option('--author <name>', "only this person's sessions")
    .option('--tag <tag>', 'only sessions with this tag')
    .option('--since <date>', `from this date on, such as ${DATE_EXAMPLES}`, checkedDate)
    .option('--until <date>', 'up to and including this date', checkedDate);
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Filters } from '../archive/selection.ts';
import { DATE_EXAMPLES, parsePeriod } from '../util/periods.ts';
import type { RootFlags } from './options.ts';

export interface FilterFlags extends RootFlags, Filters {
  json?: boolean;
}

/** A date that cannot be read is wrong usage, and is refused before the archive is opened. */
function checkedDate(typed: string): string {
  if (parsePeriod(typed)) return typed;
  throw new InvalidArgumentError(`Write a date like ${DATE_EXAMPLES}.`);
}

export const FILTER_HELP = {
  directory: 'only sessions launched there or below; . is the current folder',
  author: "only this person's sessions",
  tag: 'only sessions with this tag',
  since: `from this date on, such as ${DATE_EXAMPLES}`,
  until: 'up to and including this date',
} satisfies Required<Filters>;

export const FILTER_NAMES = Object.keys(FILTER_HELP) as (keyof Filters)[];

/** Give the flags to a `Selection`. */
export function withFilterOptions(command: Command): Command {
  return command
    .option('--directory <path>', FILTER_HELP.directory)
    .option('--author <name>', FILTER_HELP.author)
    .option('--tag <tag>', FILTER_HELP.tag)
    .option('--since <date>', FILTER_HELP.since, checkedDate)
    .option('--until <date>', FILTER_HELP.until, checkedDate);
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function limitOption(what: string): Option {
  return new Option('--limit <number>', `how many ${what} to print`).argParser((text) => {
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new InvalidArgumentError('Give a whole number above 0.');
  });
}

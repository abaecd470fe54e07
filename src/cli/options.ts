// What the commands share, so that a flag means the same in all of them.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Filters } from '../archive/selection.ts';
import { StemmaError } from '../util/errors.ts';
import { withHome } from '../util/files.ts';
import { DATE_EXAMPLES, parsePeriod } from '../util/periods.ts';

export interface RootFlags {
  root: string;
}

export interface SourceFlags extends RootFlags {
  source?: string[];
  author?: string;
}

export function addCommand(
  program: Command,
  usage: string,
  summary: string,
  example: string,
): Command {
  return program
    .command(usage)
    .description(summary)
    .option('--root <dir>', 'the archive folder', parseFolder, '.')
    .option('--debug', 'show every warning, and the stack of an error')
    .addHelpText('after', `\nExample:\n  ${example}`)
    .showHelpAfterError(`\nExample:\n  ${example}\nAdd --help to see the usage.`)
    .hook('preAction', refuseFlagsKeptByNpm);
}

export function withSourceOptions(command: Command): Command {
  return command
    .option(
      '--source <path>',
      "a coding agent's folder, a folder or file below it, or other conversation logs; may be repeated (default: the own folders of the config's agents)",
      (path: string, earlier: string[] | undefined) => [...(earlier ?? []), path],
    )
    .addOption(authorOption());
}

export function rewriteOption(): Option {
  return new Option(
    '--rewrite-store',
    "let the config's rules delete much stored text that has no source left",
  );
}

export function authorOption(): Option {
  return new Option(
    '--author <name>',
    "whose new sessions these are (default: the config's, then git's user name)",
  );
}

export function withSiteOptions(command: Command): Command {
  return withSourceOptions(command)
    .option('--no-ingest', 'read no source, and publish the store as it is')
    .option('--base <path>', 'the path that the site is served under, such as /team/')
    .option('--site <url>', "the site's public address")
    .hook('preAction', () => {
      const { ingest, source, root } = command.opts<SourceFlags & { ingest: boolean }>();
      if (ingest) return;
      if (source)
        command.error('error: --no-ingest reads no source. Leave out either it or --source.');
      requireRoot(root);
    });
}

export function outOption(help = 'the folder that the site was built into'): Option {
  return new Option(
    '--out <dir>',
    `${help} (default: the config's, then dist in the archive folder)`,
  ).argParser(parseFolder);
}

export function portOption(): Option {
  return new Option('--port <number>', 'the port; 0 takes any free one')
    .default(4321)
    .argParser((text) => {
      if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
      throw new InvalidArgumentError('Give a number from 0 to 65535.');
    });
}

export type FilterFlags = RootFlags & Filters;

/** A date that cannot be read is wrong usage, and is refused before the archive is opened. */
function checkedDate(typed: string): string {
  if (parsePeriod(typed)) return typed;
  throw new InvalidArgumentError(`Write a date like ${DATE_EXAMPLES}.`);
}

export const FILTER_HELP = {
  directory: 'only sessions launched there or below; . is the current folder',
  author: "only this person's sessions",
  source: 'only sessions from this agent or kind of log, such as claude-code or codex',
  tag: 'only sessions with this tag',
  since: `from this date on, such as ${DATE_EXAMPLES}`,
  until: 'up to and including this date',
} satisfies Required<Filters>;

export const FILTER_NAMES = Object.keys(FILTER_HELP) as (keyof Filters)[];

/** Adds the flags that a `Selection` is made from. */
export function withFilterOptions(command: Command): Command {
  return command
    .option('--directory <path>', FILTER_HELP.directory)
    .option('--author <name>', FILTER_HELP.author)
    .option('--agent, --source <name>', FILTER_HELP.source)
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

/** An empty path, as an unset shell variable gives, would otherwise mean the current folder. */
export function parseFolder(path: string): string {
  if (path !== '') return withHome(path);
  throw new InvalidArgumentError('Give a folder, or . for the current one.');
}

/** Where the command was typed. An npm script runs in its package's folder instead. */
export function typedFolder(): string {
  return process.env.npm_lifecycle_event ? (process.env.INIT_CWD ?? '.') : '.';
}

/** Refuses a missing archive folder, for commands that would have nothing to put in a new one. */
export function requireRoot(root: string): void {
  if (existsSync(root)) return;
  throw new StemmaError(`The archive folder ${resolve(root)} does not exist.`, {
    hint: 'Give --root the folder that holds content/.',
  });
}

/** npm has settings with these names too, so finding one set does not mean that a flag was lost. */
const NPM_SETTINGS = new Set(['tag', 'json', 'all', 'yes']);

/**
 * Without `--`, npm turns a flag into a variable. A lost `--dry-run` would then really write,
 * and a lost `--source` would read every session on the machine.
 */
function refuseFlagsKeptByNpm(command: Command): void {
  const script = process.env.npm_lifecycle_event;
  if (script === undefined) return;
  for (const option of command.options) {
    const name = option.name().replace(/^no-/, '');
    const isKept = `npm_config_${name.replaceAll('-', '_')}` in process.env;
    const isGiven = command.getOptionValueSource(option.attributeName()) === 'cli';
    if (isKept && !isGiven && !NPM_SETTINGS.has(name)) {
      command.error(
        `error: npm kept --${option.name()} for itself, so nothing was done. Put -- before the flags: npm run ${script} -- ...`,
      );
    }
  }
}

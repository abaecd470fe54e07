// Slips of typing that would otherwise succeed, and do something else than was meant.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { StemmaError } from '../util/errors.ts';
import { withHome } from '../util/files.ts';

export function parseFolder(path: string): string {
  if (path !== '') return withHome(path);
  throw new InvalidArgumentError('Give a folder, or . for the current one.');
}

/** For commands that have nothing to put in a new archive. */
export function requireRoot(root: string): void {
  if (existsSync(root)) return;
  throw new StemmaError(`The archive folder ${resolve(root)} does not exist.`, {
    hint: 'Give --root the folder that holds content/.',
  });
}

/** People also keep these in an .npmrc, for npm itself. */
const NPM_SETTINGS = new Set(['tag', 'json', 'all']);

/**
 * Without `--`, npm turns a flag into a variable. A lost `--dry-run` would then really write,
 * and a lost `--source` would read every session on the machine.
 */
export function refuseFlagsKeptByNpm(command: Command): void {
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

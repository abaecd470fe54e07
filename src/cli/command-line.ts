import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { isWithin } from '../util/files.ts';
import { quotePath } from '../util/paths.ts';
import type { SourceFlags } from './options.ts';

export function shownPath(path: string): string {
  return isWithin('.', path) ? relative('.', path) || '.' : path;
}

/** The commands that are npm scripts, both in the checkout and in an archive made by `init`. */
const SCRIPTS = new Set(['build', 'ingest', 'preview', 'dev']);

/** How to start any other command, by the name of the package whose npm script is running. */
const LAUNCHERS = new Map([
  ['stemma', 'node scripts/stemma.mjs'],
  ['team-archive', 'npm run stemma --'],
]);

/** A checkout has no `stemma` command, so there people give the script to Node. */
function directLauncher(): string {
  const script = process.argv[1] ?? '';
  return script.endsWith('.mjs') ? `node ${quotePath(shownPath(script))}` : 'stemma';
}

/** A command as this user would type it: through npm if they came that way, and else directly. */
export function commandLine(
  name: string,
  paths: { root: string; out?: string | undefined },
  ...flags: string[]
): string {
  const words = [
    ...(resolve(paths.root) === resolve('.') ? [] : ['--root', quotePath(paths.root)]),
    ...(paths.out === undefined ? [] : ['--out', quotePath(paths.out)]),
    ...flags,
  ];
  const launcher = LAUNCHERS.get(process.env.npm_package_name ?? '');
  if (!launcher || !SCRIPTS.has(name))
    return [launcher ?? directLauncher(), name, ...words].join(' ');
  return ['npm run', name, ...(words.length > 0 ? ['--', ...words] : [])].join(' ');
}

/** The flags to repeat in a suggested command. Without them it would read every session on the machine. */
export function sourceWords({ source = [], author }: SourceFlags): string[] {
  return [
    ...source.flatMap((path) => ['--source', quotePath(path)]),
    ...(author === undefined ? [] : ['--author', quotePath(author)]),
  ];
}

/** Rewrites each `stemma …` command in a hint the way that this user would type it. */
export function withCommandLines(hint: string, failed: Command | undefined): string {
  const given = failed?.opts<SourceFlags>() ?? { root: '.' };
  return hint.replace(/(?<=`)stemma (\w+)(?: ([^`]+))?(?=`)/g, (_, name: string, flags?: string) =>
    commandLine(
      name,
      { root: given.root },
      ...(flags === undefined ? [] : [flags]),
      ...(name === 'sync' && failed?.name() === name ? sourceWords(given) : []),
    ),
  );
}

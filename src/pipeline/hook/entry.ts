// The entry of Claude Code's settings that runs `stemma hook`: how it is written, and recognised.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withHome } from '../../util/files.ts';
import { asArray, asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import { packageRoot } from '../../util/package.ts';

/** The longest timeout allowed. With none set, all SessionEnd hooks share 1.5 seconds. */
const TIMEOUT_SECONDS = 60;

/**
 * A hook runs in the session's directory, and with a PATH that may hold neither Node nor Stemma, so
 * every path is whole. `args` avoids a shell, since no quoting suits both sh and PowerShell.
 */
export function hookEntry(root: string, author: string | undefined): JsonObject {
  const args = [join(packageRoot, 'scripts', 'stemma.mjs'), 'hook', '--root', resolve(root)];
  if (author !== undefined) args.push('--author', author);
  return { type: 'command', command: process.execPath, args, timeout: TIMEOUT_SECONDS };
}

const QUOTED = /'([^']*)'|"([^"]*)"|\\(.)/gs;
const WORD = new RegExp(`(?:${QUOTED.source}|[^\\s'"\\\\])+`, 'gs');

/** An entry without `args` is a line for a POSIX shell. One that does more than run a program has no words. */
function wordsOf({ command, args }: JsonObject): string[] {
  const line = asString(command) ?? '';
  if (args !== undefined) return [line, ...asArray(args).map((word) => asString(word) ?? '')];
  if (/[;&|<>`\n]/.test(line.replace(QUOTED, ''))) return [];
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3'));
}

function canonical(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** Whether the entry runs any copy of Stemma, with any author, to store into this archive. */
export function isHookFor(root: string, entry: Json): boolean {
  const words = wordsOf(asObject(entry));
  const at = words.findIndex((word) => /(?:^|[\\/])stemma(?:\.mjs)?$/.test(word));
  if (at === -1 || words[at + 1] !== 'hook') return false;
  const options = { root: { type: 'string' }, author: { type: 'string' } } as const;
  const { values } = parseArgs({ args: words.slice(at + 2), options, strict: false });
  const named = withHome(asString(values.root) ?? '');
  return isAbsolute(named) && canonical(named) === canonical(root);
}

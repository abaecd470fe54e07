// Finds a coding agent's session files by their paths alone, without opening anything.
import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { entriesOf } from '../../util/files.ts';
import { UUID_PATTERN } from '../../util/ids.ts';
import type { CodingAgent } from './coding-agent.ts';

function filesAt(path: string, [part, ...rest]: RegExp[]): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!part) return stats?.isFile() ? [path] : [];
  if (!stats?.isDirectory()) return [];
  return entriesOf(path).flatMap(({ name }) =>
    part.test(name) ? filesAt(join(path, name), rest) : [],
  );
}

/** What only a folder of Claude Code's sessions holds. */
const CLAUDES_NAME = new RegExp(`^(?:\\.claude|projects|-.+|${UUID_PATTERN}\\.jsonl)$`, 'i');

/**
 * Whether a folder with an agent's sessions is that agent's alone. Names such as `sessions` and
 * `exports` do not tell, as anybody's collection of logs may have them.
 */
export function isSurelyOwn({ name, signs }: CodingAgent, folder: string): boolean {
  if (basename(resolve(folder)) === `.${name}`) return true;
  return (
    signs.some((sign) => existsSync(join(folder, sign))) &&
    !entriesOf(folder).some((entry) => CLAUDES_NAME.test(entry.name))
  );
}

/** The session files in a folder, if it is the agent's own. */
export function filesInOwn(
  { paths }: Pick<CodingAgent, 'paths'>,
  folder: string,
  names = entriesOf(folder).map(({ name }) => name),
): string[] {
  return paths
    .filter(([first]) => names.some((name) => first?.test(name)))
    .flatMap((pattern) => filesAt(folder, pattern));
}

/** The session files at a path that lies below the agent's own folder, or below a copy of that. */
export function filesBelowOwn({ paths }: CodingAgent, path: string): string[] {
  const parts = resolve(path).split(sep);
  return paths.flatMap((pattern) =>
    pattern.flatMap((_, last) => {
      const given = parts.slice(-last - 1);
      const isOnPath = pattern.slice(0, last + 1).every((part, at) => part.test(given[at] ?? ''));
      return isOnPath ? filesAt(path, pattern.slice(last + 1)) : [];
    }),
  );
}

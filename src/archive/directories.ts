import { compare, groupBy } from '../model/collections.ts';
import { slugWithHash } from '../model/ids.ts';
import type { Session } from './archive.ts';

export interface Directory {
  path: string;
  slug: string;
  /** The nearest directory above it that has a page. */
  parent: string | undefined;
  children: Directory[];
  /** Launched here. */
  own: Session[];
  /** Launched here or below, newest first. */
  sessions: Session[];
}

/** Windows ignores case, so its paths are one directory however they were typed. */
function keyOf(path: string): string {
  return /^[A-Z]:/.test(path) ? path.toLowerCase() : path;
}

export function directorySlug(path: string): string {
  return slugWithHash(keyOf(path));
}

/** A path and each directory above it, the nearest first. */
export function pathAndAbove(path: string): string[] {
  const parts = path.split('/');
  const above = parts.map((_, index) => parts.slice(0, parts.length - index).join('/'));
  return above.filter((candidate) => candidate === path || /[^/]/.test(candidate));
}

/** Every launch directory and every one above, so that no address depends on another session. */
export function directoriesOf(sessions: Iterable<Session>): Directory[] {
  const directories = new Map<string, Directory>();
  for (const session of sessions) {
    const paths = session.directory === null ? [] : pathAndAbove(session.directory);
    paths.forEach((path, height) => {
      const above = paths[height + 1];
      const directory = directories.get(keyOf(path)) ?? {
        path,
        slug: directorySlug(path),
        parent: above === undefined ? undefined : keyOf(above),
        children: [],
        own: [],
        sessions: [],
      };
      directories.set(keyOf(path), directory);
      directory.sessions.push(session);
      if (height === 0) directory.own.push(session);
    });
  }
  const sorted = [...directories.values()].sort((a, b) => compare(a.path, b.path));
  const below = groupBy(sorted, (directory) => directory.parent);
  for (const directory of sorted) directory.children = below.get(keyOf(directory.path)) ?? [];
  return sorted;
}

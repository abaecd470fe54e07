import { compare } from '../util/collections.ts';
import { holdsPath } from '../util/paths.ts';
import type { Session } from './archive.ts';

export interface Directory {
  path: string;
  /** The nearest directory above it that has a page. */
  parent: Directory | undefined;
  children: Directory[];
  /** Filed here or below, newest first. */
  sessions: Session[];
  lastActive: string | null;
}

/** No real path is deeper, and each level costs a copy of the path. */
const MAX_DEPTH = 40;

const WORKTREE = /(?<=.)\/\.(?:claude\/)?worktrees\/[^/]+/;

/** The repository whose worktree a path is in, or else the path itself. */
export function projectOf(path: string): string {
  return path.slice(0, WORKTREE.exec(path)?.index);
}

/** A file in a worktree is the same file as in its repository. */
export function inRepository(path: string): string {
  return path.replace(WORKTREE, '');
}

/** One name for a file, whichever checkout or spelling of its directory a session used. */
export function filedPath({ directory, place, isWindows }: Session, path: string): string {
  const isInside = directory !== null && directory !== '/' && holdsPath(directory, path, isWindows);
  return inRepository(isInside && place !== null ? place + path.slice(directory.length) : path);
}

/** A path and each directory above it, the nearest first. */
export function pathAndAbove(path: string): string[] {
  const parts = path.split('/').slice(0, -1).slice(0, MAX_DEPTH);
  const above = parts.map((_, index) => parts.slice(0, parts.length - index).join('/'));
  return [path, ...above.filter((candidate) => /[^/]/.test(candidate))];
}

/** Where sessions were launched, where such paths part, and worktrees' repositories. A new session only adds to these. */
function pathsWithPages(places: Set<string>): Set<string> {
  const paths = new Set([...places].flatMap((place) => [place, projectOf(place)]));
  const firstChild = new Map<string, string>();
  for (const line of [...places].map(pathAndAbove)) {
    line.slice(1).forEach((above, index) => {
      const child = line[index] ?? '';
      if (!firstChild.has(above)) firstChild.set(above, child);
      // The folder that only holds a repository's worktrees is no place of its own.
      if (firstChild.get(above) !== child && !/\/\.(?:claude\/)?worktrees$/.test(above))
        paths.add(above);
    });
  }
  return paths;
}

function alphabetically(a: string, b: string): number {
  return compare(a.toLowerCase(), b.toLowerCase()) || compare(a, b);
}

/** In the order of their paths. `sessions` are newest first. */
export function directoriesOf(sessions: Session[]): Directory[] {
  const paths = pathsWithPages(new Set(sessions.flatMap(({ place }) => place ?? [])));
  const directories = new Map<string, Directory>();
  for (const path of [...paths].sort(alphabetically)) {
    const parent = pathAndAbove(path).flatMap((above) => directories.get(above) ?? [])[0];
    const directory = { path, parent, children: [], sessions: [], lastActive: null };
    parent?.children.push(directory);
    directories.set(path, directory);
  }
  for (const session of sessions) {
    const start = session.place === null ? undefined : directories.get(session.place);
    for (let directory = start; directory; directory = directory.parent) {
      directory.sessions.push(session);
      if ((session.endedAt ?? '') > (directory.lastActive ?? ''))
        directory.lastActive = session.endedAt;
    }
  }
  return [...directories.values()];
}

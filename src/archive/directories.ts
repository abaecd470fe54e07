// A session's place is the directory that it is filed under, mostly the one it was launched in. The
// places make up the tree of directory pages.
import type { Config } from '../config/schema.ts';
import { hideHomeFolders } from '../redact/home.ts';
import { compare } from '../util/collections.ts';
import { holdsPath, isAtOrBelow, normalisePath } from '../util/paths.ts';
import type { Session } from './archive.ts';
import type { Summary } from './summary.ts';

/** Windows ignores case, so each folder keeps the spelling that it was first seen in. */
function respell(path: string, spellings: Map<string, string>): string {
  return path.split('/').reduce((above, name) => {
    const folder = `${above}/${name}`;
    if (!spellings.has(folder.toLowerCase())) spellings.set(folder.toLowerCase(), folder);
    return spellings.get(folder.toLowerCase()) ?? folder;
  });
}

export function placesOf(
  summaries: Summary[],
  names: Config['directories'],
): Map<string, string | null> {
  const named = Object.entries(names)
    .flatMap(([name, paths]) =>
      paths.map((path) => ({ name, path: normalisePath(hideHomeFolders(path)) })),
    )
    .sort((a, b) => b.path.length - a.path.length);
  const spellings = new Map<string, string>();

  const placeOf = ({ directory, repository, isWindows }: Summary): string | null => {
    if (directory === null) return null;
    const path =
      repository !== null && !isAtOrBelow(repository, directory) ? repository : directory;
    const spelled = isWindows ? respell(path, spellings) : path;
    const alias = named.find((candidate) => holdsPath(candidate.path, path, isWindows));
    return alias ? alias.name + spelled.slice(alias.path.length) : spelled;
  };
  const oldestFirst = summaries.toSorted(
    (a, b) => compare(a.startedAt ?? '', b.startedAt ?? '') || compare(a.id, b.id),
  );
  return new Map(oldestFirst.map((summary) => [summary.id, placeOf(summary)]));
}

export interface Directory {
  path: string;
  /** The nearest directory above it that has a page. */
  parent: Directory | undefined;
  children: Directory[];
  /** The sessions filed in this directory or below it, newest first. */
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

/**
 * The directories that get a page: places, the directories where their paths diverge, and the
 * repositories of worktrees. A new session can only add to these, so no address is lost.
 */
function pathsWithPages(places: Set<string>): Set<string> {
  const paths = new Set([...places].flatMap((place) => [place, projectOf(place)]));
  const firstChild = new Map<string, string>();
  for (const chain of [...places].map(pathAndAbove)) {
    chain.slice(1).forEach((above, index) => {
      const child = chain[index] ?? '';
      if (!firstChild.has(above)) firstChild.set(above, child);
      // The folder that only holds a repository's worktrees gets no page.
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

// A session's place is the directory that it is filed under, mostly the one it was launched in,
// under its repository's name. The places make up the tree of directory pages.
import type { Config } from '../config/schema.ts';
import type { Checkout } from '../model/checkout.ts';
import { hideHomeFolders } from '../redact/home.ts';
import { compare, distinct } from '../util/collections.ts';
import { holdsPath, isAtOrBelow, normalisePath } from '../util/paths.ts';
import type { Session } from './archive.ts';
import { inRepository, projectOf, Repositories } from './repositories.ts';
import type { Summary } from './summary.ts';

/** Windows ignores case, so each folder keeps the spelling that it was first seen in. */
function respell(path: string, spellings: Map<string, string>): string {
  return path.split('/').reduce((above, name) => {
    const folder = `${above}/${name}`;
    if (!spellings.has(folder.toLowerCase())) spellings.set(folder.toLowerCase(), folder);
    return spellings.get(folder.toLowerCase()) ?? folder;
  });
}

export interface Filing {
  /** The directory that it is filed under. */
  place: string | null;
  /** Its place by path alone. Addresses and filters made from that keep working once it is joined. */
  pathPlace: string | null;
  /** Its clone's folder, and the place of that folder. */
  clone: { path: string; place: string } | null;
  checkout: Checkout | null;
}

export const UNFILED: Filing = { place: null, pathPlace: null, clone: null, checkout: null };

/** Each session's filing, by its id. */
export function filingsOf(summaries: Summary[], names: Config['directories']): Map<string, Filing> {
  const named = Object.entries(names)
    .flatMap(([name, paths]) =>
      paths.map((path) => ({ name, path: normalisePath(hideHomeFolders(path)) })),
    )
    .sort((a, b) => b.path.length - a.path.length);
  const configured = (path: string, isWindows: boolean) => {
    const alias = named.find((candidate) => holdsPath(candidate.path, path, isWindows));
    return alias && alias.name + path.slice(alias.path.length);
  };
  const oldestFirst = summaries.toSorted(
    (a, b) => compare(a.startedAt ?? '', b.startedAt ?? '') || compare(a.id, b.id),
  );
  const [spellings, windowsSpellings] = [new Map<string, string>(), new Map<string, string>()];
  const spell = (path: string, { isWindows }: Summary) =>
    isWindows ? respell(path, spellings) : path;
  const repositories = new Repositories(oldestFirst, spell);

  const filingOf = (summary: Summary): Filing => {
    const { directory, repository, isWindows, isWsl } = summary;
    if (directory === null) return UNFILED;
    const path =
      repository !== null && !isAtOrBelow(repository, directory) ? repository : directory;
    const clone = repositories.cloneOf(summary, path);
    const placeOf = (own: string) => {
      const spelled = spell(own, summary);
      const joined = clone ? clone.name + spelled.slice(clone.path.length) : spelled;
      return configured(spelled, isWindows) ?? configured(joined, isWindows) ?? joined;
    };
    const byPath = isWindows && !isWsl ? respell(path, windowsSpellings) : path;
    return {
      place: placeOf(path),
      pathPlace: configured(byPath, isWindows && !isWsl) ?? byPath,
      clone: clone ? { path: clone.path, place: placeOf(clone.path) } : null,
      checkout: repositories.checkoutOf(summary),
    };
  };
  return new Map(oldestFirst.map((summary) => [summary.id, filingOf(summary)]));
}

/** A session as it would be filed by its path alone. */
export function byPathAlone(session: Session): Session {
  const { pathPlace, isWindows, isWsl } = session;
  return { ...session, place: pathPlace, clone: null, isWindows: isWindows && !isWsl };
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

/** One name for a file, whichever checkout or spelling of its directory a session used. */
export function filedPath({ directory, place, clone, isWindows }: Session, path: string): string {
  const holds = (folder: string) => folder !== '/' && holdsPath(folder, path, isWindows);
  if (directory !== null && place !== null && holds(directory))
    return inRepository(place + path.slice(directory.length));
  return inRepository(
    clone && holds(clone.path) ? clone.place + path.slice(clone.path.length) : path,
  );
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
  const places = sessions.flatMap(({ place, clone }) =>
    // A repository has a page even if all its sessions were launched in its subfolders.
    clone && isAtOrBelow(clone.place, place ?? '') ? [clone.place, place] : place,
  );
  const paths = pathsWithPages(new Set(distinct(places)));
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

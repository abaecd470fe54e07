import type { Archive } from '../../archive/archive.ts';
import {
  byPathAlone,
  directoriesOf,
  filedPath,
  pathAndAbove,
  type Directory,
} from '../../archive/directories.ts';
import { inRepository, projectOf } from '../../archive/repositories.ts';
import { changedFiles } from '../../archive/work.ts';
import { directoryFrontmatter } from '../../model/catalogue.ts';
import { directoryRoute, fileHistory } from '../../model/path-routes.ts';
import { routes } from '../../model/routes.ts';
import { addUsage, totalTokens } from '../../model/usage.ts';
import { compare, distinct, groupBy, sum } from '../../util/collections.ts';
import { isAtOrBelow, pathFrom } from '../../util/paths.ts';
import { frontmatter } from '../catalogue.ts';
import { element } from '../mdx/element.ts';
import { monthsOf, paged, rowOf } from './lists.ts';
import type { Output, PageBase, Paging, RedirectPage } from './types.ts';

export interface DirectoryLink {
  name: string;
  href: string;
  sessions: number;
  lastActive: string | null;
  children?: DirectoryLink[];
}

export interface DirectoriesPage extends PageBase {
  kind: 'directories';
  tree: DirectoryLink[];
  /** How many sessions came from a log that records no directory. */
  unplaced: number;
}

export interface DirectoryPage extends PageBase, Paging {
  kind: 'directory';
  mdx: string;
  self: DirectoryLink;
  parent: DirectoryLink | undefined;
  /** Of its sessions, and of those below it. */
  tokens: number;
  /** The folders that are filed under this name, where they go by others. */
  checkouts: string[];
  /** Newest first. */
  months: { month: string; sessions: number }[];
  families: { href: string; title: string; sessions: number }[];
  files: { href: string; name: string; sessions: number; added: number; removed: number }[];
}

const MOST_LISTED = 8;
const MONTHS_LISTED = 12;

export function directoryLink(
  { path, sessions, lastActive }: Directory,
  from: string | null = null,
): DirectoryLink {
  return {
    name: pathFrom(from, path),
    href: directoryRoute(path),
    sessions: sessions.length,
    lastActive,
  };
}

function treeOf(directory: Directory): DirectoryLink {
  return {
    ...directoryLink(directory, directory.parent?.path),
    children: directory.children.map(treeOf),
  };
}

function mostChanged({ path, sessions }: Directory): DirectoryPage['files'] {
  const changes = groupBy(
    sessions.flatMap((session) =>
      changedFiles(session.work).map((file) => ({ ...file, path: filedPath(session, file.path) })),
    ),
    (file) => file.path,
  );
  return [...changes]
    .map(([file, own]) => ({
      file,
      sessions: distinct(own.map(({ address }) => address.session)).length,
      added: sum(own, ({ added }) => added),
      removed: sum(own, ({ removed }) => removed),
    }))
    .sort(
      (a, b) =>
        b.sessions - a.sessions ||
        b.added + b.removed - a.added - a.removed ||
        compare(a.file, b.file),
    )
    .slice(0, MOST_LISTED)
    .map(({ file, ...counts }) => ({
      href: fileHistory(file).route,
      name: pathFrom(inRepository(path), file),
      ...counts,
    }));
}

function monthsIn({ sessions }: Directory): DirectoryPage['months'] {
  return [...groupBy(sessions.flatMap(monthsOf), (month) => month)]
    .map(([month, same]) => ({ month, sessions: same.length }))
    .sort((a, b) => compare(b.month, a.month))
    .slice(0, MONTHS_LISTED);
}

function familiesIn({ sessions }: Directory, archive: Archive): DirectoryPage['families'] {
  return distinct(sessions.map(({ id }) => archive.familyOf.get(id)))
    .slice(0, MOST_LISTED)
    .map(({ root, members }) => {
      const present = members.filter(({ state }) => state === 'present');
      return {
        href: routes.family(root),
        title: present[0]?.title ?? root,
        sessions: present.length,
      };
    });
}

function checkoutsOf({ path, sessions }: Directory): string[] {
  const folders = distinct(
    sessions.map(({ clone }) => (clone?.place === path ? clone.path : null)),
  );
  return folders.some((folder) => folder !== path) ? folders.sort(compare) : [];
}

function routesOf({ path, sessions }: Directory): string[] {
  return paged(sessions, (page) => directoryRoute(path, page)).map(({ route }) => route);
}

/** A directory that was joined with others keeps its address, which leads to where its sessions are. */
function redirectsOf(archive: Archive, directories: Directory[]): RedirectPage[] {
  const taken = new Set(directories.flatMap(routesOf));
  const sessions = [...archive.sessions.values()];
  // The page of a whole forge or owner would hold far more than the directory did.
  const projects = new Set(
    sessions.flatMap(({ place }) => (place ? [place, projectOf(place)] : [])),
  );
  return directoriesOf(sessions.map(byPathAlone)).flatMap((former) => {
    const lost = routesOf(former).filter((route) => !taken.has(route));
    if (lost.length === 0) return [];
    const places = distinct(former.sessions.map(({ id }) => archive.sessions.get(id)?.place));
    // A repository leads to the repository, even if all its sessions were in one worktree.
    const start = projectOf(former.path) === former.path ? projectOf(places[0] ?? '') : places[0];
    const common = pathAndAbove(start ?? '').find(
      (path) => projects.has(path) && places.every((place) => isAtOrBelow(path, place)),
    );
    const target = common
      ? directoryRoute(common)
      : routes.sessionsWith({ directory: former.path });
    return lost.map((route) => ({ kind: 'redirect', route, title: former.path, target }));
  });
}

function directoryOutputs(directory: Directory, archive: Archive): Output[] {
  const { path, sessions, parent, children } = directory;
  const tokens = totalTokens(addUsage(sessions.map(({ usage }) => usage)));
  const checkouts = checkoutsOf(directory);
  return paged(sessions, (page) => directoryRoute(path, page)).map(({ values, ...paging }) => {
    const isFirst = paging.page === 1;
    const mdx = `${paging.route.slice(1, -1).replace(/\/(?=\d+$)/, '~')}.mdx`;
    const fields = directoryFrontmatter.parse({
      directory: path,
      sessions: sessions.length,
      page: paging.page,
    });
    const entries = values
      .map(rowOf)
      .map(({ href, title, excerpt, ending, isSlight, marks, facts }) =>
        element('Session', {
          href,
          title,
          excerpt,
          ending,
          slight: isSlight && 'yes',
          marks: marks?.join(' · '),
          facts: facts.join(' · '),
        }),
      );
    const page: DirectoryPage = {
      kind: 'directory',
      title: path,
      mdx,
      ...paging,
      self: {
        ...directoryLink(directory),
        children: isFirst ? children.map((child) => directoryLink(child, path)) : [],
      },
      parent: parent && directoryLink(parent),
      tokens,
      checkouts,
      months: isFirst ? monthsIn(directory) : [],
      families: isFirst ? familiesIn(directory, archive) : [],
      files: isFirst ? mostChanged(directory) : [],
    };
    const text = `${frontmatter(fields)}\n\n${element('Sessions', {}, entries.join('\n'))}\n`;
    return { pages: [page], content: new Map([[mdx, text]]) };
  });
}

export function directoriesOutputs(archive: Archive, directories: Directory[]): Output[] {
  const tree = directories
    .filter(({ parent }) => !parent)
    .map(treeOf)
    .sort((a, b) => b.sessions - a.sessions);
  const unplaced = [...archive.sessions.values()].filter(({ place }) => place === null).length;
  const index: DirectoriesPage = {
    kind: 'directories',
    route: routes.directories,
    title: 'Directories',
    tree,
    unplaced,
  };
  return [
    { pages: [index] },
    ...directories.flatMap((directory) => directoryOutputs(directory, archive)),
    ...redirectsOf(archive, directories).map((redirect) => ({ pages: [redirect] })),
  ];
}

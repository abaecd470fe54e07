// Which checkouts are one repository, and what each repository is called.
import type { Checkout } from '../model/checkout.ts';
import { groupBy } from '../util/collections.ts';
import { holdsPath } from '../util/paths.ts';
import type { Summary } from './summary.ts';

const WORKTREE = /(?<=.)\/\.(?:claude\/)?worktrees\/[^/]+/;

/** The repository whose worktree a path is in, or else the path itself. */
export function projectOf(path: string): string {
  return path.slice(0, WORKTREE.exec(path)?.index);
}

/** A file in a worktree is the same file as in its repository. */
export function inRepository(path: string): string {
  return path.replace(WORKTREE, '');
}

/** A folder that holds a repository's files, and the name that they are filed under. */
export interface Clone {
  path: string;
  name: string;
  remote: string | null;
}

interface Sighting extends Omit<Clone, 'name'> {
  /** The main checkout of a worktree, and otherwise `path`. */
  home: string;
}

/** A worktree in a repository's own folder needs no entry, since its path says whose it is. */
function folderOf(root: string): string {
  return inRepository(root) === projectOf(root) ? projectOf(root) : root;
}

/** Each folder's remote, unless its sessions disagree. Case is ignored, as forges ignore it. */
function agreedRemotes(claims: [folder: string | null, remote: string | null][]) {
  const named = claims.filter(([, remote]) => remote !== null);
  const agreed = [...groupBy(named, ([folder]) => folder).values()].filter(
    (same) => new Set(same.map(([, remote]) => remote?.toLowerCase())).size === 1,
  );
  return new Map(agreed.flatMap((same) => same.slice(0, 1)));
}

/** Gives a Windows path the one spelling that it is filed under. */
type Spell = (path: string, summary: Summary) => string;

/** The distinct checkouts that sessions ran in, and the main checkouts of those that are worktrees. */
function sightingsIn(summaries: Summary[], spell: Spell): Sighting[] {
  const printed = agreedRemotes(summaries.map((one) => [one.directory, one.printedRemote]));
  const all = summaries.flatMap((summary) => {
    const { checkout, mainCheckout, directory } = summary;
    if (!checkout) return [];
    const remote = checkout.remote ?? printed.get(directory) ?? null;
    const path = spell(folderOf(checkout.root), summary);
    const home = mainCheckout === null ? path : spell(mainCheckout, summary);
    return [path, home].map((one) => ({ path: one, home, remote }));
  });
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
}

export class Repositories {
  /** The deepest first. */
  private readonly clones: Clone[];

  constructor(oldestFirst: Summary[], spell: Spell) {
    const seen = sightingsIn(oldestFirst, spell);
    const remotes = agreedRemotes(seen.map(({ home, remote }) => [home, remote]));
    for (const one of seen) one.remote ??= remotes.get(one.home) ?? null;
    const byRemote = groupBy(seen, ({ remote }) => remote?.toLowerCase());
    const clones = seen.map(({ path, home, remote }): [string, Clone] => {
      const same = remote === null ? [] : (byRemote.get(remote.toLowerCase()) ?? []);
      // With several checkouts no path is everybody's, so the remote names the repository.
      const name = same.some((other) => other.home !== home) ? same[0]?.remote : home;
      return [`${path}\n${remote?.toLowerCase()}`, { path, name: name ?? home, remote }];
    });
    this.clones = [...new Map(clones).values()].sort((a, b) => b.path.length - a.path.length);
  }

  /**
   * The clone that a session ran in. One that recorded none takes it from others in the same
   * folder, unless that folder has held different repositories.
   */
  cloneOf(summary: Summary, path: string): Clone | undefined {
    const around = this.clones.filter((clone) => holdsPath(clone.path, path, summary.isWindows));
    const nearest = around.filter((clone) => clone.path === around[0]?.path);
    const own = (summary.checkout?.remote ?? summary.printedRemote)?.toLowerCase();
    if (own) return around.find(({ remote }) => remote?.toLowerCase() === own);
    return nearest.length === 1 ? nearest[0] : undefined;
  }

  /** A session's checkout, with what other sessions know of it. */
  checkoutOf(summary: Summary): Checkout | null {
    const { checkout, directory } = summary;
    const clone = directory === null ? undefined : this.cloneOf(summary, directory);
    if (!clone || directory === null) return checkout;
    const worktree = WORKTREE.exec(directory);
    const isInWorktree = worktree?.index === clone.path.length;
    const length = clone.path.length + (isInWorktree ? worktree[0].length : 0);
    return { root: checkout?.root ?? directory.slice(0, length), remote: clone.remote };
  }
}

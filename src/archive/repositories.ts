// Which checkouts are one repository, and what each repository is called.
import type { Checkout } from '../model/checkout.ts';
import { distinct, groupBy } from '../util/collections.ts';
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

export class Repositories {
  /** The deepest first. */
  private readonly clones: Clone[];

  /** `spell` gives a Windows path the one spelling that it is filed under. */
  constructor(oldestFirst: Summary[], spell: (path: string, summary: Summary) => string) {
    const byDirectory = groupBy(oldestFirst, ({ directory }) => directory);
    const seen = oldestFirst.flatMap((summary): Sighting[] => {
      const { checkout, mainCheckout, directory } = summary;
      if (!checkout) return [];
      const printed = byDirectory.get(directory)?.map(({ printedRemote }) => printedRemote) ?? [];
      const remote = checkout.remote ?? onlyOne(printed);
      const path = spell(folderOf(checkout.root), summary);
      const home = mainCheckout === null ? path : spell(mainCheckout, summary);
      return distinct([path, home]).map((one) => ({ path: one, home, remote }));
    });
    const byHome = groupBy(seen, ({ home }) => home);
    const completed = seen.map((one) => ({
      ...one,
      remote: one.remote ?? onlyOne(byHome.get(one.home)?.map(({ remote }) => remote) ?? []),
    }));
    // Forges ignore case in names.
    const byRemote = groupBy(completed, ({ remote }) => remote?.toLowerCase());
    const clones = completed.map(({ path, home, remote }): [string, Clone] => {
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

function onlyOne(remotes: (string | null)[]): string | null {
  const known = distinct(remotes);
  return new Set(known.map((remote) => remote.toLowerCase())).size === 1
    ? (known[0] ?? null)
    : null;
}

// Tells where a path of the old directory lies in the new one.
import { join } from 'node:path';
import type { Restoration } from '../../agents/agent.ts';
import type { Session } from '../../archive/archive.ts';
import { readCheckout } from '../../sources/checkout.ts';
import { distinct } from '../../util/collections.ts';
import { holdsPath, normalisePath } from '../../util/paths.ts';

/** `sessions` are all that the history was made in. Each may have had a directory of its own. */
export function mover(sessions: Session[], into: string): Restoration['move'] {
  const here = readCheckout(into);
  const moves = sessions
    .flatMap(({ directory, artefactRoot, repository, checkout, isWindows }) => {
      const launches = distinct([directory, artefactRoot, repository]);
      // In a clone of the same repository a file keeps its place, whichever folder is launched in.
      const isClone = here?.remote !== undefined && here.remote === checkout?.remote;
      const roots = isClone ? [{ from: checkout.root, to: here.root, isWindows }] : [];
      const others = launches.filter(
        (path) => path !== '/' && !roots.some(({ from }) => holdsPath(from, path, isWindows)),
      );
      return [...roots, ...others.map((from) => ({ from, to: into, isWindows }))];
    })
    .sort((a, b) => b.from.length - a.from.length);

  return (given) => {
    const path = normalisePath(given);
    const move = moves.find(({ from, isWindows }) => holdsPath(from, path, isWindows));
    return move && join(move.to, path.slice(move.from.length));
  };
}

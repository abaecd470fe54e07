// Addresses that are made from a path. They need a hash, so unlike routes.ts this is not for browsers.
import { hash, slugWithHash } from '../util/ids.ts';
import { isWindowsPath } from '../util/paths.ts';

export function directoryRoute(path: string, page = 1): string {
  const caseBlind = isWindowsPath(path) ? path.toLowerCase() : path;
  return `/directories/${slugWithHash(caseBlind)}/${page === 1 ? '' : `${page}/`}`;
}

/** A file's history: a section of one of 256 pages. */
export function fileHistory(path: string): { page: string; anchor: string; route: string } {
  const [page, anchor] = [`/files/${hash(path, 2)}/`, fileAnchor(path)];
  return { page, anchor, route: `${page}#${anchor}` };
}

/** A file's place on a page of histories or of changes. */
export function fileAnchor(path: string): string {
  return `f-${hash(path, 12)}`;
}

// Everything that Stemma puts in a site goes through these functions, in `build` and `dev` alike.
// Callers keep the file names that they get back, so only this module decides how a file is stored.
import { appendFileSync, existsSync, linkSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyFile, filesBelow, remove, writeFile } from '../../util/files.ts';

/** Marks a folder as a site that Stemma may replace. Other commands read it, and no page does. */
export const MARKER = '.stemma-site';

/** The site that is being written. It is plain data, since it passes to workers. */
export interface SiteTarget {
  folder: string;
}

/** Writes the file that is served at `path`, and returns its name in the site's folder. */
export function writeSiteFile(site: SiteTarget, path: string, data: string | Uint8Array): string {
  const file = join(site.folder, path);
  // A file that is there already may be a hard link into the last site, which must not change.
  if (existsSync(file)) remove(file);
  writeFile(file, data);
  return path;
}

/** Writes static files from the folder `source`, and returns their names in the site's folder. */
export function copyToSite(site: SiteTarget, source: string, paths = filesBelow(source)): string[] {
  return paths.map((path) => writeSiteFile(site, path, readFileSync(join(source, path))));
}

/** Takes a file over from the last site, as a hard link where the disk allows it. */
export function reuseSiteFile(site: SiteTarget, lastFolder: string, name: string): void {
  const [from, to] = [join(lastFolder, name), join(site.folder, name)];
  mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    copyFile(from, to);
  }
}

export function appendToMarker(site: SiteTarget, lines: string[]): void {
  mkdirSync(site.folder, { recursive: true });
  appendFileSync(join(site.folder, MARKER), lines.map((line) => `${line}\n`).join(''));
}

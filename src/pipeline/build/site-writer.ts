// Everything that Stemma puts in a site goes through these functions, in `build` and `dev` alike.
// Callers know files by the paths that they are served at, so only this module knows of sealing.
import { appendFileSync, linkSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONTENTS_PATH, sealedFile } from '../../model/lock.ts';
import { distinct } from '../../util/collections.ts';
import { copyFile, filesBelow, writeFile } from '../../util/files.ts';
import { openFiles } from '../lock/open-files.ts';
import { nameOf, seal, unseal, type Lock } from '../lock/seal.ts';

/** Marks a folder as a site that Stemma may replace. Other commands read it, and no page does. */
export const MARKER = '.stemma-site';

/** The site that is being written. It is plain data, since it passes to workers. */
export interface SiteTarget {
  folder: string;
  /** Set for a locked site. */
  lock?: Lock | undefined;
}

/** Where the file that is served at `path` lies. */
export function siteFile(site: SiteTarget, path: string): string {
  return join(site.folder, pathOnDisk(site, path));
}

/** The same, from the site's folder. */
export function pathOnDisk({ lock }: SiteTarget, path: string): string {
  return lock ? sealedFile(nameOf(lock, path)) : path;
}

export function readSiteFile(site: SiteTarget, path: string): Buffer {
  const bytes = readFileSync(siteFile(site, path));
  return site.lock ? unseal(site.lock, path, bytes) : bytes;
}

/** Writes the file that is served at `path`, and returns that path. */
export function writeSiteFile(site: SiteTarget, path: string, data: string | Uint8Array): string {
  writeFile(siteFile(site, path), site.lock ? seal(site.lock, path, data) : data);
  return path;
}

/** Writes static files from the folder `source`, and returns their paths. */
export function copyToSite(site: SiteTarget, source: string, paths = filesBelow(source)): string[] {
  return paths.map((path) => writeSiteFile(site, path, readFileSync(join(source, path))));
}

/** Takes a file over from the last site, as a hard link where the disk allows it. */
export function reuseSiteFile(site: SiteTarget, last: SiteTarget, path: string): void {
  const [from, to] = [siteFile(last, path), siteFile(site, path)];
  mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    copyFile(from, to);
  }
}

/** Adds what a locked site needs beside the sealed files at these paths. */
export function finishLock(site: SiteTarget, lock: Lock, base: string, paths: string[]): void {
  writeSiteFile(site, CONTENTS_PATH, JSON.stringify(distinct(paths).sort()));
  for (const [name, data] of openFiles(lock, base)) writeFile(join(site.folder, name), data);
}

export function appendToMarker(site: SiteTarget, lines: string[]): void {
  mkdirSync(site.folder, { recursive: true });
  appendFileSync(join(site.folder, MARKER), lines.map((line) => `${line}\n`).join(''));
}

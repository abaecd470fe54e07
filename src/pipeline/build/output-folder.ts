// A site is put together beside its folder and only then moved in, so a failure leaves the last one.
import { existsSync, mkdirSync, readdirSync, realpathSync, type Dirent } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { SiteSettings } from '../../emit/pages/types.ts';
import { compare, distinct } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import {
  digestOf,
  entriesOf,
  filesBelow,
  liesWithin,
  readText,
  remove,
  rename,
} from '../../util/files.ts';
import type { Lock } from '../lock/seal.ts';
import type { Workspace } from '../workspace.ts';
import {
  appendToMarker,
  MARKER,
  pathOnDisk,
  reuseSiteFile,
  type SiteTarget,
} from './site-writer.ts';

const EXACT_COPY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

function isSite(folder: string): boolean {
  return existsSync(join(folder, MARKER));
}

function markerValues(folder: string, field: 'Base' | 'Site' | 'Lock' | 'Made'): string[] {
  const lines = isSite(folder) ? readText(join(folder, MARKER)).split(/\r?\n/) : [];
  return lines.flatMap((line) =>
    line.startsWith(`${field}: `) ? line.slice(field.length + 2) : [],
  );
}

/** The base path that a site was built for. Undefined when the folder holds none. */
export function baseOfSite(folder: string): string | undefined {
  return markerValues(folder, 'Base')[0];
}

export function originOfSite(folder: string): string | undefined {
  return markerValues(folder, 'Site')[0];
}

/** What tells a locked site's passphrase from another. Undefined for a plain site. */
export function lockCheckOf(folder: string): string | undefined {
  return markerValues(folder, 'Lock')[0];
}

/** What others have put in a site's folder. A build leaves it there. */
export function foreignEntries(folder: string): string[] {
  const made = new Set([MARKER, ...markerValues(folder, 'Made')]);
  return entriesOf(folder).flatMap(({ name }) => (made.has(name) ? [] : name));
}

/** Deletes what Stemma made there, except the marker. */
export function emptySite(folder: string): void {
  const made = new Set(markerValues(folder, 'Made'));
  for (const { name } of entriesOf(folder))
    if (made.has(name) && name !== MARKER) remove(join(folder, name));
}

/** Puts back a site that a killed build had just moved aside, and says where the folder is now. */
export function restoreSite(folder: string): string {
  const name = /^\.(.+)\.previous$/.exec(basename(folder))?.[1];
  const path = name === undefined ? folder : join(dirname(folder), name);
  if (existsSync(path) || !existsSync(folder)) return folder;
  rename(folder, path);
  return path;
}

export class OutputFolder {
  readonly path: string;
  readonly next: SiteTarget;
  private readonly previous: string;

  constructor(path: string, { root, content, scratch, notes }: Workspace) {
    this.path = existsSync(path) ? realpathSync(path) : path;
    this.next = { folder: join(dirname(this.path), `.${basename(this.path)}.next`) };
    this.previous = join(dirname(this.path), `.${basename(this.path)}.previous`);
    const hint = 'Give --out a new or empty folder.';
    if (liesWithin(path, root) || [content, scratch, notes].some((own) => liesWithin(own, path))) {
      throw new StemmaError(
        `The site cannot go in ${path}, which overlaps the archive's own files.`,
        { hint },
      );
    }
    for (const folder of [this.path, this.next.folder, this.previous]) {
      if (isSite(folder) || entriesOf(folder).every(({ name }) => name === '.DS_Store')) continue;
      throw new StemmaError(
        `${folder} holds files that Stemma did not make, so it was left alone.`,
        { hint },
      );
    }
    restoreSite(this.previous);
  }

  /** Clears what an interrupted run left, and starts the next site. */
  begin({ base, origin }: SiteSettings, lock: Lock | undefined): void {
    this.next.lock = lock;
    this.clear(this.previous);
    this.clear(this.next.folder);
    appendToMarker(this.next, [
      'Stemma replaces what it made in this folder at each build.',
      `Base: ${base}`,
      ...(origin ? [`Site: ${origin}`] : []),
      ...(lock ? [`Lock: ${lock.description.check}`] : []),
    ]);
  }

  /** Puts the next site in place. So far it has only the files that this build wrote. */
  async commit(kept: string[]): Promise<void> {
    const written = filesBelow(this.next.folder).filter((file) => file !== MARKER);
    const files = [MARKER, ...written, ...kept.map((path) => pathOnDisk(this.next, path))];
    const made = distinct(files.map((file) => file.split('/', 1)[0])).sort(compare);
    appendToMarker(
      this.next,
      made.map((name) => `Made: ${name}`),
    );
    const isAlike = digestOf(join(this.path, MARKER)) === digestOf(join(this.next.folder, MARKER));
    if (isAlike && written.length < kept.length) this.update(made, new Set(files), written);
    else await this.swap(made, kept);
  }

  /** Moves a small change in file by file. */
  private update(made: string[], wanted: Set<string>, written: string[]): void {
    // Deleting comes first: on a disk that ignores case, a new file may have an old one's name.
    for (const entry of entriesOf(this.path))
      if (made.includes(entry.name)) this.prune('', entry, wanted);
    for (const file of written) {
      mkdirSync(dirname(join(this.path, file)), { recursive: true });
      rename(join(this.next.folder, file), join(this.path, file));
    }
  }

  /**
   * Deletes all that is not wanted, and says whether anything is left. That takes strays too, such
   * as a page's `.gz`, and empty folders, since either could tell of what was withdrawn.
   */
  private prune(above: string, entry: Dirent, wanted: Set<string>): boolean {
    const file = above + entry.name;
    const path = join(this.path, file);
    const inner = entry.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
    const isLeft =
      inner.filter((one) => this.prune(`${file}/`, one, wanted)).length > 0 ||
      (entry.isFile() && wanted.has(file));
    if (!isLeft) remove(path);
    return isLeft;
  }

  private async swap(made: string[], kept: string[]): Promise<void> {
    for (const path of kept) reuseSiteFile(this.next, { ...this.next, folder: this.path }, path);
    // People add a CNAME, make the folder a checkout, or copy a site in among their own files.
    const ours = new Set([...made, ...markerValues(this.path, 'Made')]);
    for (const { name } of entriesOf(this.path).filter((entry) => !ours.has(entry.name))) {
      const copy = join(this.next.folder, name);
      // On a disk that ignores case, their `Notes` would merge with our `notes`, and go with it.
      if (existsSync(copy)) {
        throw new StemmaError(
          `${join(this.path, name)} differs only in case from a name in the site, and this disk cannot hold both.`,
          { hint: 'Rename it, or move it away. The last site was left as it was.' },
        );
      }
      await cp(join(this.path, name), copy, EXACT_COPY);
    }
    if (existsSync(this.path)) rename(this.path, this.previous);
    rename(this.next.folder, this.path);
    // Deleting a folder mostly waits for the disk, so many are deleted at once. `clear` takes
    // whatever another program was holding.
    const old = entriesOf(this.previous).filter(({ name }) => name !== MARKER);
    await Promise.allSettled(
      old.map(({ name }) => rm(join(this.previous, name), { recursive: true })),
    );
    this.clear(this.previous);
  }

  abandon(): void {
    this.clear(this.next.folder);
  }

  /** The marker goes last, so that a half-cleared folder is still known as ours. */
  private clear(folder: string): void {
    for (const { name } of entriesOf(folder)) if (name !== MARKER) remove(join(folder, name));
    remove(folder);
  }
}

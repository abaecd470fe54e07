// A site is put together beside its folder and then swapped in, so a failure leaves the last one.
import {
  appendFileSync,
  copyFileSync,
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  realpathSync,
  renameSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { SiteSettings } from '../../emit/pages/types.ts';
import { StemmaError } from '../../util/errors.ts';
import { entriesOf, isWithin, readText, remove, writeFile } from '../../util/files.ts';
import type { Workspace } from '../workspace.ts';

const MARKER = '.stemma-site';
const AS_IT_IS = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

/** Links the file where the disk allows it, and otherwise copies it. */
export function placeFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

function isSite(folder: string): boolean {
  return existsSync(join(folder, MARKER));
}

function marked(folder: string, field: 'Base' | 'Site' | 'Made'): string[] {
  const lines = isSite(folder) ? readText(join(folder, MARKER)).split(/\r?\n/) : [];
  return lines.flatMap((line) =>
    line.startsWith(`${field}: `) ? line.slice(field.length + 2) : [],
  );
}

/** The base path that a site was built for. Undefined when the folder holds none. */
export function baseOfSite(folder: string): string | undefined {
  return marked(folder, 'Base')[0];
}

export function originOfSite(folder: string): string | undefined {
  return marked(folder, 'Site')[0];
}

/** Deletes what Stemma made there, but for the marker. */
export function emptySite(folder: string): void {
  const made = new Set(marked(folder, 'Made'));
  for (const { name } of entriesOf(folder))
    if (made.has(name) && name !== MARKER) remove(join(folder, name));
}

/** Puts back a site that a killed build had just moved aside, and says where the folder is now. */
export function restoreSite(folder: string): string {
  const name = /^\.(.+)\.previous$/.exec(basename(folder))?.[1];
  const path = name === undefined ? folder : join(dirname(folder), name);
  if (existsSync(path) || !existsSync(folder)) return folder;
  renameSync(folder, path);
  return path;
}

export class OutputFolder {
  readonly path: string;
  readonly next: string;
  private readonly previous: string;

  constructor(path: string, { root, content, scratch }: Workspace) {
    this.path = existsSync(path) ? realpathSync(path) : path;
    this.next = join(dirname(this.path), `.${basename(this.path)}.next`);
    this.previous = join(dirname(this.path), `.${basename(this.path)}.previous`);
    const hint = 'Give --out a new or empty folder.';
    if (isWithin(path, root) || isWithin(content, path) || isWithin(scratch, path)) {
      throw new StemmaError(
        `The site cannot go in ${path}, which overlaps the archive's own files.`,
        { hint },
      );
    }
    for (const folder of [this.path, this.next, this.previous]) {
      if (isSite(folder) || entriesOf(folder).every(({ name }) => name === '.DS_Store')) continue;
      throw new StemmaError(
        `${folder} holds files that Stemma did not make, so it was left alone.`,
        { hint },
      );
    }
  }

  /** Clears what an interrupted run left, and starts the next site. */
  begin({ base, origin }: SiteSettings): void {
    restoreSite(this.previous);
    this.clear(this.previous);
    this.clear(this.next);
    writeFile(
      join(this.next, MARKER),
      `Stemma replaces what it made in this folder at each build.\nBase: ${base}\n${origin ? `Site: ${origin}\n` : ''}`,
    );
  }

  async commit(): Promise<void> {
    const made = entriesOf(this.next).map(({ name }) => name);
    appendFileSync(join(this.next, MARKER), made.map((name) => `Made: ${name}\n`).join(''));
    // People add a CNAME, make the folder a checkout, or copy a site in among their own files.
    const ours = new Set([...made, ...marked(this.path, 'Made')]);
    for (const { name } of entriesOf(this.path).filter((entry) => !ours.has(entry.name))) {
      cpSync(join(this.path, name), join(this.next, name), AS_IT_IS);
    }
    if (existsSync(this.path)) renameSync(this.path, this.previous);
    renameSync(this.next, this.path);
    // Deleting a folder mostly waits for the disk, so many are deleted at once.
    const old = entriesOf(this.previous).filter(({ name }) => name !== MARKER);
    await Promise.all(old.map(({ name }) => rm(join(this.previous, name), { recursive: true })));
    this.clear(this.previous);
  }

  abandon(): void {
    this.clear(this.next);
  }

  /** The marker goes last, so that a half-cleared folder is still known as ours. */
  private clear(folder: string): void {
    for (const { name } of entriesOf(folder)) if (name !== MARKER) remove(join(folder, name));
    remove(folder);
  }
}

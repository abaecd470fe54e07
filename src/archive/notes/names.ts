// The files of the notes folder, and how they are named in addresses and by one another.
import { join, posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../util/collections.ts';
import { entriesOf, filesBelow, fingerprintOf } from '../../util/files.ts';
import { hash } from '../../util/ids.ts';
import { nearest } from '../../util/nearest.ts';

/** The files of a notes folder. Links, and hidden things such as Obsidian's `.trash`, are left out. */
export function filesOfNotes(folder: string): string[] {
  return filesBelow(folder, (name) => !name.startsWith('.'));
}

/** The symbolic links that `filesOfNotes` leaves out. One that came through git could lead anywhere. */
export function linksOfNotes(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.name.startsWith('.')) return [];
    if (!entry.isDirectory()) return entry.isSymbolicLink() ? entry.name : [];
    return linksOfNotes(join(folder, entry.name)).map((path) => `${entry.name}/${path}`);
  });
}

/** Changes whenever a note, or a file beside one, does. */
export function fingerprintOfNotes(folder: string): string {
  const files = filesOfNotes(folder).map((file) => [file, fingerprintOf(join(folder, file))]);
  return JSON.stringify([files, linksOfNotes(folder)]);
}

export const NOTE_EXTENSION = /\.mdx?$/i;
export const IMAGE_EXTENSION = /\.(?:png|jpe?g|gif|webp|avif|svg)$/i;

/** In characters, each of which may take four of a file name's 255 bytes. */
const LONGEST_PART = 60;

function slugPart(name: string): string {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+|['’]/gu, '')
    .normalize('NFC')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  const letters = Array.from(words?.join('-') ?? hash(name, 8));
  if (letters.length <= LONGEST_PART) return letters.join('');
  return `${letters.slice(0, LONGEST_PART - 9).join('')}-${hash(name, 8)}`;
}

/** A note's slug, from its path alone. */
export function slugOf(path: string): string {
  return path.replace(NOTE_EXTENSION, '').split('/').map(slugPart).join('/');
}

function keyOf(path: string): string {
  return path.normalize('NFC').toLowerCase().replace(NOTE_EXTENSION, '');
}

/** Finds files as Obsidian does: beside the note, from the top, or by the end of their path. */
export class Names<File extends { path: string }> {
  private readonly byName: Map<string, File[]>;
  /** Each way in which a path from the top of a vault could start, the longest first. */
  private readonly starts: string[];

  /** `folder` is where the files are, which may be part of a vault. */
  constructor(
    private readonly files: File[],
    folder: string,
  ) {
    const parts = keyOf(`${folder}/`).split(/[\\/]/);
    this.starts = parts.slice(1, -1).map((_, at) => parts.slice(at + 1).join('/'));
    this.byName = groupBy(files, ({ path }) => posix.basename(keyOf(path)));
  }

  /** More than one result means that the name is ambiguous. */
  find(typed: string, from: string): File[] {
    const path = keyOf(typed.replaceAll('\\', '/'));
    const name = path.replace(/^\//, '');
    const sameName = this.byName.get(posix.basename(name)) ?? [];
    const exact = [name === path && posix.join(posix.dirname(keyOf(from)), name), name]
      .map((wanted) => sameName.find(({ path }) => keyOf(path) === wanted))
      .find((file) => file !== undefined);
    if (exact) return [exact];
    const ending = sameName.filter(({ path }) => keyOf(path).endsWith(`/${name}`));
    const start = this.starts.find((one) => name.startsWith(one));
    if (ending.length > 0 || start === undefined) return ending;
    return sameName.filter(({ path }) => start + keyOf(path) === name);
  }

  near(typed: string, isOffered: (file: File) => boolean): string[] {
    const names = this.files.filter(isOffered).map(({ path }) => path.replace(NOTE_EXTENSION, ''));
    const shown = typed.includes('/') ? names : names.map((name) => posix.basename(name));
    // A vault has thousands of names and of unwritten notes, and `nearest` is too slow for them all.
    const isClose = (name: string) =>
      distance(name.toLowerCase(), typed.toLowerCase()) <= 1 + typed.length / 4;
    return nearest(typed, [...new Set(shown)].filter(isClose));
  }
}

import { join } from 'node:path';
import { filesBelow, fingerprintOf } from '../util/files.ts';

/** The files of a notes folder. Links, and hidden things such as Obsidian's `.trash`, are left out. */
export function filesOfNotes(folder: string): string[] {
  return filesBelow(folder, (name) => !name.startsWith('.'));
}

/** Changes whenever a note, or a file beside one, does. */
export function fingerprintOfNotes(folder: string): string {
  return JSON.stringify(
    filesOfNotes(folder).map((file) => [file, fingerprintOf(join(folder, file))]),
  );
}

export const NOTE_EXTENSION = /\.mdx?$/i;
export const IMAGE_EXTENSION = /\.(?:png|jpe?g|gif|webp|avif|svg)$/i;

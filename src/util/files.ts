import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  // eslint-disable-next-line no-restricted-imports -- `rename` below adds the retries.
  renameSync,
  rmdirSync,
  statSync,
  unlinkSync,
  writeFileSync,
  type Dirent,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { threadId } from 'node:worker_threads';
import { compare } from './collections.ts';
import { errorCode } from './errors.ts';
import { hash } from './ids.ts';
import { withRetries } from './retries.ts';

const decoder = new TextDecoder();

/** A file's text, without a byte-order mark. An invalid byte becomes U+FFFD. */
export function readText(path: string): string {
  return decoder.decode(readFileSync(path));
}

/** Undefined unless the bytes are UTF-8. A part of a file may end within a character. */
export function strictText(bytes: Uint8Array, isPart = false): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: isPart });
  } catch {
    return undefined;
  }
}

/** A folder's entries in a stable order; none when it does not exist. */
export function entriesOf(folder: string): Dirent[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).sort((a, b) => compare(a.name, b.name));
}

/** The regular files below a folder, as relative paths with `/`. Links are not followed. */
export function filesBelow(
  folder: string,
  isWanted: (name: string) => boolean = () => true,
): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (!isWanted(entry.name)) return [];
    if (!entry.isDirectory()) return entry.isFile() ? [entry.name] : [];
    return filesBelow(join(folder, entry.name), isWanted).map((path) => `${entry.name}/${path}`);
  });
}

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Changes whenever the file is rewritten or removed. */
export function fingerprintOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '';
}

/** Another run may delete a file at any time, so asking first whether it exists would not do. */
export function bytesIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** A hash of a file's bytes. Empty if there is no such file. */
export function digestOf(path: string): string {
  const bytes = bytesIfThere(path);
  return bytes ? hash(bytes, 16) : '';
}

/** The size in bytes of the file that a fingerprint was taken of. */
export function sizeIn(fingerprint: string): number {
  return Number(fingerprint.split(':')[0]);
}

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as the disk spells it, with links followed. Its last parts need not exist. */
function spellingOnDisk(path: string): string {
  try {
    // Only the native form corrects case, and expands Windows' short names.
    return realpathSync.native(path);
  } catch {
    const above = dirname(path);
    return above === path ? path : join(spellingOnDisk(above), basename(path));
  }
}

/** `isWithin`, under any spelling: on a disk that ignores case, `Content` is `content`. */
export function liesWithin(folder: string, path: string): boolean {
  return (
    isWithin(folder, path) ||
    isWithin(spellingOnDisk(resolve(folder)), spellingOnDisk(resolve(path)))
  );
}

export function writeFile(path: string, data: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
}

export function copyFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}

export function rename(from: string, to: string): void {
  withRetries(() => renameSync(from, to));
}

export const DRAFT_SUFFIX = '.stemma-draft';

/** Readers see the old file or the new one. With `flush`, so do they after a power cut. */
export function writeAtomically(path: string, data: string | Uint8Array, flush = false): void {
  const draft = join(dirname(path), `.${basename(path)}.${threadId}.${process.pid}${DRAFT_SUFFIX}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, data, { flush });
    rename(draft, path);
  } catch (error) {
    remove(draft);
    throw error;
  }
}

/**
 * Deletes a file, a link or a whole folder, if it is there. On Windows, Node 24.12 and 24.13's
 * `rmSync` deletes nothing at a path that is not ASCII, and reports success (nodejs/node#61067).
 */
export function remove(path: string): void {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(path)) remove(join(path, name));
      withRetries(() => rmdirSync(path));
    } else if (stats) withRetries(() => unlinkSync(path));
  } catch (error) {
    // Another run may have deleted it meanwhile.
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

/** No shell expands a `~` in the config, or in `--out=~/site`. */
export function withHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

// The files of content/transcripts/. docs/store.md describes them.
import { existsSync, lstatSync } from 'node:fs';
import { join, parse } from 'node:path';
import { StemmaError } from '../util/errors.ts';
import { digestOf, DRAFT_SUFFIX, entriesOf, filesBelow, fingerprintOf } from '../util/files.ts';
import { hash, isSafeId } from '../util/ids.ts';

export const FORMAT_VERSION = 1;

export interface SessionMeta {
  format: number;
  /** The format that it was read from, such as `claude-code`. */
  source: string;
  author: string;
}

/** One line of a session's `withdrawn.jsonl`. It holds no text, only the ids of what is withdrawn. */
export interface Tombstone {
  /** Withdraws the whole session. What follows the record `after` is its own, and not inherited. */
  session?: true;
  after?: string | undefined;
  /** Withdraws one subagent. */
  agent?: string;
  /** Withdraws only the copy of a file that the record with this key, an edit's result, carries. */
  fileCopy?: string;
  /** Withdraws one record. */
  key?: string;
  /** Withdraws the record's copies in other sessions too. A copy keeps the time or the message id. */
  copies?: true | undefined;
  timestamp?: string | undefined;
  messageId?: string | undefined;
  /** Withdrawn as a side effect of another record. Its own dependants are not followed. */
  along?: true;
  /** Ties the tombstones of a withdrawn session's titles and pull requests to those of its records. */
  part?: string;
}

export function sessionFiles(store: string, id: string) {
  const folder = join(store, id);
  return {
    folder,
    meta: join(folder, 'meta.jsonl'),
    main: join(folder, 'main.jsonl'),
    withdrawn: join(folder, 'withdrawn.jsonl'),
    agents: join(folder, 'agents'),
    images: join(folder, 'images'),
    outputs: join(folder, 'outputs'),
  };
}

/** True even without a meta file: reading the records then fails, so they are never overwritten. */
export function isStored(store: string, id: string): boolean {
  const { meta, main, agents } = sessionFiles(store, id);
  return existsSync(meta) || existsSync(main) || storedNames(agents).length > 0;
}

/** False where a run was cut off after it had written a new session's meta file. */
export function holdsRecords(store: string, id: string): boolean {
  const { main, withdrawn, agents } = sessionFiles(store, id);
  return existsSync(main) || existsSync(withdrawn) || storedNames(agents).length > 0;
}

export function storedIds(store: string, isWanted: (id: string) => boolean = () => true): string[] {
  return entriesOf(store)
    .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
    .filter((id) => isSafeId(id) && isWanted(id) && isStored(store, id));
}

/** The names of the regular files in one of a session's folders. A link could point anywhere. */
export function storedNames(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isFile() && isSafeId(parse(entry.name).name))
    .map((entry) => entry.name);
}

function hashOfFiles(store: string, id: string, describe: (path: string) => string): string {
  const { folder } = sessionFiles(store, id);
  const files = filesBelow(folder).filter((file) => !file.endsWith(DRAFT_SUFFIX));
  return hash(files.map((file) => `${file}:${describe(join(folder, file))}`).join('\n'), 16);
}

/** Changes whenever any of a session's files is written. */
export function sessionFingerprint(store: string, id: string): string {
  return hashOfFiles(store, id, fingerprintOf);
}

export interface SessionState {
  fingerprint: string;
  /** A hash of what its files hold, which is the same in every clone. */
  digest: string;
}

export function sessionState(store: string, id: string): SessionState {
  // The fingerprint comes first, so that it is out of date if the files change meanwhile.
  return { fingerprint: sessionFingerprint(store, id), digest: hashOfFiles(store, id, digestOf) };
}

/**
 * Whether any of these sessions has another digest by now. Reading takes no lock, so what was made
 * of them may then be of other records, and must not be kept under a digest that git can bring back.
 */
export function haveChanged(
  store: string,
  ids: Iterable<string>,
  digests: Map<string, string>,
): boolean {
  return [...ids].some((id) => sessionState(store, id).digest !== digests.get(id));
}

/** Every stored session's fingerprint, by id. */
export function storeFingerprints(store: string): Map<string, string> {
  return new Map(storedIds(store).map((id) => [id, sessionFingerprint(store, id)]));
}

// An archive comes through git, which can carry symbolic links.

function linkError(path: string): StemmaError {
  return new StemmaError(`${path} is a symbolic link, which could lead out of the archive.`, {
    hint: 'Delete the link, or put what it points to in its place.',
  });
}

export function refuseLink(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw linkError(path);
}

export function refuseLinksIn(folder: string): void {
  refuseLink(folder);
  for (const entry of entriesOf(folder)) {
    if (entry.isSymbolicLink()) throw linkError(join(folder, entry.name));
    if (entry.isDirectory()) refuseLinksIn(join(folder, entry.name));
  }
}

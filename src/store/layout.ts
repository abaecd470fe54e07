// The files of content/transcripts/. docs/store.md describes them.
import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { DRAFT_SUFFIX, entriesOf, filesBelow, fingerprintOf } from '../util/files.ts';
import { hash, isSafeId } from '../util/ids.ts';

export const FORMAT_VERSION = 1;

export interface SessionMeta {
  format: number;
  /** The format that it was read from, such as `claude-code`. */
  source: string;
  author: string;
}

/** One line of a session's `withdrawn.jsonl`. */
export interface Tombstone {
  /** The whole session. Its own part is what follows the record `after`. */
  session?: true;
  after?: string | undefined;
  agent?: string;
  /** Only the copy of a file that this record, an edit's result, carries. */
  fileCopy?: string;
  /** One record. */
  key?: string;
  /** Its copies in other sessions go too. A copy keeps the time or the message id. */
  copies?: true | undefined;
  timestamp?: string | undefined;
  messageId?: string | undefined;
  /** It went along with another record, and takes nothing further with it. */
  along?: true;
  /** The same on the tombstones of one withdrawn session's own part and on those of its labels. */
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

/** Records without their meta file count too: reading them fails, so they are never overwritten. */
export function isStored(store: string, id: string): boolean {
  const { meta, main, agents } = sessionFiles(store, id);
  return existsSync(meta) || existsSync(main) || storedNames(agents).length > 0;
}

/** False where a run was cut off after it had written a new session's meta file. */
export function holdsRecords(store: string, id: string): boolean {
  const { main, withdrawn, agents } = sessionFiles(store, id);
  return existsSync(main) || existsSync(withdrawn) || storedNames(agents).length > 0;
}

export function storedIds(store: string): string[] {
  return entriesOf(store)
    .filter((entry) => entry.isDirectory() && isSafeId(entry.name) && isStored(store, entry.name))
    .map((entry) => entry.name);
}

/** The names of the regular files in one of a session's folders. A link could point anywhere. */
export function storedNames(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isFile() && isSafeId(parse(entry.name).name))
    .map((entry) => entry.name);
}

/** Changes whenever any of a session's files does. */
export function sessionFingerprint(store: string, id: string): string {
  const { folder } = sessionFiles(store, id);
  const files = filesBelow(folder).filter((file) => !file.endsWith(DRAFT_SUFFIX));
  return hash(files.map((file) => `${file}:${fingerprintOf(join(folder, file))}`).join('\n'), 16);
}

/** Every stored session's fingerprint, by id. */
export function storeFingerprints(store: string): Map<string, string> {
  return new Map(storedIds(store).map((id) => [id, sessionFingerprint(store, id)]));
}

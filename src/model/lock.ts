// The format of a locked site, which the build and the browser share. docs/locking.md describes it.
import { routes } from './routes.ts';

export const LOCK_FORMAT = 1;
export const PBKDF2_ROUNDS = 600_000;
export const NONCE_BYTES = 12;
export const NAME_BYTES = 16;

/** Opens every sealed file. A host may answer for a missing one with a page, and with 200. */
export const MAGIC = `STM${LOCK_FORMAT}`;

export type KeyPurpose = 'seal' | 'name' | 'nonce';

/** HKDF's `info`. */
export const labelOf = (purpose: KeyPurpose) => `stemma/${LOCK_FORMAT}/${purpose}`;

/** No file has this path. Its sealed name is published, so that a passphrase can be checked. */
export const CHECK_PATH = '/check';

/** The list of the site's paths, for the audit. It is sealed like any file, and no page reads it. */
export const CONTENTS_PATH = '.contents.json';

/** The files that are not sealed. They are the same for every archive, but for the base and the salt. */
export const OPEN_FILES = {
  description: 'lock.json',
  worker: 'lock-worker.js',
  form: 'lock-form.js',
  reader: 'lock-reader.js',
};

export interface LockDescription {
  format: number;
  /** In hexadecimal, as `check` is. */
  salt: string;
  check: string;
}

export const sealedFile = (name: string) => `sealed/${name}.bin`;

/** A pasted passphrase often ends in a line break, and keyboards differ in how they write an accent. */
export function normalisePassphrase(typed: string): string {
  return typed.trim().normalize('NFC');
}

const { catalogue, feed, sitemap, guideForModels, directories, usage, search, notFound } = routes;
const OWN_NAMES = new Set(
  [
    ...[catalogue, feed, sitemap, guideForModels, directories, usage, search, notFound],
    ...[routes.sessions, routes.files, routes.commits, routes.artefacts].map((first) => first()),
    ...[routes.notes, routes.lineage, routes.searchIndex, routes.weeks, routes.pullRequests].map(
      (first) => first(),
    ),
    ...['/', '/index.html', '/favicon.svg', '/_astro/', routes.themeFile('')],
  ].map((route) => route.split('/')[1]),
);

/** Whether a path below the base can be the archive's. Any other may be a neighbouring site's. */
export function isOwnPath(path: string): boolean {
  return OWN_NAMES.has(path.split('/')[0]);
}

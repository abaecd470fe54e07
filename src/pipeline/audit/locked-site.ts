// A locked site is audited as its readers get it, so its files are opened first.
import { relative } from 'node:path';
import { CONTENTS_PATH, OPEN_FILES } from '../../model/lock.ts';
import { StemmaError } from '../../util/errors.ts';
import { asObject, asString, parseJson } from '../../util/json.ts';
import { MARKER, readSiteFile, siteFile, type SiteTarget } from '../build/site-writer.ts';
import { HOSTS_FILES, OPEN_NAMES } from '../lock/open-files.ts';
import { givenPassphrase } from '../lock/passphrase.ts';
import { lockFrom } from '../lock/seal.ts';

/** Undefined if the file is missing or does not open. */
export function textIn(site: SiteTarget, path: string): string | undefined {
  try {
    return String(readSiteFile(site, path));
  } catch {
    return undefined;
  }
}

/** `strays` are the files on the disk that are neither sealed for this site nor needed to open it. */
export function openLockedSite(folder: string, onDisk: string[]) {
  const { salt, check } = asObject(parseJson(textIn({ folder }, OPEN_FILES.description) ?? ''));
  const site = { folder, lock: lockFrom(givenPassphrase(), asString(salt) ?? '') };
  if (check !== undefined && check !== site.lock.description.check) {
    throw new StemmaError(`STEMMA_PASSPHRASE does not open the site in ${folder}.`, {
      hint: 'Set it to the passphrase that the site was built with. `stemma audit --store` needs none.',
    });
  }
  const contents = textIn(site, CONTENTS_PATH);
  if (contents === undefined) {
    throw new StemmaError(`The locked site in ${folder} is empty or damaged.`, {
      hint: 'Delete the folder, and build it again with --lock.',
    });
  }
  const files = JSON.parse(contents) as string[];
  const sealed = [CONTENTS_PATH, ...files].map((path) =>
    relative(folder, siteFile(site, path)).replaceAll('\\', '/'),
  );
  const known = new Set([MARKER, ...OPEN_NAMES, ...HOSTS_FILES, ...sealed]);
  return { site, files, strays: onDisk.filter((file) => !known.has(file)) };
}

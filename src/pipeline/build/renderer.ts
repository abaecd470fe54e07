// Bundling the site takes longer than most rebuilds do, so it is done once and kept.
import { accessSync, constants, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../../util/files.ts';
import { hash } from '../../util/ids.ts';
import { compiledFolder } from '../../util/package.ts';

/** A folder that holds `server/entry.mjs`, and the site's assets in `client/`. */
export async function bundleIn(work: string, base: string): Promise<string> {
  await (await import('./astro.ts')).bundleSite(work, base);
  return join(work, 'dist');
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Kept beside Stemma's compiled code, and so gone with it. A read-only install bundles each time. */
export async function rendererFor(base: string, work: string): Promise<string> {
  const kept = join(compiledFolder, `site-${hash(base, 16)}`);
  if (existsSync(kept)) return kept;
  if (!isWritable(compiledFolder)) return bundleIn(work, base);
  const draft = `${kept}.${process.pid}`;
  try {
    renameSync(await bundleIn(draft, base), kept);
  } catch (error) {
    // Another process may have kept the same bundle first.
    if (!existsSync(kept)) throw error;
  } finally {
    remove(draft);
  }
  return kept;
}

// Astro resolves packages from its root and writes into the current folder. The install may be
// read-only and the archive may have no packages, so Astro gets a working folder for both. The
// source is copied there, because Astro loses track of a component that lies outside its root.
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AstroInlineConfig } from 'astro';
import { NOTES_FOLDER } from '../../site/locals.ts';
import { filesBelow, remove, writeFile } from '../../util/files.ts';
import { packageRoot } from '../../util/package.ts';

export const SOURCE = join(packageRoot, 'src');

const CONFIG = 'astro.config.mjs';

/** Loading a content collection takes time even when it is empty. */
const COLLECTION_FILES = ['site/content.config.ts', 'site/notes/Compiled.astro'];

export function enterWorkingFolder(
  work: string,
  base: string,
  mode: 'production' | 'development',
): AstroInlineConfig {
  const astro = dirname(createRequire(import.meta.url).resolve('astro/package.json'));
  const link = join(work, 'node_modules');
  writeFile(join(work, 'package.json'), '{ "type": "module", "private": true }');
  // Astro takes only a relative path to its config, and none leads to another of Windows' drives.
  const config = JSON.stringify(pathToFileURL(join(packageRoot, CONFIG)).href);
  writeFile(join(work, CONFIG), `export { default } from ${config};`);
  if (!existsSync(link)) symlinkSync(dirname(astro), link, 'junction');
  // A plain copy would keep a read-only install's permissions, and could not be deleted again.
  for (const file of filesBelow(SOURCE))
    writeFile(join(work, 'src', file), readFileSync(join(SOURCE, file)));
  process.chdir(work);
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  // Astro would keep the shell's value, and only production pages have a Content Security Policy.
  process.env.NODE_ENV = mode;
  return { root: work, base };
}

/** Bundles the site, with any `.mdx` notes in the working folder. Returns the bundle's folder. */
export async function bundleSite(work: string, base = '/'): Promise<string> {
  const start = process.cwd();
  try {
    const config = enterWorkingFolder(work, base, 'production');
    if (!existsSync(join(work, NOTES_FOLDER))) {
      for (const file of COLLECTION_FILES) remove(join(work, 'src', file));
    }
    const { build } = await import('astro');
    await build({ ...config, logLevel: 'error' });
    return join(work, 'dist');
  } finally {
    process.chdir(start);
  }
}

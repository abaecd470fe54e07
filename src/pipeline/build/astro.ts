// Astro resolves packages from its root and writes into the current folder. Installed globally, or
// with --root elsewhere, neither would do, so it gets a working folder that is both. The source is
// copied there, because Astro loses track of a component that lies outside its root.
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type { AstroInlineConfig } from 'astro';
import { NOTES_FOLDER } from '../../site/manifest.ts';
import { remove, writeFile } from '../../util/files.ts';
import { packageRoot } from '../../util/package.ts';

export const SOURCE = join(packageRoot, 'src');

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
  if (!existsSync(link)) symlinkSync(dirname(astro), link, 'junction');
  cpSync(SOURCE, join(work, 'src'), { recursive: true });
  process.chdir(work);
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  // Astro would keep the shell's value, and only production pages have a Content Security Policy.
  process.env.NODE_ENV = mode;
  return {
    root: work,
    configFile: relative(work, join(packageRoot, 'astro.config.mjs')),
    base,
  };
}

/** Bundles the site into `dist` there, with any `.mdx` notes that have been copied there. */
export async function bundleSite(work: string, base: string): Promise<void> {
  const start = process.cwd();
  try {
    const config = enterWorkingFolder(work, base, 'production');
    if (!existsSync(join(work, NOTES_FOLDER))) {
      for (const file of COLLECTION_FILES) remove(join(work, 'src', file));
    }
    const { build } = await import('astro');
    await build({ ...config, logLevel: 'error' });
  } finally {
    process.chdir(start);
  }
}

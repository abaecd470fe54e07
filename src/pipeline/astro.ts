// Astro resolves packages from its root and writes into the current folder. Installed globally, or
// with --root elsewhere, neither would do, so it gets a working folder that is both. The source is
// copied there, because Astro loses track of a component that lies outside its root.
import { cpSync, existsSync, symlinkSync, watch } from 'node:fs';
import { cp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type { AstroInlineConfig, AstroIntegration } from 'astro';
import type { SiteSettings } from '../emit/pages/types.ts';
import { filesBelow, remove, writeFile } from '../model/files.ts';
import { packageRoot } from '../model/package.ts';
import { NOTES_FOLDER, WORK_VARIABLE } from '../site/manifest.ts';
import { placeFile } from './output-folder.ts';
import type { Places } from './units.ts';

const source = join(packageRoot, 'src');

/** Loading a content collection takes time even when it is empty. */
const COLLECTION_FILES = ['site/content.config.ts', 'site/notes/Compiled.astro'];

function enter(work: string, settings: SiteSettings): AstroInlineConfig {
  const astro = dirname(createRequire(import.meta.url).resolve('astro/package.json'));
  const link = join(work, 'node_modules');
  writeFile(join(work, 'package.json'), '{ "type": "module", "private": true }');
  if (!existsSync(link)) symlinkSync(dirname(astro), link, 'junction');
  cpSync(source, join(work, 'src'), { recursive: true });
  process.chdir(work);
  process.env[WORK_VARIABLE] = work;
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  return {
    root: work,
    configFile: relative(work, join(packageRoot, 'astro.config.mjs')),
    base: settings.base,
  };
}

/** Renders the manifest's routes into the site, and names every file that Astro wrote. */
export async function renderPages(
  { work, site }: Places,
  settings: SiteSettings,
): Promise<string[]> {
  const start = process.cwd();
  try {
    const config = enter(work, settings);
    if (!existsSync(join(work, NOTES_FOLDER))) {
      for (const file of COLLECTION_FILES) remove(join(work, 'src', file));
    }
    const { build } = await import('astro');
    await build({ ...config, logLevel: 'silent' });
  } finally {
    process.chdir(start);
  }
  const files = filesBelow(join(work, 'dist'));
  for (const file of files) placeFile(join(work, 'dist', file), join(site, file));
  remove(work);
  return files;
}

/** Watches each folder, since a watch on a file is lost when an editor saves by replacing it. */
function mirror(from: string, to: string): void {
  for (const folder of new Set(filesBelow(from).map((file) => dirname(file)))) {
    watch(join(from, folder), (_, name) => {
      const file = join(folder, name ?? '');
      cp(join(from, file), join(to, file), { recursive: true }).catch(() => remove(join(to, file)));
    });
  }
}

/** Serves the manifest's routes, with the site's other files as Astro's public folder. */
export async function serveLive(
  { work, site }: Places,
  settings: SiteSettings,
  port: number,
  integration: AstroIntegration,
): Promise<number> {
  const config = enter(work, settings);
  mirror(source, join(work, 'src'));
  // Astro warns of a collection that is empty.
  writeFile(join(work, NOTES_FOLDER, 'seed.mdx'), 'Never shown.');
  const { dev } = await import('astro');
  const server = await dev({
    ...config,
    publicDir: site,
    logLevel: 'warn',
    server: { host: '127.0.0.1', port },
    integrations: [integration],
  });
  return server.address.port;
}

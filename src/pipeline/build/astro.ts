// Astro resolves packages from its root and writes into the current folder. Installed globally, or
// with --root elsewhere, neither would do, so it gets a working folder that is both. The source is
// copied there, because Astro loses track of a component that lies outside its root.
import { cpSync, existsSync, symlinkSync, watch } from 'node:fs';
import { cp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type { AstroInlineConfig, AstroIntegration } from 'astro';
import { filesBelow, remove, writeFile } from '../../model/files.ts';
import { packageRoot } from '../../model/package.ts';
import { NOTES_FOLDER, WORK_VARIABLE, type Manifest } from '../../site/manifest.ts';
import type { Target } from './write-output.ts';

const source = join(packageRoot, 'src');

/** Loading a content collection takes time even when it is empty. */
const COLLECTION_FILES = ['site/content.config.ts', 'site/notes/Compiled.astro'];

function enter(work: string, base: string, mode: 'production' | 'development'): AstroInlineConfig {
  const astro = dirname(createRequire(import.meta.url).resolve('astro/package.json'));
  const link = join(work, 'node_modules');
  writeFile(join(work, 'package.json'), '{ "type": "module", "private": true }');
  if (!existsSync(link)) symlinkSync(dirname(astro), link, 'junction');
  cpSync(source, join(work, 'src'), { recursive: true });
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
    const config = enter(work, base, 'production');
    if (!existsSync(join(work, NOTES_FOLDER))) {
      for (const file of COLLECTION_FILES) remove(join(work, 'src', file));
    }
    const { build } = await import('astro');
    await build({ ...config, logLevel: 'error' });
  } finally {
    process.chdir(start);
  }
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

/** Serves the pages in the working folder, with the site's other files as Astro's public folder. */
export async function serveLive(
  { workspace, settings, work, site }: Target,
  port: number,
  integration: AstroIntegration,
): Promise<number> {
  const config = enter(work, settings.base, 'development');
  const manifest: Manifest = { settings, content: workspace.content };
  writeFile(join(work, 'manifest.json'), JSON.stringify(manifest));
  process.env[WORK_VARIABLE] = work;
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

import { readFileSync, realpathSync, statSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AstroIntegration } from 'astro';
import { NOTES_FOLDER } from '../../site/locals.ts';
import { filesBelow, remove, writeFile } from '../../util/files.ts';
import { enterWorkingFolder, SOURCE } from '../build/astro.ts';
import type { Destination } from '../build/write-output.ts';
import { liveTheme } from './live-theme.ts';
import { LOOPBACK } from './loopback.ts';

/** Watches each folder, since a watch on a file is lost when an editor saves by replacing it. */
function mirror(from: string, to: string): void {
  for (const folder of new Set(filesBelow(from).map((file) => dirname(file)))) {
    watch(join(from, folder), (_, name) => {
      const file = join(folder, name ?? '');
      try {
        const path = join(from, file);
        // One at a time: a save is several events, and two copies at once can undo each other.
        for (const below of statSync(path).isDirectory() ? filesBelow(path) : [''])
          writeFile(join(to, file, below), readFileSync(join(path, below)));
      } catch {
        remove(join(to, file));
      }
    });
  }
}

/** Serves the pages in the working folder, with the site's other files as Astro's public folder. */
export async function serveLive(
  { workspace, settings, work, site }: Destination,
  port: number,
  integration: AstroIntegration,
): Promise<number> {
  const config = enterWorkingFolder(work, settings.base, 'development');
  mirror(SOURCE, join(work, 'src'));
  // Astro warns of a collection that is empty.
  writeFile(join(work, NOTES_FOLDER, 'seed.mdx'), 'Never shown.');
  const { dev } = await import('astro');
  const server = await dev({
    ...config,
    publicDir: site.folder,
    logLevel: 'warn',
    server: { host: LOOPBACK, port },
    integrations: [integration, await liveTheme(workspace, settings.base)],
    vite: {
      server: {
        // The fonts are among the installed packages, wherever those are.
        fs: { allow: [work, realpathSync(join(work, 'node_modules'))] },
        // Otherwise the watcher drops a change that comes within 50 ms of the last.
        watch: { awaitWriteFinish: { stabilityThreshold: 50, pollInterval: 10 } },
      },
    },
  });
  return server.address.port;
}

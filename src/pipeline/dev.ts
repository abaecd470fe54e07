import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../model/files.ts';
import { packageRoot } from '../model/package.ts';
import { withLock } from '../store/lock.ts';
import { serveLive } from './astro.ts';
import { generate, indexForSearch } from './generate.ts';
import { prepare, type SiteOptions } from './prepare.ts';
import type { Run } from './run.ts';
import { Units } from './units.ts';

/** Serves the site from Astro's development server, and gives its address. */
export async function develop(
  start: Run,
  options: SiteOptions & { port: number },
): Promise<string> {
  const { run, stamps, settings } = await prepare(start, options);
  const { workspace } = run;
  const work = join(workspace.scratch, 'dev');
  const places = { workspace, work, site: join(work, 'public') };
  remove(work);
  cpSync(join(packageRoot, 'public'), places.site, { recursive: true });
  await withLock(workspace.locks, '.build', async () => {
    // No build was made from these inputs, so nothing is reused.
    const generation = {
      places,
      settings,
      stamps,
      units: new Units(workspace, places.site, 'dev'),
    };
    await generate(run, generation);
    await indexForSearch(run, generation);
  });
  return `http://127.0.0.1:${await serveLive(places, settings, options.port)}${settings.base}`;
}

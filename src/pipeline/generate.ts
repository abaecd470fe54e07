import { join } from 'node:path';
import { contextOf } from '../archive/context.ts';
import { withDownloads } from '../emit/lineage/downloads.ts';
import { indexOutputs } from '../emit/pages/indexes.ts';
import type { SiteSettings } from '../emit/pages/types.ts';
import { filesBelow, remove, writeFile } from '../model/files.ts';
import { hashValue } from '../model/hash.ts';
import { routes } from '../model/routes.ts';
import type { Manifest } from '../site/manifest.ts';
import { loadArchive } from './load.ts';
import { inStage, type Run } from './run.ts';
import {
  claimGeneratedFolders,
  searchFolder,
  writeOutput,
  type Places,
  type Units,
} from './units.ts';

export interface Generation {
  places: Places;
  units: Units;
  settings: SiteSettings;
  stamps: Map<string, string>;
}

/** Writes all that Astro renders from, and the site's files that need no rendering. */
export async function generate(
  run: Run,
  { places, units, settings, stamps }: Generation,
): Promise<void> {
  claimGeneratedFolders(run.workspace);
  remove(join(places.work, 'pages'));
  const archive = await loadArchive(run, stamps);

  const stale = [...archive.sessions.values()].flatMap((session) => {
    const context = contextOf(archive, session);
    const key = hashValue([
      context,
      [session, ...context.ancestors].map(({ id }) => stamps.get(id)),
    ]);
    return units.reuse(key, places.site) ? [] : { key, context };
  });
  await inStage(run, 'Writing pages', stale, async ({ key, context }) => {
    units.add(key, await run.workers.run('generateSession', places, context));
  });

  for (const output of indexOutputs(archive, settings, run.workspace.config)) {
    const key = hashValue([
      output.pages,
      output.search,
      [...(output.files ?? [])],
      [...(output.content ?? [])],
    ]);
    if (units.reuse(key, places.site)) continue;
    units.add(key, writeOutput(places, await withDownloads(output, settings)));
  }
  units.sweep();

  const manifest: Manifest = {
    settings,
    content: run.workspace.content,
    routes: units.all('routes'),
  };
  writeFile(join(places.work, 'manifest.json'), JSON.stringify(manifest));
}

export async function indexForSearch(run: Run, { places, units }: Generation): Promise<void> {
  const folder = searchFolder(run.workspace);
  // Each file of records is named for its contents.
  const names = filesBelow(folder);
  const key = hashValue(['search', names]);
  if (units.reuse(key, places.site)) return;
  const index = routes.searchIndex.slice(1);
  await run.workers.run(
    'writeSearchIndex',
    names.map((name) => join(folder, name)),
    join(places.site, index),
  );
  const files = filesBelow(join(places.site, index)).map((file) => index + file);
  units.add(key, { routes: [], files, local: [] });
}

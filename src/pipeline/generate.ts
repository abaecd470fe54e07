import { join } from 'node:path';
import { addressedSessions, type Archive } from '../archive/archive.ts';
import { contextOf } from '../archive/context.ts';
import { withDownloads } from '../emit/lineage/downloads.ts';
import { indexOutputs } from '../emit/pages/indexes.ts';
import { noteListOutputs } from '../emit/pages/note.ts';
import type { SiteSettings } from '../emit/pages/types.ts';
import { filesBelow, writeFile } from '../model/files.ts';
import { hashValue } from '../model/hash.ts';
import { fileOf, routes } from '../model/routes.ts';
import type { Manifest } from '../site/manifest.ts';
import { filesOfNotes } from '../sources/notes/files.ts';
import { loadArchive } from './load.ts';
import type { PublishedNotes } from './notes.ts';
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

async function loadNotes(run: Run, archive: Archive): Promise<PublishedNotes> {
  const names = filesOfNotes(run.workspace.notes);
  if (names.length > 0) return (await import('./notes.ts')).publishNotes(run, archive, names);
  return { listed: [], outputs: [], pictures: new Map(), backlinks: new Map() };
}

/** Writes all that Astro renders from, and the site's files that need no rendering. */
export async function generate(
  run: Run,
  { places, units, settings, stamps }: Generation,
): Promise<void> {
  claimGeneratedFolders(run.workspace);
  const archive = await loadArchive(run, stamps);
  const notes = await loadNotes(run, archive);

  const stale = [...addressedSessions(archive).values()].flatMap((session) => {
    const context = contextOf(archive, session, notes.backlinks.get(session.id));
    const key = hashValue([
      context,
      [session, ...context.ancestors].map(({ id }) => stamps.get(id)),
    ]);
    return units.reuse(key, places.site) ? [] : { key, context };
  });
  await inStage(run, 'Writing pages', stale, async ({ key, context }) => {
    units.add(key, await run.workers.run('generateSession', places, context));
  });

  for (const [route, bytes] of notes.pictures) {
    // A picture's route is made from its bytes.
    if (units.reuse(route, places.site)) continue;
    writeFile(join(places.site, fileOf(route)), bytes);
    units.add(route, { routes: [], files: [fileOf(route)], local: [] });
  }
  for (const output of [
    ...indexOutputs(archive, settings, run.workspace.config, notes.listed),
    ...noteListOutputs(notes.listed),
    ...notes.outputs,
  ]) {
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

import { join, resolve } from 'node:path';
import type { SiteSettings } from '../emit/pages/types.ts';
import { remove, stampOf } from '../model/files.ts';
import { hashValue } from '../model/hash.ts';
import { stampOfNotes } from '../sources/notes/files.ts';
import { withLock } from '../store/lock.ts';
import type { IngestReport } from './ingest.ts';
import { OutputFolder } from './output-folder.ts';
import { prepare, type Prepared, type SiteOptions } from './prepare.ts';
import type { Run } from './run.ts';
import { Units } from './units.ts';
import { prepareScratch, type Workspace } from './workspace.ts';

export interface BuildOptions extends SiteOptions {
  out?: string | undefined;
}

export interface BuildReport {
  ingested: IngestReport;
  settings: SiteSettings;
  out: string;
  /** How many pages were rendered. The others were reused. */
  rendered: number;
  /** In bytes, by each file's path in the site. */
  sizes: Map<string, number>;
}

export function outputPath({ root, config }: Workspace, out: string | undefined): string {
  return out === undefined ? resolve(root, config.out) : resolve(out);
}

async function buildSite(
  { run, stamps, settings }: Prepared,
  output: OutputFolder,
): Promise<Pick<BuildReport, 'rendered' | 'sizes'>> {
  const { workspace, reporter } = run;
  const units = new Units(workspace, output.path, [settings, workspace.config]);
  const state = hashValue([
    [...stamps],
    stampOf(workspace.curation),
    stampOfNotes(workspace.notes),
  ]);
  if (units.isUpToDate(state)) return { rendered: 0, sizes: units.sizes() };

  const [{ generate, indexForSearch }, { renderPages }] = await Promise.all([
    import('./generate.ts'),
    import('./astro.ts'),
  ]);
  const places = { workspace, site: output.next, work: join(workspace.scratch, 'work') };
  const generation = { places, units, settings, stamps };
  remove(places.work);
  output.begin(settings);
  await generate(run, generation);

  const routes = units.all('routes');
  reporter.stage('Rendering and indexing');
  const indexing = indexForSearch(run, generation).finally(() => run.workers.close());
  const rendering = renderPages(places, settings);
  // Neither may still be writing when the other's failure is cleared up.
  await Promise.allSettled([indexing, rendering]);
  const [files] = await Promise.all([rendering, indexing]);
  const pages = new Set(units.all('files'));
  units.add('assets', { routes: [], files: files.filter((file) => !pages.has(file)), local: [] });

  output.commit();
  units.save(state);
  return { rendered: routes.length, sizes: units.sizes() };
}

export async function build(run: Run, options: BuildOptions): Promise<BuildReport> {
  const { workspace, reporter } = run;
  prepareScratch(workspace);
  const work = async () => {
    const output = new OutputFolder(outputPath(workspace, options.out), workspace);
    const prepared = await prepare(run, options);
    try {
      const site = await buildSite(prepared, output);
      return {
        ingested: prepared.ingested,
        settings: prepared.settings,
        out: output.path,
        ...site,
      };
    } finally {
      await run.workers.close();
      output.abandon();
    }
  };
  return withLock(workspace.locks, '.build', work, () =>
    reporter.stage('Waiting for another build'),
  );
}

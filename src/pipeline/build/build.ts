import { join } from 'node:path';
import { fingerprintOfNotes } from '../../archive/notes/names.ts';
import type { SiteSettings } from '../../emit/pages/types.ts';
import { withLock } from '../../store/lock.ts';
import { fingerprintOf, remove } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import type { IngestReport } from '../ingest/ingest.ts';
import type { Run } from '../run.ts';
import { outputPath, prepareScratch } from '../workspace.ts';
import { OutputFolder } from './output-folder.ts';
import { prepare, type Prepared, type SiteOptions } from './prepare.ts';
import { SITE_BUNDLE } from './render.ts';
import { Units } from './units.ts';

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

async function buildSite(
  { run, fingerprints, settings }: Prepared,
  output: OutputFolder,
): Promise<Pick<BuildReport, 'rendered' | 'sizes'>> {
  const { workspace } = run;
  const units = new Units(workspace, output.path, [settings, workspace.config]);
  const state = hashValue([
    [...fingerprints],
    fingerprintOf(workspace.curation),
    fingerprintOfNotes(workspace.notes),
    run.omitsNotes,
  ]);
  if (units.isUpToDate(state)) return { rendered: 0, sizes: units.sizes() };

  const { generate } = await import('./generate.ts');
  const work = join(workspace.scratch, 'work');
  remove(work);
  output.begin(settings);
  const destination = { workspace, settings, site: output.next, work, bundle: SITE_BUNDLE };
  await generate(run, destination, units, fingerprints);
  remove(work);

  await output.commit();
  units.save(state);
  return { rendered: units.all('routes').length, sizes: units.sizes() };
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

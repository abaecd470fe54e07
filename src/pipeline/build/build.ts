import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOfNotes } from '../../archive/notes/names.ts';
import type { SiteSettings } from '../../emit/pages/types.ts';
import { fileOf } from '../../model/routes.ts';
import { fingerprintOf, remove } from '../../util/files.ts';
import { hash, hashValue } from '../../util/ids.ts';
import type { IngestReport } from '../ingest/ingest.ts';
import { HOSTS_FILES, OPEN_NAMES } from '../lock/open-files.ts';
import { givenPassphrase, saltOf } from '../lock/passphrase.ts';
import { lockFrom, type Lock } from '../lock/seal.ts';
import { withBuildLock, type Run } from '../run.ts';
import { outputPath, prepareScratch } from '../workspace.ts';
import { foreignEntries, lockCheckOf, OutputFolder } from './output-folder.ts';
import { prepare, type Prepared, type SiteOptions } from './prepare.ts';
import { SITE_BUNDLE } from './render.ts';
import { finishLock, writeSiteFile } from './site-writer.ts';
import { Units } from './units.ts';

export interface BuildOptions extends SiteOptions {
  out?: string | undefined;
  lock?: boolean | undefined;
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
  { run, digests, settings, themeFiles }: Prepared,
  output: OutputFolder,
  lock: Lock | undefined,
): Promise<Pick<BuildReport, 'rendered' | 'sizes'>> {
  const { workspace } = run;
  const units = new Units(workspace, { folder: output.path, lock }, lock?.description);
  const state = hashValue([
    settings,
    workspace.config,
    workspace.rules.key,
    [...digests],
    fingerprintOf(workspace.curation),
    fingerprintOfNotes(workspace.notes),
    run.omitsNotes,
    Array.from(themeFiles, ([route, bytes]) => [route, hash(bytes)]),
  ]);
  const isWhole = !lock || OPEN_NAMES.every((name) => existsSync(join(output.path, name)));
  if (isWhole && units.isUpToDate(state)) return { rendered: 0, sizes: units.sizes() };

  const { generate } = await import('./generate.ts');
  const work = join(workspace.scratch, 'work');
  remove(work);
  output.begin(settings, lock);
  const destination = { workspace, settings, site: output.next, work, bundle: SITE_BUNDLE };
  await generate(run, destination, units, digests);
  remove(work);
  const files = Array.from(themeFiles, ([route, bytes]) =>
    writeSiteFile(output.next, fileOf(route), bytes),
  );
  units.add('theme', { routes: [], files, local: [] });
  if (lock) finishLock(output.next, lock, settings.base, units.all('files'));

  await output.commit(units.kept());
  units.save(state);
  return { rendered: units.all('routes').length, sizes: units.sizes() };
}

/** A folder that was locked stays so, unless the flag or the config says otherwise. */
function lockFor(run: Run, asked: boolean | undefined, out: string): Lock | undefined {
  const last = lockCheckOf(out);
  if (!(asked ?? run.workspace.config.lock ?? last !== undefined)) return undefined;
  const lock = lockFrom(givenPassphrase(), saltOf(run));
  if (last !== undefined && last !== lock.description.check)
    run.reporter.warn(
      "The passphrase or the salt is not the last site's, so every reader has to unlock again.",
    );
  const plain = foreignEntries(out).filter((name) => !HOSTS_FILES.includes(name));
  if (plain.length > 0)
    run.reporter.warn(
      `Stemma did not make these, so they stay in ${out} and are not locked: ${plain.join(', ')}`,
    );
  return lock;
}

export async function build(run: Run, options: BuildOptions): Promise<BuildReport> {
  const { workspace, reporter } = run;
  prepareScratch(workspace);
  const work = async () => {
    const output = new OutputFolder(outputPath(workspace, options.out), workspace);
    const lock = lockFor(run, options.lock, output.path);
    const prepared = await prepare(run, { ...options, isLocked: lock !== undefined });
    try {
      const site = await buildSite(prepared, output, lock);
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
  return withBuildLock(workspace, work, reporter);
}

import type { SiteSettings } from '../../emit/pages/types.ts';
import { examplesFolder } from '../../util/package.ts';
import { addressOf } from '../address.ts';
import { checkStore, ingest, type IngestOptions, type IngestReport } from '../ingest/ingest.ts';
import { removeCopy, showCopy } from '../load/shown-store.ts';
import type { Run } from '../run.ts';
import { loadTheme, type Theme } from '../theme/theme.ts';
import { exampleWorkspace } from '../workspace.ts';

export interface SiteOptions extends IngestOptions {
  ingest: boolean;
  base?: string | undefined;
  site?: string | undefined;
  isLocked?: boolean;
}

export interface Prepared {
  /** Uses the store of the examples when there is nothing else to publish. */
  run: Run;
  ingested: IngestReport;
  digests: Map<string, string>;
  settings: SiteSettings;
  themeFiles: Theme['files'];
}

/** Brings the store up to date, and decides what is to be published. */
export async function prepare(run: Run, options: SiteOptions): Promise<Prepared> {
  const address = addressOf(run.workspace, options);
  const theme = await loadTheme(run.workspace, address.base);
  const ingested = await (options.ingest
    ? ingest(run, options)
    : checkStore(run, options.rewriteStore ? 'rewrite' : 'keep'));
  const isExample = options.ingest && ingested.digests.size + ingested.excluded === 0;
  const { title, search, noindex, timeZone } = run.workspace.config;
  const settings = {
    title,
    ...address,
    isExample,
    isLocked: options.isLocked ?? false,
    search,
    noindex,
    timeZone,
    theme: theme.settings,
  };
  const site = { ingested, settings, themeFiles: theme.files };
  if (ingested.held.size > 0) return { ...(await showCopy(run, 'build')), ...site };
  removeCopy(run.workspace, 'build');
  if (!isExample) return { run, digests: ingested.digests, ...site };

  const exampleRun = { ...run, workspace: exampleWorkspace(run.workspace) };
  const { digests } = await ingest(exampleRun, {
    sources: [examplesFolder],
    author: 'Example',
  });
  return { run: exampleRun, digests, ...site };
}

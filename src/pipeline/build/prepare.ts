import type { SiteSettings } from '../../emit/pages/types.ts';
import { StemmaError } from '../../util/errors.ts';
import { examplesFolder } from '../../util/package.ts';
import { checkStore, ingest, type IngestOptions, type IngestReport } from '../ingest/ingest.ts';
import { removeCopy, showCopy } from '../load/shown-store.ts';
import type { Run } from '../run.ts';
import { exampleWorkspace, type Workspace } from '../workspace.ts';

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
  fingerprints: Map<string, string>;
  settings: SiteSettings;
}

/** `team`, `/team` and `/team/` are the same base. */
function normaliseBase(base: string): string {
  const parts = base.split('/').filter(Boolean);
  if (parts.some((part) => !/^[\w.~-]+$/.test(part) || /^\.+$/.test(part))) {
    throw new StemmaError(`"${base}" cannot be the base path.`, {
      hint: 'Give a path of letters, digits, dots and dashes, such as /team/. A whole address goes in --site.',
    });
  }
  return ['', ...parts, ''].join('/');
}

/** Where the site is served from: by the flags, and otherwise by the config. */
export function addressOf(
  { config }: Workspace,
  options: Pick<SiteOptions, 'base' | 'site'>,
): Pick<SiteSettings, 'base' | 'origin'> {
  const site = options.site ?? config.site;
  const url = site !== undefined && URL.canParse(site) ? new URL(site) : undefined;
  if (site !== undefined && !/^https?:$/.test(url?.protocol ?? '')) {
    throw new StemmaError(`"${site}" is not a web address.`, {
      hint: 'Give --site a whole address, such as https://archive.example.org.',
    });
  }
  return {
    base: normaliseBase(options.base ?? config.base ?? url?.pathname ?? '/'),
    origin: url?.origin,
  };
}

/** Brings the store up to date, and decides what is to be published. */
export async function prepare(run: Run, options: SiteOptions): Promise<Prepared> {
  const address = addressOf(run.workspace, options);
  const ingested = await (options.ingest
    ? ingest(run, options)
    : checkStore(run, options.rewriteStore ? 'rewrite' : 'keep'));
  const isExample = options.ingest && ingested.fingerprints.size + ingested.excluded === 0;
  const { title, search, noindex } = run.workspace.config;
  const settings = {
    title,
    ...address,
    isExample,
    isLocked: options.isLocked ?? false,
    search,
    noindex,
  };
  if (ingested.held.size > 0) return { ...(await showCopy(run, 'build')), ingested, settings };
  removeCopy(run.workspace, 'build');
  if (!isExample) return { run, ingested, fingerprints: ingested.fingerprints, settings };

  const exampleRun = { ...run, workspace: exampleWorkspace(run.workspace) };
  const { fingerprints } = await ingest(exampleRun, {
    sources: [examplesFolder],
    author: 'Example',
  });
  return { run: exampleRun, ingested, fingerprints, settings };
}

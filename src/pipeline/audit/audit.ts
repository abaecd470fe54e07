// A second look at everything that is shared: the store, and the site as a host will serve it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Redactor } from '../../redact/redactor.ts';
import { anyOf } from '../../redact/spans.ts';
import { withLock } from '../../store/lock.ts';
import { chunks, count, type Counts } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { DRAFT_SUFFIX, entriesOf, filesBelow, readText } from '../../util/files.ts';
import { baseOfSite } from '../build/output-folder.ts';
import { prepareScratch } from '../own-folders.ts';
import { inStage, type Run } from '../run.ts';
import type { FileScan, Scope, Suspicion } from './scan.ts';

export interface FolderAudit {
  folder: string;
  files: number;
  images: number;
  /** A file's name is redacted here, so it can be printed. */
  findings: (Suspicion & { file: string })[];
}

export interface AuditReport {
  store: FolderAudit;
  site: FolderAudit;
  /** The markers in the store: by session, then by kind. */
  redactions: Map<string, Counts>;
}

const FILES_IN_A_JOB = 16;

/** Under the base `/home/`, every link would pass for a home folder. */
function ownAddressOf(out: string, base: string): RegExp | undefined {
  const front = join(out, 'index.html');
  const html = existsSync(front) ? readText(front) : '';
  const canonical = /<link rel="canonical" href="([^"]+)"/.exec(html)?.[1];
  const starts = [...(canonical ? [canonical] : []), ...(base === '/' ? [] : [base])];
  if (starts.length === 0) return undefined;
  const routes = anyOf(entriesOf(out).map(({ name }) => name));
  return new RegExp(String.raw`(?:${anyOf(starts).source})(?=(?:${routes.source})\b|\W|$)`, 'g');
}

async function scanFolder(run: Run, stage: string, scope: Scope): Promise<FileScan[]> {
  // The site's folder may be a checkout, whose history is not served. A hook's draft may vanish.
  const files = filesBelow(scope.folder).filter(
    (file) => !file.startsWith('.git/') && !file.endsWith(DRAFT_SUFFIX),
  );
  const jobs = await inStage(run, stage, chunks(files, FILES_IN_A_JOB), (some) =>
    run.workers.run('scanFiles', scope, some),
  );
  const scans = jobs.flat();
  const names = await new Redactor(scope.rules).texts(files);
  return scans.map((scan, index) => ({ ...scan, file: names[index] ?? '' }));
}

function folderAudit(folder: string, scans: FileScan[]): FolderAudit {
  return {
    folder,
    files: scans.length,
    images: scans.filter(({ isImage }) => isImage).length,
    findings: scans.flatMap(({ file, suspicions }) => suspicions.map((one) => ({ ...one, file }))),
  };
}

function bySession(scans: FileScan[]): Map<string, Counts> {
  const sessions = new Map<string, Counts>();
  for (const { file, redactions } of scans.filter((scan) => scan.redactions.size > 0)) {
    const [id = file] = file.split('/');
    const counts = sessions.get(id) ?? new Map<string, number>();
    for (const [kind, amount] of redactions) count(counts, kind, amount);
    sessions.set(id, counts);
  }
  return sessions;
}

export function audit(run: Run, out: string): Promise<AuditReport> {
  const { workspace, reporter } = run;
  const { store, locks, config } = workspace;
  const base = baseOfSite(out);
  if (base === undefined) {
    throw new StemmaError(`There is no built site in ${out}, so nothing was audited.`, {
      hint: 'Build it first, or give the same --root and --out as the build.',
    });
  }
  const work = async () => {
    const rules = config.redact;
    const ownAddress = ownAddressOf(out, base);
    const served = await scanFolder(run, 'Scanning the site', { folder: out, rules, ownAddress });
    const stored = await scanFolder(run, 'Scanning the store', { folder: store, rules });
    return {
      store: folderAudit(store, stored),
      site: folderAudit(out, served),
      redactions: bySession(stored),
    };
  };
  prepareScratch(workspace);
  return withLock(locks, '.build', work, () => reporter.stage('Waiting for a build'));
}

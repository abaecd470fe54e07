// Scans everything that is shared for secrets: the store, and the site as a host will serve it.
import { join } from 'node:path';
import { Redactor } from '../../redact/redactor.ts';
import { anyOf } from '../../redact/spans.ts';
import { storedIds } from '../../store/layout.ts';
import { readMeta } from '../../store/read.ts';
import { findWithdrawals } from '../../store/tombstones.ts';
import { chunks, count, distinct, groupBy, type Counts } from '../../util/collections.ts';
import { DRAFT_SUFFIX, filesBelow } from '../../util/files.ts';
import { baseOfSite, lockCheckOf } from '../build/output-folder.ts';
import type { SiteTarget } from '../build/site-writer.ts';
import { inStage, withBuildLock, type Run } from '../run.ts';
import { prepareScratch } from '../workspace.ts';
import type { FileFinding } from './finding.ts';
import { openLockedSite, textIn } from './locked-site.ts';
import type { FileScan, Scope } from './scan.ts';

export interface FolderAudit {
  folder: string;
  files: number;
  images: number;
  /** A file's name is redacted here, so it can be printed. */
  findings: (FileFinding & { file: string })[];
  /** The redaction markers, by top-level folder (in the store, a session) and then by kind. */
  redactions: Map<string, Counts>;
}

export interface AuditReport {
  store: FolderAudit;
  /** Undefined when it was not asked for, or there is none. */
  site: FolderAudit | undefined;
}

const FILES_IN_A_JOB = 16;

/** Matches the site's own address. Under the base `/home/`, every link looks like a home folder. */
function ownAddressOf(site: SiteTarget, files: string[], base: string): RegExp | undefined {
  const html = textIn(site, 'index.html') ?? '';
  const canonical = /<link rel="canonical" href="([^"]+)"/.exec(html)?.[1];
  const starts = [...(canonical ? [canonical] : []), ...(base === '/' ? [] : [base])];
  if (starts.length === 0) return undefined;
  const routes = anyOf(distinct(files.map((file) => file.split('/')[0])));
  return new RegExp(String.raw`(?:${anyOf(starts).source})(?=(?:${routes.source})\b|\W|$)`, 'g');
}

/** A site's git history is not served, and a running hook's temporary file may vanish. */
function filesToScan(folder: string): string[] {
  return filesBelow(folder).filter(
    (file) => !file.startsWith('.git/') && !file.endsWith(DRAFT_SUFFIX),
  );
}

/** Each part is some of the folder's files, with the rules that apply to them. */
async function auditFolder(
  run: Run,
  stage: string,
  folder: string,
  parts: [Scope, string[]][],
): Promise<FolderAudit> {
  const batches = parts.flatMap(([scope, files]) =>
    chunks(files, FILES_IN_A_JOB).map((some) => ({ scope, some })),
  );
  const jobs = await inStage(run, stage, batches, ({ scope, some }) =>
    run.workers.run('scanFiles', scope, some),
  );
  const names = await new Redactor(run.workspace.rules.team).texts(
    jobs.flat().map(({ file }) => file),
  );
  const scans = jobs.flat().map((scan, index) => ({ ...scan, file: names[index] ?? '' }));
  return {
    folder,
    files: scans.length,
    images: scans.filter(({ isImage }) => isImage).length,
    findings: scans.flatMap(({ file, findings }) => findings.map((one) => ({ ...one, file }))),
    redactions: bySession(scans),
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

/** Scans the whole store, or only these sessions. */
export async function auditStore(run: Run, only?: string[]): Promise<FolderAudit> {
  const { store, rules } = run.workspace;
  const ids = only ?? storedIds(store);
  const files =
    only?.flatMap((id) => filesToScan(join(store, id)).map((file) => `${id}/${file}`)) ??
    filesToScan(store);
  const own = new Set(
    ids.filter((id) => rules.owner !== undefined && readMeta(store, id).author === rules.owner),
  );
  const byRules = groupBy(files, (file) =>
    own.has(file.split('/')[0] ?? '') ? rules.own : rules.team,
  );
  const parts = [...byRules].map(([some, paths]): [Scope, string[]] => [
    { folder: store, rules: some },
    paths,
  ]);
  const report = await auditFolder(run, 'Scanning the store', store, parts);

  const withdrawals = findWithdrawals(store);
  const returned = await inStage(
    run,
    'Checking withdrawals',
    withdrawals.sessions.length > 0 ? ids : [],
    (id) => run.workers.run('findWithdrawnText', store, id, withdrawals),
  );
  return { ...report, findings: report.findings.concat(returned.flat()) };
}

async function auditSite(run: Run, out: string): Promise<FolderAudit | undefined> {
  const base = baseOfSite(out);
  if (base === undefined) return undefined;
  const onDisk = filesToScan(out);
  const { site, files, strays } =
    lockCheckOf(out) === undefined
      ? { site: { folder: out }, files: onDisk, strays: [] }
      : openLockedSite(out, onDisk);
  const scope = {
    ...site,
    rules: run.workspace.rules.team,
    ownAddress: ownAddressOf(site, files, base),
  };
  const report = await auditFolder(run, 'Scanning the site', out, [[scope, files]]);
  const names = await new Redactor(scope.rules).texts(strays);
  return {
    ...report,
    findings: [...names.map((file) => ({ file, line: 1, kind: 'not-locked' })), ...report.findings],
  };
}

/** Scans the store, and the site in `out` if there is one. */
export function audit(run: Run, out: string | undefined): Promise<AuditReport> {
  const { workspace, reporter } = run;
  const work = async () => ({
    site: out === undefined ? undefined : await auditSite(run, out),
    store: await auditStore(run),
  });
  prepareScratch(workspace);
  return withBuildLock(workspace, work, reporter);
}

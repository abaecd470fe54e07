// Scans everything that is shared for secrets: the store, and the site as a host will serve it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Redactor } from '../../redact/redactor.ts';
import { anyOf } from '../../redact/spans.ts';
import { withLock } from '../../store/lock.ts';
import { chunks, count, type Counts } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { DRAFT_SUFFIX, entriesOf, filesBelow, readText } from '../../util/files.ts';
import { baseOfSite } from '../build/output-folder.ts';
import { inStage, type Run } from '../run.ts';
import { prepareScratch } from '../workspace.ts';
import type { FileScan, Scope, FileFinding } from './scan.ts';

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
  site: FolderAudit;
}

const FILES_IN_A_JOB = 16;

/** Matches the site's own address. Under the base `/home/`, every link looks like a home folder. */
function ownAddressOf(out: string, base: string): RegExp | undefined {
  const front = join(out, 'index.html');
  const html = existsSync(front) ? readText(front) : '';
  const canonical = /<link rel="canonical" href="([^"]+)"/.exec(html)?.[1];
  const starts = [...(canonical ? [canonical] : []), ...(base === '/' ? [] : [base])];
  if (starts.length === 0) return undefined;
  const routes = anyOf(entriesOf(out).map(({ name }) => name));
  return new RegExp(String.raw`(?:${anyOf(starts).source})(?=(?:${routes.source})\b|\W|$)`, 'g');
}

async function auditFolder(run: Run, stage: string, scope: Scope): Promise<FolderAudit> {
  // A site's git history is not served, and a running hook's temporary file may vanish.
  const files = filesBelow(scope.folder).filter(
    (file) => !file.startsWith('.git/') && !file.endsWith(DRAFT_SUFFIX),
  );
  const jobs = await inStage(run, stage, chunks(files, FILES_IN_A_JOB), (some) =>
    run.workers.run('scanFiles', scope, some),
  );
  const names = await new Redactor(scope.rules).texts(files);
  const scans = jobs.flat().map((scan, index) => ({ ...scan, file: names[index] ?? '' }));
  return {
    folder: scope.folder,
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
    const site = await auditFolder(run, 'Scanning the site', { folder: out, rules, ownAddress });
    return { site, store: await auditFolder(run, 'Scanning the store', { folder: store, rules }) };
  };
  prepareScratch(workspace);
  return withLock(locks, '.build', work, () => reporter.stage('Waiting for a build'));
}

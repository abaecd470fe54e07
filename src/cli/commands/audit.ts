import { join } from 'node:path';
import { Option, type Command } from 'commander';
import type { AuditReport } from '../../pipeline/audit/audit.ts';
import { describeFinding } from '../../pipeline/audit/finding.ts';
import { count, type Counts } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { quotePath } from '../../util/paths.ts';
import { shownPath } from '../command-line.ts';
import { addCommand, outOption, type RootFlags } from '../options.ts';
import { withExistingRoot } from '../run.ts';
import { formatCounts, print, printSummary } from '../terminal.ts';

interface AuditFlags extends RootFlags {
  out?: string;
  store?: boolean;
  debug?: boolean;
}

const FINDINGS_SHOWN = 200;

function printList(heading: string, lines: string[]): void {
  if (lines.length > 0) print(`${heading}\n${lines.map((line) => `  ${line}\n`).join('')}`);
}

function findingLines({ store, site }: AuditReport): string[] {
  return (site ? [store, site] : [store]).flatMap(({ folder, findings }) =>
    findings.map((finding) => describeFinding(shownPath(join(folder, finding.file)), finding)),
  );
}

function printReport(report: AuditReport, flags: AuditFlags): void {
  const { store, site } = report;
  const kinds: Counts = new Map();
  for (const counts of store.redactions.values())
    for (const [kind, amount] of counts) count(kinds, kind, amount);
  const findings = findingLines(report);
  const shown = flags.debug ? findings : findings.slice(0, FINDINGS_SHOWN);
  if (shown.length < findings.length) shown.push('The rest are shown with --debug.');

  const both = (name: 'files' | 'images', joint: string) =>
    `${formatNumber(store[name])} in the store${site ? `${joint} ${formatNumber(site[name])} in the site` : ''}`;
  printList(
    'Redacted, by session',
    [...store.redactions].map(([id, counts]) => `${id}  ${formatCounts(counts)}`),
  );
  printList('Still suspicious', shown);
  printSummary([
    ['Files', both('files', ',')],
    [
      'Images',
      store.images + (site?.images ?? 0) > 0 && `${both('images', ' and')} could not be scanned`,
    ],
    ['Redactions', formatCounts(kinds)],
    ['Findings', formatNumber(findings.length)],
  ]);
  if (findings.length === 0) return;
  const out = flags.out === undefined ? '' : ` --out ${quotePath(flags.out)}`;
  throw new StemmaError(`The audit has ${plural(findings.length, 'finding')}. Do not publish.`, {
    hint: `\`stemma build --no-ingest${out}\` applies today's rules and withdrawals. If a finding stays, add its text to redact.words in the config, or to redact.allow if it is harmless.`,
  });
}

export function addAudit(program: Command): void {
  const summary = 'scan the store and the built site for secrets; exit 1 on a finding';
  addCommand(program, 'audit', summary, 'stemma build --no-ingest && stemma audit')
    .addOption(outOption())
    .addOption(new Option('--store', 'scan the store alone').conflicts('out'))
    .action((flags: AuditFlags) =>
      withExistingRoot(flags, async (run) => {
        const { outputPath } = await import('../../pipeline/workspace.ts');
        const { audit } = await import('../../pipeline/audit/audit.ts');
        const out = flags.store ? undefined : outputPath(run.workspace, flags.out);
        const report = await audit(run, out);
        run.reporter.clear();
        printReport(report, flags);
        if (out === undefined || report.site) return;
        throw new StemmaError(`There is no built site in ${out}, so only the store was audited.`, {
          hint: 'Build it first, or give the same --root and --out as the build. To ask for the store alone, add --store.',
        });
      }),
    );
}

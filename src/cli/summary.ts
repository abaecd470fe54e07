import type { IngestReport } from '../pipeline/ingest/ingest.ts';
import { sum, type Counts } from '../util/collections.ts';
import { formatNumber, plural } from '../util/format.ts';
import { print } from './terminal.ts';

export type SummaryLine = [label: string, value: string | false];

export function counted(counts: Counts): string {
  const kinds = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([kind, amount]) => `${kind} ${formatNumber(amount)}`);
  const total = formatNumber(sum(counts.values(), (amount) => amount));
  return kinds.length > 0 ? `${total} (${kinds.join(', ')})` : total;
}

export function ingestLines(report: IngestReport, warnings: number): SummaryLine[] {
  const outcomes = [...report.outcomes.values()];
  const tally = ['added', 'updated', 'unchanged'].map(
    (kind) => `${formatNumber(outcomes.filter((outcome) => outcome === kind).length)} ${kind}`,
  );
  return [
    ['Sessions', `${tally.join(', ')}; ${formatNumber(report.fingerprints.size)} in the store`],
    ['Excluded', report.excluded > 0 && `${plural(report.excluded, 'session')}, by the config`],
    ['Skipped', `${plural(report.skippedFiles, 'file')} with no conversation`],
    [
      'Unknown',
      report.unknownTypes.size > 0 &&
        `records of unknown types, left out: ${counted(report.unknownTypes)}`,
    ],
    ['Redactions', counted(report.redactions)],
    ['Warnings', formatNumber(warnings)],
  ];
}

export function printSummary(rows: SummaryLine[]): void {
  const time: SummaryLine = ['Time', `${process.uptime().toFixed(1)} s`];
  for (const [label, value] of [...rows, time]) if (value) print(`${label.padEnd(11)} ${value}`);
}

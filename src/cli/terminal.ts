// Results go to standard output; progress, warnings and errors to standard error.
import type { IngestReport } from '../pipeline/ingest/ingest.ts';
import type { Reporter } from '../pipeline/run.ts';
import { sum, type Counts } from '../util/collections.ts';
import { formatNumber, plural } from '../util/format.ts';
import { cleanText } from '../util/text.ts';

const WARNINGS_SHOWN = 50;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(message: string, hint: string): void {
  process.stderr.write(cleanText(`Error: ${message}\n${hint}\n`));
}

/** On a terminal, progress is one line that is redrawn. Elsewhere it is a plain line for each stage. */
export class TerminalReporter implements Reporter {
  warnings = 0;

  /** A quiet reporter shows progress only on a terminal. */
  constructor(private readonly quiet = false) {}

  stage = (name: string, steps?: number): (() => void) => {
    let done = 0;
    if (!process.stderr.isTTY && !this.quiet) {
      process.stderr.write(steps === undefined ? `${name}\n` : `${name}: ${formatNumber(steps)}\n`);
    }
    const draw = () =>
      this.redraw(steps === undefined ? `${name}…` : `${name}: ${done} of ${steps}`);
    draw();
    return () => {
      done += 1;
      draw();
    };
  };

  warn = (message: string): void => {
    this.warnings += 1;
    const excess = process.argv.includes('--debug') ? 0 : this.warnings - WARNINGS_SHOWN;
    if (excess > 1) return;
    this.clear();
    process.stderr.write(
      excess === 1
        ? 'Further warnings are shown with --debug.\n'
        : `Warning: ${cleanText(message)}\n`,
    );
  };

  clear(): void {
    this.redraw('');
  }

  private redraw(line: string): void {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
  }
}

type SummaryLine = [label: string, value: string | false];

export function formatCounts(counts: Counts): string {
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
        `records of unknown types, left out: ${formatCounts(report.unknownTypes)}`,
    ],
    [
      'Unknown',
      report.unknownContent.size > 0 &&
        `blocks, tags and origins, shown as recorded: ${formatCounts(report.unknownContent)}`,
    ],
    ['Redactions', formatCounts(report.redactions)],
    ['Warnings', formatNumber(warnings)],
  ];
}

export function printSummary(rows: SummaryLine[]): void {
  const time: SummaryLine = ['Time', `${process.uptime().toFixed(1)} s`];
  for (const [label, value] of [...rows, time]) if (value) print(`${label.padEnd(11)} ${value}`);
}

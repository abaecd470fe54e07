// Results go to standard output; progress, warnings and errors to standard error.
import type { IngestReport } from '../pipeline/ingest/ingest.ts';
import type { Reporter } from '../pipeline/run.ts';
import { sum, type Counts } from '../util/collections.ts';
import { formatNumber, plural } from '../util/format.ts';
import { cleanText } from '../util/text.ts';

const WARNINGS_SHOWN = 50;

/** Embeddings, overrides and isolates, by which a title could reorder the rest of its line. */
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** All that is printed for people goes through here. An export does not, as it must be faithful. */
function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(text.replace(DIRECTION_CONTROLS, ''));
}

export function print(text: string): void {
  write(process.stdout, `${text}\n`);
}

/** Direction controls are escaped here, so that a program reads the values as they are stored. */
export function printJsonText(json: string): void {
  print(json.replace(DIRECTION_CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16)}`));
}

export function printJson(value: unknown): void {
  printJsonText(JSON.stringify(value, null, 2));
}

/** A remark for the reader that is no part of the result. */
export function printAside(text: string): void {
  write(process.stderr, `${cleanText(text)}\n`);
}

export function printError(message: string, hint: string): void {
  printAside(`Error: ${message}\n${hint}`);
}

/** On a terminal, progress is one line that is redrawn. Elsewhere it is a plain line for each stage. */
export class TerminalReporter implements Reporter {
  warnings = 0;

  /** A quiet reporter shows progress only on a terminal. */
  constructor(private readonly quiet = false) {}

  stage = (name: string, steps?: number): (() => void) => {
    let done = 0;
    if (!process.stderr.isTTY && !this.quiet) {
      printAside(steps === undefined ? name : `${name}: ${formatNumber(steps)}`);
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
    printAside(excess === 1 ? 'Further warnings are shown with --debug.' : `Warning: ${message}`);
  };

  clear(): void {
    this.redraw('');
  }

  private redraw(line: string): void {
    if (process.stderr.isTTY) write(process.stderr, `\r\x1b[K${line}`);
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
    ['Sessions', `${tally.join(', ')}; ${formatNumber(report.digests.size)} in the store`],
    ...report.newDirectories.map((path): SummaryLine => ['First from', cleanText(path)]),
    [
      'Excluded',
      report.excluded > 0 &&
        `${plural(report.excluded, 'session')}, by the config${report.hasDropped ? ' or a review' : ''}`,
    ],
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

export function printRows(rows: SummaryLine[]): void {
  for (const [label, value] of rows) if (value) print(`${label.padEnd(11)} ${value}`);
}

export function printSummary(rows: SummaryLine[]): void {
  printRows([...rows, ['Time', `${process.uptime().toFixed(1)} s`]]);
}

import { relative, resolve } from 'node:path';
import { quotePath } from '../emit/shell.ts';
import { sum, type Counts } from '../model/collections.ts';
import { isWithin } from '../model/files.ts';
import { formatNumber, plural } from '../model/format.ts';
import type { IngestReport } from '../pipeline/ingest/ingest.ts';
import { print } from './terminal.ts';

export type Row = [label: string, value: string | false];

export function counted(counts: Counts): string {
  const kinds = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([kind, amount]) => `${kind} ${formatNumber(amount)}`);
  const total = formatNumber(sum(counts.values(), (amount) => amount));
  return kinds.length > 0 ? `${total} (${kinds.join(', ')})` : total;
}

export function ingestRows(report: IngestReport, warnings: number): Row[] {
  const outcomes = [...report.outcomes.values()];
  const tally = ['added', 'updated', 'unchanged'].map(
    (kind) => `${formatNumber(outcomes.filter((outcome) => outcome === kind).length)} ${kind}`,
  );
  return [
    ['Sessions', `${tally.join(', ')}; ${formatNumber(report.stamps.size)} in the store`],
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

export function printSummary(rows: Row[]): void {
  const time: Row = ['Time', `${process.uptime().toFixed(1)} s`];
  for (const [label, value] of [...rows, time]) if (value) print(`${label.padEnd(11)} ${value}`);
}

export function shownPath(path: string): string {
  return isWithin('.', path) ? relative('.', path) || '.' : path;
}

/** The commands that are npm scripts, both in the checkout and in an archive made by `init`. */
const SCRIPTS = new Set(['build', 'ingest', 'preview', 'dev']);

/** How any other command starts, by the package whose script is running. */
const LAUNCHERS = new Map([
  ['stemma', 'node scripts/stemma.mjs'],
  ['team-archive', 'npm run stemma --'],
]);

/** A command as this user would type it: through npm if they came that way, and else directly. */
export function commandLine(
  name: string,
  paths: { root: string; out?: string | undefined },
  ...flags: string[]
): string {
  const words = [
    ...(resolve(paths.root) === resolve('.') ? [] : ['--root', quotePath(paths.root)]),
    ...(paths.out === undefined ? [] : ['--out', quotePath(paths.out)]),
    ...flags,
  ];
  const launcher = LAUNCHERS.get(process.env.npm_package_name ?? '');
  if (!launcher || !SCRIPTS.has(name)) return [launcher ?? 'stemma', name, ...words].join(' ');
  return ['npm run', name, ...(words.length > 0 ? ['--', ...words] : [])].join(' ');
}

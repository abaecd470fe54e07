import { formatBytes } from '../../src/util/format.ts';
import type { Cost } from './measure.ts';
import type { Sample } from './site.ts';

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export const medianTime = (costs: Cost[]): number => median(costs.map(({ seconds }) => seconds));

export const medianCpu = (samples: Sample[]): number =>
  median(samples.map(({ cpuSeconds }) => cpuSeconds));

const time = (seconds: number) => `${seconds.toFixed(2)} s`;
const peak = (costs: Cost[]) => formatBytes(Math.max(...costs.map(({ memory }) => memory)));
const row = (...cells: string[]) => `| ${cells.join(' | ')} |`;

export const CASES_HEAD = [
  row('Case', 'Input', 'Runs', 'Time', 'CPU', 'Floor', 'Times the floor', 'Peak memory'),
  row('---', ...Array<string>(7).fill('--:')),
];

export const STAGES_HEAD = [
  row('Case', 'Stage', 'Time', 'Peak memory'),
  row('---', '---', '--:', '--:'),
];

export function caseRow(title: string, samples: Sample[]): string {
  const floor = median(samples.map((sample) => sample.floor));
  return row(
    title,
    formatBytes(median(samples.map(({ inputBytes }) => inputBytes))),
    String(samples.length),
    time(medianTime(samples)),
    time(medianCpu(samples)),
    time(floor),
    (medianTime(samples) / floor).toFixed(1),
    peak(samples),
  );
}

export function stageRows(title: string, samples: Sample[]): string[] {
  const names = new Set(samples.flatMap(({ stages }) => [...stages.keys()]));
  return [...names].map((name, at) => {
    const costs = samples.flatMap(({ stages }) => stages.get(name) ?? []);
    return row(at === 0 ? title : '', name, time(medianTime(costs)), peak(costs));
  });
}

// Times a Node program and each stage that it announces, and samples its memory from Linux's /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

export interface Cost {
  seconds: number;
  /** The most that was resident at once, in the process and all below it. */
  memory: number;
}

export interface Measured extends Cost {
  /** Processor time, in the process and in those that it waited for. */
  cpuSeconds: number;
  /** Each lasts until the next is announced. */
  stages: Map<string, Cost>;
  stdout: string;
}

const SAMPLE_MS = 25;
const STAGE_LINE = /^([A-Z][A-Za-z ,]+)(?:: [\d,]+)?$/;

function statusOf(pid: number, field: 'PPid' | 'VmRSS'): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'latin1');
    return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
  } catch {
    // It has ended since it was listed.
    return 0;
  }
}

/** Of the children that have ended. Linux counts it in hundredths of a second. */
function childrensCpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'latin1').split(') ').at(-1)?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

function memorySampler(root: number): () => number {
  // Remembered, so that sampling takes little from the cores that are being measured.
  const known = new Map([
    [0, false],
    [root, true],
  ]);
  const isInTree = (pid: number): boolean => {
    const answer = known.get(pid) ?? isInTree(statusOf(pid, 'PPid'));
    known.set(pid, answer);
    return answer;
  };
  return () =>
    readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && isInTree(pid))
      .reduce((bytes, pid) => bytes + statusOf(pid, 'VmRSS') * 1024, 0);
}

export async function measure(args: string[]): Promise<Measured> {
  const cpuBefore = childrensCpuSeconds();
  let since = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  const stop = () => child.kill();
  process.prependOnceListener('exit', stop);

  let stage: Cost = { seconds: 0, memory: 0 };
  const stages = new Map([['Starting', stage]]);
  const resident = memorySampler(child.pid ?? 0);
  const sample = () => {
    const now = performance.now();
    stage.seconds += (now - since) / 1000;
    stage.memory = Math.max(stage.memory, resident());
    since = now;
  };
  const timer = setInterval(sample, SAMPLE_MS);

  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  createInterface(child.stderr).on('line', (line) => {
    stderr += `${line}\n`;
    const name = STAGE_LINE.exec(line)?.[1];
    if (name === undefined) return;
    sample();
    stage = stages.get(name) ?? { seconds: 0, memory: 0 };
    stages.set(name, stage);
    sample();
  });
  await once(child, 'close');
  sample();
  clearInterval(timer);
  process.off('exit', stop);
  if (child.exitCode !== 0) {
    const end = child.signalCode ?? `code ${child.exitCode ?? ''}`;
    throw new Error(`node ${args.join(' ')} ended with ${end}:\n${stderr}`);
  }

  const costs = [...stages.values()];
  return {
    seconds: costs.reduce((all, { seconds }) => all + seconds, 0),
    memory: Math.max(...costs.map(({ memory }) => memory)),
    cpuSeconds: childrensCpuSeconds() - cpuBefore,
    stages,
    stdout,
  };
}

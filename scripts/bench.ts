// Measures whole commands, and prints Markdown. docs/performance.md gives the figures.
import { existsSync, mkdtempSync, statSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { remove } from '../src/util/files.ts';
import { casesOf, type Case } from './bench/cases.ts';
import { Inputs } from './bench/inputs.ts';
import { measure } from './bench/measure.ts';
import {
  caseRow,
  CASES_HEAD,
  medianCpu,
  medianTime,
  stageRows,
  STAGES_HEAD,
} from './bench/report.ts';
import { STEMMA, type Sample } from './bench/site.ts';

const USAGE = `Usage: npm run bench -- [FLAGS]
  --source DIR   a real archive, in place of the generated one
  --cases A,B    of cold, unchanged, new, clone, cached, tenfold, tenfold-new, long, progress,
                 chain, long-chain, many and many-new; only if named, huge and huge-new
  --beside DIR   another checkout of Stemma, to measure in turn with this one
  --keep DIR     builds there, and leaves the archives
  --runs N       runs of each case (default: 3 of the quick ones, and 1 of the others)
  --scale N      multiplies the size of what is generated, such as 0.01 for a quick check
  --inputs DIR   keeps the generated inputs there, and reuses them`;

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readFlags() {
  const text = { type: 'string' } as const;
  try {
    return parseArgs({
      options: {
        source: text,
        cases: text,
        runs: text,
        scale: text,
        inputs: text,
        beside: text,
        keep: text,
      },
    }).values;
  } catch (error) {
    return refuse(String(error));
  }
}

/** Of a `.claude` folder, only the sessions are copied and counted. */
function sessionsIn(source: string): string {
  if (!statSync(source, { throwIfNoEntry: false })?.isDirectory())
    refuse(`${source} is not a folder.`);
  return existsSync(join(source, 'projects')) ? resolve(source, 'projects') : resolve(source);
}

const flags = readFlags();
const scale = Number(flags.scale ?? 1);
if (!(scale > 0)) refuse('--scale takes a number above 0.');
if (!/^[1-9]\d*$/.test(flags.runs ?? '1')) refuse('--runs takes a whole number above 0.');
if (process.platform !== 'linux') refuse('Memory is read from /proc, so this needs Linux.');

const folder = mkdtempSync(join(tmpdir(), 'stemma-bench-'));
process.on('exit', () => remove(folder));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const source = flags.source === undefined ? undefined : sessionsIn(flags.source);
const inputs = new Inputs(resolve(flags.inputs ?? join(folder, 'inputs')), scale, source);
const archives = resolve(flags.keep ?? folder);
const cases = casesOf(inputs, archives);
const chosen =
  flags.cases?.split(',') ?? [...cases.keys()].filter((name) => !name.startsWith('huge'));
for (const name of chosen) if (!cases.has(name)) refuse(`There is no case "${name}".`);

const versions = new Map([['', cases]]);
if (flags.beside !== undefined) {
  const other = resolve(flags.beside, 'scripts/stemma.mjs');
  if (!existsSync(other)) refuse(`${flags.beside} is not a checkout of Stemma.`);
  await measure([other, '--version']);
  versions.set(', by the other checkout', casesOf(inputs, join(archives, 'beside'), other));
}

// Compiling happens once, at installation, and is no part of a build.
await measure([STEMMA, '--version']);
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model ?? 'a processor'}. Times are medians, and memory is the most of any run, in all processes together.\n`,
);
console.log(CASES_HEAD.join('\n'));

const results = new Map<Case, Sample[]>();
const stages = [...STAGES_HEAD];
const remarks: string[] = [];

async function report(one: Case, own: Map<string, Case>, suffix: string): Promise<void> {
  const title = one.title + suffix;
  const samples: Sample[] = [];
  try {
    while (samples.length < Number(flags.runs ?? one.runs)) samples.push(await one.sample());
  } catch (error) {
    // The other cases' figures are still worth having.
    remarks.push(`- ${title}: failed. ${String(error)}`);
    process.exitCode = 1;
    return;
  }
  results.set(one, samples);
  console.log(caseRow(title, samples));
  stages.push(...stageRows(title, samples));
  const against = own.get(one.against ?? '');
  const other = against && results.get(against);
  if (other) {
    const ratio = (of: (some: Sample[]) => number) => (of(samples) / of(other)).toFixed(2);
    remarks.push(
      `- ${title}: ${ratio(medianTime)} times as long as "${against.title}", with ${ratio(medianCpu)} times the CPU.`,
    );
  }
  if (one.remark) remarks.push(`- ${title}: ${await one.remark()}.`);
}

for (const name of cases.keys()) {
  for (const [suffix, own] of versions) {
    const one = own.get(name);
    if (one && chosen.includes(name)) await report(one, own, suffix);
  }
}
console.log(['', ...stages, '', ...remarks].join('\n'));

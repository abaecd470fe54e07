// Measures whole commands, and prints Markdown. docs/performance.md gives the figures.
import { existsSync, mkdtempSync, statSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { remove } from '../src/util/files.ts';
import { casesOf } from './bench/cases.ts';
import { Inputs } from './bench/inputs.ts';
import { measure } from './bench/measure.ts';
import { caseRow, CASES_HEAD, medianTime, stageRows, STAGES_HEAD } from './bench/report.ts';
import { STEMMA, type Sample } from './bench/site.ts';

const USAGE = `Usage: npm run bench -- [FLAGS]
  --source DIR   a real archive, in place of the generated one
  --cases A,B    of cold, unchanged, new, tenfold, tenfold-new, long, progress and many
  --runs N       runs of each case (default: 3 of the first three, and 1 of the others)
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
      options: { source: text, cases: text, runs: text, scale: text, inputs: text },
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
const cases = casesOf(inputs, folder);
const chosen = flags.cases?.split(',') ?? [...cases.keys()];
for (const name of chosen) if (!cases.has(name)) refuse(`There is no case "${name}".`);

// Compiling happens once, at installation, and is no part of a build.
await measure([STEMMA, '--version']);
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model ?? 'a processor'}. Times are medians, and memory is the most of any run, in all processes together.\n`,
);
console.log(CASES_HEAD.join('\n'));

const results = new Map<string, Sample[]>();
const stages = [...STAGES_HEAD];
const remarks: string[] = [];
for (const [name, { title, runs, sample, against, remark }] of cases) {
  if (!chosen.includes(name)) continue;
  const samples: Sample[] = [];
  try {
    while (samples.length < Number(flags.runs ?? runs)) samples.push(await sample());
  } catch (error) {
    // The other cases' figures are still worth having.
    remarks.push(`- ${title}: failed. ${String(error)}`);
    process.exitCode = 1;
    continue;
  }
  results.set(name, samples);
  console.log(caseRow(title, samples));
  stages.push(...stageRows(title, samples));
  const other = results.get(against ?? '');
  if (other) {
    const ratio = (medianTime(samples) / medianTime(other)).toFixed(2);
    remarks.push(
      `- ${title}: ${ratio} times as long as "${cases.get(against ?? '')?.title ?? ''}".`,
    );
  }
  if (remark) remarks.push(`- ${title}: ${await remark()}.`);
}
console.log(['', ...stages, '', ...remarks].join('\n'));

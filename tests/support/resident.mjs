// Runs the compiled command again and again in one process, for `residents.ts`.
import { fileURLToPath } from 'node:url';
import { compiledEntry } from '../../scripts/compile.mjs';

const entry = await compiledEntry();
const script = fileURLToPath(new URL('../../scripts/stemma.mjs', import.meta.url));
let runs = 0;
let hadWorkers = false;

process.on('worker', () => (hadWorkers = true));
process.on('disconnect', () => process.exit());
process.on('message', async ({ args, cwd }) => {
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output))
    process[name].write = (text) => Boolean((output[name] += text));
  process.stdout.removeAllListeners('error');
  process.chdir(cwd);
  process.argv = [process.execPath, script, ...args];
  process.exitCode = 0;
  // A new address runs the entry again, while all that it imports stays loaded.
  await import(`${entry}?run=${(runs += 1)}`);
  // Starting workers changes V8's flags for good, and bundling an `.mdx` note the environment.
  const isSpent = hadWorkers || 'ASTRO_TELEMETRY_DISABLED' in process.env;
  process.send({ result: { code: process.exitCode, ...output }, isSpent });
});
process.send('ready');

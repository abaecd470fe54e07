// Runs the real command. Every run gets scratch folders, so none can read the machine's own sessions.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inject } from 'vitest';
import { filesBelow } from '../../src/util/files.ts';
import { runInResident } from './residents.ts';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** A new, empty folder, removed when the tests end. */
export function scratch() {
  return mkdtempSync(join(inject('scratch'), 'case-'));
}

export function start(args, { cwd = scratch(), env = {} } = {}) {
  return spawn(process.execPath, [join(checkout, 'scripts/stemma.mjs'), ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: scratch(), CLAUDE_CONFIG_DIR: scratch(), ...env },
  });
}

/** These read no input, end by themselves, and leave their process as it was. */
const REPEATABLE = ['build', 'digest', 'ingest', 'list', 'search', 'lineage', 'export', 'remove'];

/**
 * Starting Node and loading the program is most of a small run, so these commands reuse a process.
 * With `env`, even an empty one, a run has a new process.
 */
export async function stemma(args, { input = '', ...options } = {}) {
  if (REPEATABLE.includes(args[0]) && !options.env)
    return runInResident(args, options.cwd ?? scratch(), scratch);
  const child = start(args, options);
  const result = { code: 0, stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (result.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (result.stderr += text));
  child.stdin.end(input);
  [result.code] = await once(child, 'close');
  return result;
}

/** Like `stemma`, for a run that has to succeed. */
export async function succeed(args, options) {
  const result = await stemma(args, options);
  if (result.code !== 0) throw new Error(`stemma ${args.join(' ')} failed:\n${result.stderr}`);
  return result;
}

/** Builds into a new root, or into `root`, and gives ways to read the result. */
export async function build(args = [], root = scratch(), options = {}) {
  const result = await succeed(['build', '--root', root, ...args], options);
  const dist = join(root, 'dist');
  const read = (route) => readFileSync(join(dist, route.replace(/\/$/, '/index.html')), 'utf8');
  return { ...result, root, dist, read, catalogue: JSON.parse(read('/sessions.json')) };
}

/** Every file below a folder, with its bytes. */
export function readTree(folder) {
  return Object.fromEntries(
    filesBelow(folder).map((file) => [file, readFileSync(join(folder, file), 'latin1')]),
  );
}

/** Starts `preview` or `dev` on a free port. */
export async function serve(root, command = ['preview']) {
  const child = start([...command, '--root', root, '--port', '0']);
  let output = '';
  const address = await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => (output += text));
    child.stdout.on('data', (text) => {
      const found = /Serving (\S+)/.exec((output += text));
      if (found) resolve(found[1]);
    });
    child.on('close', () => reject(new Error(output)));
  });
  return { address, stop: () => child.kill() };
}

import { statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { errorCode, StemmaError } from '../util/errors.ts';
import { DRAFT_SUFFIX, entriesOf, remove, writeFile } from '../util/files.ts';

const PATIENCE_MILLISECONDS = 10 * 60_000;
const CLOCK_SLACK_MILLISECONDS = 10_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** After a restart, any process may have the id of the one that wrote the file. */
function isAbandoned(path: string, pid: number): boolean {
  const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  return !isRunning(pid) || written < Date.now() - uptime() * 1000 - CLOCK_SLACK_MILLISECONDS;
}

/** Deletes the files that dead runs were writing in a folder. */
export function clearDrafts(folder: string): void {
  for (const { name } of entriesOf(folder)) {
    const path = join(folder, name);
    if (name.endsWith(DRAFT_SUFFIX) && isAbandoned(path, Number(name.split('.').at(-2))))
      remove(path);
  }
}

/** Another live process's claim. Those of dead ones are cleared on the way. */
function rivalClaim(folder: string, name: string): string | undefined {
  for (const entry of entriesOf(folder)) {
    const [claimed, pid] = entry.name.split('@');
    if (claimed !== name || Number(pid) === process.pid) continue;
    const claim = join(folder, entry.name);
    if (!isAbandoned(claim, Number(pid))) return claim;
    remove(claim);
  }
  return undefined;
}

/**
 * Each contender writes a claim of its own and then looks for others, so two can never both go on,
 * and clearing a dead run's claim cannot remove a live one.
 */
export async function withLock<T>(
  folder: string,
  name: string,
  work: () => T | Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const claim = join(folder, `${name}@${process.pid}`);
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (let attempt = 0; ; attempt += 1) {
    writeFile(claim, '');
    const rival = rivalClaim(folder, name);
    if (rival === undefined) break;
    remove(claim);
    if (attempt === 0) onWait?.();
    if (Date.now() > deadline) {
      throw new StemmaError('Another run of Stemma has been using this archive for ten minutes.', {
        hint: `Wait for it to end. If there is none, delete ${rival}.`,
      });
    }
    await setTimeout(20 + Math.random() * 80);
  }
  try {
    return await work();
  } finally {
    remove(claim);
  }
}

import { statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { errorCode, StemmaError } from '../util/errors.ts';
import { DRAFT_SUFFIX, entriesOf, remove, writeFile } from '../util/files.ts';

const TIMEOUT_MILLISECONDS = 10 * 60_000;
const CLOCK_SLACK_MILLISECONDS = 10_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/**
 * Whether the file's writer is gone. Its process id may be in use again: by any process after a
 * reboot, and by this one in a container, where every run gets the same id.
 */
function isAbandoned(path: string, pid: number): boolean {
  const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  if (pid === process.pid) return written < Date.now() - process.uptime() * 1000;
  return !isRunning(pid) || written < Date.now() - uptime() * 1000 - CLOCK_SLACK_MILLISECONDS;
}

/** Deletes the drafts that killed runs left in a folder. See `writeAtomically`. */
export function clearDrafts(folder: string): void {
  for (const { name } of entriesOf(folder)) {
    const path = join(folder, name);
    if (name.endsWith(DRAFT_SUFFIX) && isAbandoned(path, Number(name.split('.').at(-2))))
      remove(path);
  }
}

const foldersInUse = new Set<string>();

// A worker that is stopped leaves its claim behind. In `stemma dev` its process lives on, so the
// claim would never count as abandoned.
process.on('worker', (worker) => {
  const ending = `@${process.pid}@${worker.threadId}`;
  worker.once('exit', () => {
    for (const folder of foldersInUse)
      for (const { name } of entriesOf(folder))
        if (name.endsWith(ending)) remove(join(folder, name));
  });
});

/** Finds another live claim on the lock, and deletes the claims of dead processes. */
function otherClaim(folder: string, name: string, own: string): string | undefined {
  for (const entry of entriesOf(folder)) {
    const [claimed, pid] = entry.name.split('@');
    const claim = join(folder, entry.name);
    if (claimed !== name || claim === own) continue;
    if (!isAbandoned(claim, Number(pid))) return claim;
    remove(claim);
  }
  return undefined;
}

/**
 * Runs `work` under a lock. Each holder writes a claim file of its own and then looks for others,
 * so two never hold the lock at once, and deleting a dead run's claim cannot remove a live one.
 */
export async function withLock<T>(
  folder: string,
  name: string,
  work: () => T | Promise<T>,
  onWait?: () => void,
): Promise<T> {
  foldersInUse.add(folder);
  // Workers share their process's id, and two of them may be given files of one session.
  const claim = join(folder, `${name}@${process.pid}@${threadId}`);
  const deadline = Date.now() + TIMEOUT_MILLISECONDS;
  for (let attempt = 0; ; attempt += 1) {
    writeFile(claim, '');
    const other = otherClaim(folder, name, claim);
    if (other === undefined) break;
    remove(claim);
    if (attempt === 0) onWait?.();
    if (Date.now() > deadline) {
      throw new StemmaError('Another run of Stemma has been using this archive for ten minutes.', {
        hint: `Wait for it to end. If there is none, delete ${other}.`,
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

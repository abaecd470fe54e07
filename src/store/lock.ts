import { statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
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

/** Whether the file's writer is gone. After a reboot its process id may belong to another process. */
function isAbandoned(path: string, pid: number): boolean {
  const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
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

/** Finds another running process's claim on the lock, and deletes the claims of dead processes. */
function otherClaim(folder: string, name: string): string | undefined {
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
 * Runs `work` under a lock. Each process writes a claim file of its own and then looks for others,
 * so two never hold the lock at once, and deleting a dead run's claim cannot remove a live one.
 */
export async function withLock<T>(
  folder: string,
  name: string,
  work: () => T | Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const claim = join(folder, `${name}@${process.pid}`);
  const deadline = Date.now() + TIMEOUT_MILLISECONDS;
  for (let attempt = 0; ; attempt += 1) {
    writeFile(claim, '');
    const other = otherClaim(folder, name);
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

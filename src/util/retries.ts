// On Windows, a virus scanner or an indexer holds a new file for a moment, and until it lets go the
// file and the folders above it cannot be renamed or deleted.
import { retryifySync } from 'stubborn-utils';
import { errorCode } from './errors.ts';

const PASSING_FAULTS = new Set(['EACCES', 'EBUSY', 'ENOTEMPTY', 'EPERM']);

/** Elsewhere these faults pass only on a Windows disk, as under WSL, so a lasting one is told sooner. */
const timeout = process.platform === 'win32' ? 10_000 : 1000;

/** Repeats a change to the disk while another program may be holding the file. */
export function withRetries(change: () => void): void {
  const isRetriable = (error: unknown) => PASSING_FAULTS.has(errorCode(error) ?? '');
  retryifySync(change, { isRetriable })({ timeout })();
}

// The sources that code tells apart. A session's source is stored with it, so these never change.
import { hashValue } from '../util/ids.ts';

export const CLAUDE_CODE = 'claude-code';
export const PRINT_SOURCE = 'claude-print';
/** A project's memory is stored in the form of a session, whose only calls write its files. */
export const MEMORY_SOURCE = 'claude-memory';

/** Each person's is their own, so that no stored file is shared between teammates. */
export function memoryId(author: string, project: string): string {
  return `memory-${hashValue([author, project]).slice(0, 16)}`;
}

export function isMemoryId(id: string): boolean {
  return /^memory-[0-9a-f]{16}$/.test(id);
}

import type { Session } from '../archive/archive.ts';
import { dayOf } from '../util/days.ts';
import { shortId } from '../util/format.ts';

/** A letter takes up to four bytes, and file systems allow a name 255. */
const LONGEST_TITLE = 50;

/**
 * A download's name without its extension. It has only letters, digits and hyphens, and
 * starts with the date, so it is never one that Windows reserves, such as `con`.
 */
export function downloadName({
  id,
  title,
  startedAt,
}: Pick<Session, 'id' | 'title' | 'startedAt'>): string {
  const words = title
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  const letters = Array.from(words?.join('-') ?? '');
  const start = letters.slice(0, LONGEST_TITLE).join('');
  const name = letters.length > LONGEST_TITLE ? start.replace(/-[^-]{0,15}$/u, '') : start;
  const day = startedAt ? dayOf(startedAt) : undefined;
  return `${day ?? 'undated'}-${name || shortId(id)}`;
}

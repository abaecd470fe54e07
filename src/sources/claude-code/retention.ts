// Claude Code deletes a session some days after its file was last written.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DAY } from '../../util/days.ts';
import { readText } from '../../util/files.ts';
import { asNumber, asObject, parseJson } from '../../util/json.ts';
import { ifReadable } from '../documents.ts';

const DEFAULT_DAYS = 30;

/** When a session's files are due to go. Infinity if they are not in a folder of Claude Code's. */
export function deletionTimeOf(files: string[]): number {
  const main = files.find((file) => basename(dirname(dirname(file))) === 'projects');
  if (main === undefined) return Infinity;
  const settings = join(main, '..', '..', '..', 'settings.json');
  const { cleanupPeriodDays } = asObject(ifReadable(() => parseJson(readText(settings))));
  return statSync(main).mtimeMs + (asNumber(cleanupPeriodDays) ?? DEFAULT_DAYS) * DAY;
}

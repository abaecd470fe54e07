import { applyPatch, diffLines } from 'diff';
import { countLines, unixLines } from '../util/text.ts';
import type { FileChange } from './actions.ts';

export interface Hunk {
  /** `@@ -a,b +c,d @@`, or `@@` alone when the lines are unknown. */
  header: string;
  lines: string[];
}

export interface LineCounts {
  added: number;
  removed: number;
}

// A bound in steps, not milliseconds, so that every machine builds the same page.
export const MAX_EDIT_LENGTH = 600;

function terminated(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function marked(mark: string, text: string): string[] {
  const lines = text.split('\n').slice(0, -1);
  return lines.map((line) => mark + line);
}

export function hunkBetween(oldText: string, newText: string): Hunk {
  // A line break that only one side ends with is a change, and shows as an empty line.
  const isUneven = oldText && newText && oldText.endsWith('\n') !== newText.endsWith('\n');
  const before = isUneven ? `${unixLines(oldText)}\n` : terminated(unixLines(oldText));
  const after = isUneven ? `${unixLines(newText)}\n` : terminated(unixLines(newText));
  const changes = diffLines(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  const lines = changes?.flatMap(({ added, removed, value }) =>
    marked(added ? '+' : removed ? '-' : ' ', value),
  );
  return { header: '@@', lines: lines ?? [...marked('-', before), ...marked('+', after)] };
}

/** What a call asked for, one hunk for each replacement. */
export function requestedHunks({ edit }: FileChange): Hunk[] {
  if (edit.type !== 'replace') return [];
  return edit.replacements.map(({ before, after }) => hunkBetween(before, after));
}

export function countChanges(hunks: Hunk[]): LineCounts {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
  return { added: count('+'), removed: count('-') };
}

/** As in a unified diff. */
export function hunksText(hunks: Hunk[]): string {
  return hunks.flatMap(({ header, lines }) => [header, ...lines]).join('\n');
}

/** A text with a unified diff applied. Undefined if the diff does not fit. */
export function patched(text: string, diff: string): string | undefined {
  try {
    const result = applyPatch(text, diff);
    return result === false ? undefined : result;
  } catch {
    // Redaction can leave a hunk with fewer lines than its header counts.
    return undefined;
  }
}

/** Taken from the call's records, and never guessed. */
export function linesChanged(change: FileChange): LineCounts {
  const { edit, hunks, original, amended } = change;
  if (hunks ?? edit.type === 'replace') return countChanges(hunks ?? requestedHunks(change));
  const text = edit.type === 'write' ? (amended?.text ?? edit.text) : undefined;
  if (edit.type === 'cell' && !edit.isDeleted)
    return { added: countLines(edit.text ?? ''), removed: 0 };
  if (typeof original !== 'object') return { added: countLines(text ?? ''), removed: 0 };
  // If an earlier edit left the original and no patch is recorded, the write changed nothing.
  return countChanges('text' in original ? [hunkBetween(original.text, text ?? '')] : []);
}

import { diffLines } from 'diff';
import { replacementsOf } from '../../model/edits.ts';
import { asArray, asNumber, asObject, type Json } from '../../util/json.ts';
import { unixLines } from '../../util/text.ts';
import type { ToolCall } from '../types.ts';

export interface Hunk {
  /** `@@ -a,b +c,d @@`, or `@@` alone when the lines are unknown. */
  header: string;
  lines: string[];
}

function recordedHunk(value: Json): Hunk | undefined {
  const { oldStart, oldLines, newStart, newLines, lines } = asObject(value);
  const range = [oldStart, oldLines, newStart, newLines].flatMap((n) => asNumber(n) ?? []);
  const texts = asArray(lines).filter((line) => typeof line === 'string');
  if (range.length < 4 || texts.length === 0 || texts.length < asArray(lines).length) return;
  return {
    header: `@@ -${range.slice(0, 2).join()} +${range.slice(2).join()} @@`,
    lines: texts.map((line) => line.replace(/\r$/, '')),
  };
}

/** The `structuredPatch`. Undefined when it is missing, empty or damaged in any part. */
export function recordedHunksOf(call: ToolCall): Hunk[] | undefined {
  const hunks = asArray(call.result?.twin.structuredPatch).map(recordedHunk);
  return hunks.length > 0 && hunks.every((hunk) => hunk !== undefined) ? hunks : undefined;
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

/** What an Edit or MultiEdit asked for, one hunk a replacement. */
export function requestedHunksOf(call: ToolCall): Hunk[] {
  return replacementsOf(call.input).map(({ before, after }) => hunkBetween(before, after));
}

export function countChanges(hunks: Hunk[]): { added: number; removed: number } {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
  return { added: count('+'), removed: count('-') };
}

/** As in a unified diff. */
export function hunksText(hunks: Hunk[]): string {
  return hunks.flatMap(({ header, lines }) => [header, ...lines]).join('\n');
}

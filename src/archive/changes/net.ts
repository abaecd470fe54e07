// A file's net diff over several edits, with the edits that each hunk comes from.
import { diffArrays, structuredPatch } from 'diff';
import type { Hunk } from '../../model/hunks.ts';
import { distinct } from '../../util/collections.ts';
import { recordedHunks, type FileEdit } from './edits.ts';

export interface TracedHunk extends Hunk {
  edits: FileEdit[];
}

export interface NetChange {
  path: string;
  isNew: boolean;
  /** Why there is no net diff. The hunks are then each edit's own, in order. */
  gap: 'unknown' | 'outside' | undefined;
  hunks: TracedHunk[];
}

/** A bound in steps, so that every machine builds the same page. Past it, a file counts as rewritten. */
const MOST_STEPS = 2000;
const NO_LINE_BREAK = '\\ No newline at end of file';

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function marked(sign: string, text: string): string[] {
  const lines = linesOf(text).map((line) => sign + line.replace(/\n$/, ''));
  return text === '' || text.endsWith('\n') ? lines : [...lines, NO_LINE_BREAK];
}

interface PlacedHunk extends Hunk {
  oldStart: number;
  newStart: number;
}

function hunksBetween(before: string, after: string): PlacedHunk[] {
  if (before === after) return [];
  const options = { context: 3, maxEditLength: MOST_STEPS };
  const patch =
    before && after ? structuredPatch('', '', before, after, '', '', options) : undefined;
  const [oldLines, newLines] = [linesOf(before).length, linesOf(after).length];
  const whole = () => ({
    oldStart: 1,
    newStart: 1,
    oldLines,
    newLines,
    lines: [...marked('-', before), ...marked('+', after)],
  });
  return (patch?.hunks ?? [whole()]).map(({ oldStart, newStart, lines, ...counts }) => {
    // An empty range is numbered by the line before it.
    const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
    const header = `@@ -${range(oldStart, counts.oldLines)} +${range(newStart, counts.newLines)} @@`;
    return { header, lines, oldStart, newStart };
  });
}

/** For each line at the end, the edit that wrote it; and for each at the start, the one that removed it. */
function blame(start: string, edits: FileEdit[]) {
  let lines = linesOf(start);
  /** A number stands for that line of the start. */
  let origins: (FileEdit | number)[] = lines.map((_, at) => at);
  const removers = new Map<FileEdit | number | undefined, FileEdit>();
  for (const edit of edits) {
    const next = linesOf(edit.after ?? '');
    const changes = diffArrays(lines, next, { maxEditLength: MOST_STEPS }) ?? [
      { added: false, removed: true, count: lines.length },
      { added: true, removed: false, count: next.length },
    ];
    let at = 0;
    origins = changes.flatMap(({ added, removed, count }) => {
      if (added) return Array<FileEdit>(count).fill(edit);
      const own = origins.slice(at, (at += count));
      if (!removed) return own;
      for (const origin of own) removers.set(origin, edit);
      return [];
    });
    lines = next;
  }
  return { origins, removers };
}

function traced(start: string, end: string, edits: FileEdit[]): TracedHunk[] {
  const hunks = hunksBetween(start, end);
  if (edits.length === 1) return hunks.map(({ header, lines }) => ({ header, lines, edits }));
  const { origins, removers } = blame(start, edits);
  return hunks.map(({ header, lines, oldStart, newStart }) => {
    let [old, current] = [oldStart - 1, newStart - 1];
    const behind = lines.map((line) => {
      if (line.startsWith('-')) return removers.get(old++);
      if (line.startsWith('+')) return origins[current++];
      if (line.startsWith(' ')) [old, current] = [old + 1, current + 1];
      return undefined;
    });
    const found = new Set(distinct(behind));
    const own = edits.filter((edit) => found.has(edit));
    // Two diffs can pair equal lines differently, and then no one edit is known.
    return { header, lines, edits: own.length > 0 ? own : edits };
  });
}

export function ownHunks(edit: FileEdit): Hunk[] {
  const { before, after } = edit;
  return before === undefined || after === undefined
    ? recordedHunks(edit)
    : hunksBetween(before, after);
}

export function netChange(path: string, edits: FileEdit[]): NetChange {
  const [start, end] = [edits[0]?.before, edits.at(-1)?.after];
  const isNew = edits[0]?.file.isNew ?? false;
  const isKnown = edits.every(({ before, after }) => before !== undefined && after !== undefined);
  const isUnbroken = edits.every(({ before }, at) => at === 0 || before === edits[at - 1]?.after);
  if (start !== undefined && end !== undefined && isKnown && isUnbroken)
    return { path, isNew, gap: undefined, hunks: traced(start, end, edits) };
  const hunks = edits.flatMap((edit) =>
    ownHunks(edit).map(({ header, lines }) => ({ header, lines, edits: [edit] })),
  );
  return { path, isNew, gap: isKnown ? 'outside' : 'unknown', hunks };
}

// How a change to files is shown.
import {
  changesMade,
  type Block,
  type Change,
  type FileChange,
  type Replacement,
} from '../../model/actions.ts';
import {
  hunkBetween,
  hunksText,
  linesChanged,
  requestedHunks,
  type Hunk,
  type LineCounts,
} from '../../model/hunks.ts';
import { sum } from '../../util/collections.ts';
import { formatNumber } from '../../util/format.ts';
import { extensionOf, pathFrom } from '../../util/paths.ts';
import { unixLines } from '../../util/text.ts';
import type { Presentation } from './present.ts';

function diffBlocks(hunks: Hunk[], label?: string): Block[] {
  const text = hunksText(hunks);
  return text ? [{ type: 'diff', ...(label ? { label } : {}), text }] : [];
}

/** The recorded patch, with whatever the call quoted beyond that patch's context. */
function replacementBlocks(file: FileChange, replacements: Replacement[]): Block[] {
  const { hunks, amended } = file;
  if (!hunks) return diffBlocks(requestedHunks(file));
  if (amended)
    return [...diffBlocks(requestedHunks(file), 'Proposed'), ...diffBlocks(hunks, 'As amended')];

  const missingFrom = (shown: Hunk[]) =>
    replacements.filter(({ before, after }) => !showsAll(shown, before) || !showsAll(shown, after));
  const missing = missingFrom(hunks);
  if (missing.length === 0) return diffBlocks(hunks);

  const [only] = replacements;
  const isSingle = only && replacements.length === 1 && !only.everywhere;
  const wide = isSingle ? widen(hunks, unixLines(only.before)) : undefined;
  if (wide && missingFrom([wide]).length === 0) return diffBlocks([wide]);
  const requested = missing.map(({ before, after }) => hunkBetween(before, after));
  return [...diffBlocks(hunks), ...diffBlocks(requested, 'As requested')];
}

function fileBlocks(file: FileChange): Block[] {
  const { edit, hunks = [], amended } = file;
  if (edit.type === 'replace') return replacementBlocks(file, edit.replacements);
  if (edit.type === 'delete') return diffBlocks(hunks);
  if (edit.type === 'cell')
    return edit.text
      ? [{ type: 'code', label: 'Cell', language: edit.language, text: edit.text }]
      : [];
  const language = extensionOf(file.path);
  const whole = (label: string, text: string | undefined): Block[] =>
    text ? [{ type: 'code', label, text, language, firstLine: 1 }] : [];
  const rewritten = amended?.text === edit.text ? undefined : amended?.text;
  return [
    ...diffBlocks(hunks, 'Changes'),
    ...whole(rewritten === undefined ? 'Content' : 'Proposed', edit.text),
    ...whole('As amended', rewritten),
  ];
}

function describeCounts(change: Change): string | undefined {
  const made = changesMade(change).filter(({ edit }) => edit.type !== 'cell');
  if (made.length === 0) return undefined;
  const counts = made.map(linesChanged);
  const total = (side: keyof LineCounts) => formatNumber(sum(counts, (lines) => lines[side]));
  return `+${total('added')} −${total('removed')}${made.some(({ amended }) => amended) ? ', amended' : ''}`;
}

export function presentChange(change: Change, directory: string | null): Presentation {
  const { files } = change;
  const name = (path: string) => pathFrom(directory, path);
  // A single file that is neither moved nor deleted needs no heading: the subject names it.
  const heading = ({ path, movedFrom, edit }: FileChange): Block[] => {
    const field: [string, string] = movedFrom
      ? ['Moved', `${name(movedFrom)} → ${name(path)}`]
      : [edit.type === 'delete' ? 'Deleted' : 'File', name(path)];
    return files.length > 1 || field[0] !== 'File' ? [{ type: 'fields', fields: [field] }] : [];
  };
  return {
    ...(files.length > 1
      ? { subject: files.map(({ path }) => name(path)).join(', ') }
      : { path: files[0]?.path ?? '' }),
    outcome: describeCounts(change),
    lead: files.flatMap((file) => [...heading(file), ...fileBlocks(file)]),
  };
}

/** The context that a recorded patch has. An edit's input may quote many more lines. */
const CONTEXT_LINES = 3;

interface PatchLine {
  /** The line, starting with its diff sign. */
  line: string;
  /** The line's number in the old file. An added line has the number of the next old line. */
  at: number;
}

function rowsOf({ header, lines }: Hunk): PatchLine[] {
  let at = Number(/-(\d+)/.exec(header)?.[1]);
  return lines.map((line) => ({ line, at: isOld(line) ? at++ : at }));
}

function isOld(line: string): boolean {
  return line.startsWith(' ') || line.startsWith('-');
}

/** A recorded patch has spaces in place of leading tabs, so added context must match that. */
function withSpaces(line: string): string {
  return line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length));
}

/** Whether the hunks show every line of a quoted text, whose ends may be parts of lines. */
function showsAll(hunks: Hunk[], text: string): boolean {
  const shown = hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1).trim()));
  const whole = new Set(shown);
  return text.split('\n').every((quoted, index, all) => {
    const line = quoted.trim();
    if (line === '' || whole.has(line)) return true;
    return (index === 0 || index === all.length - 1) && shown.some((row) => row.includes(line));
  });
}

/** How many patch lines match if `quoted` begins at line `start`. Zero if any line differs. */
function matchingLines(quoted: string[], start: number, old: PatchLine[]): number {
  let matching = 0;
  for (const { line, at } of old) {
    const [text, part] = [line.slice(1).trim(), quoted[at - start]?.trim()];
    if (part === undefined) continue;
    const isCutStart = at === start && text.endsWith(part);
    const isCutEnd = at === start + quoted.length - 1 && text.startsWith(part);
    if (part !== text && !isCutStart && !isCutEnd) return 0;
    if (part !== '') matching += 1;
  }
  return matching;
}

/** The old file's line number where `quoted` begins, if one place fits better than all others. */
function locate(quoted: string[], old: PatchLine[]): number | undefined {
  const [first, last] = [old[0]?.at ?? 1, old.at(-1)?.at ?? 0];
  // Hunks further apart than this cannot come from a single replacement.
  if (last - first > quoted.length + 4 * CONTEXT_LINES) return undefined;
  let best: { start?: number; matching: number } = { matching: 0 };
  for (let offset = 1 - quoted.length; offset <= last - first; offset += 1) {
    const start = first + offset;
    const matching = start > 0 ? matchingLines(quoted, start, old) : 0;
    if (matching > best.matching) best = { start, matching };
    else if (matching === best.matching) best = { matching };
  }
  return best.start;
}

/** Joins one replacement's hunks into one, with the rest of the replaced text as context. */
function widen(hunks: Hunk[], replaced: string): Hunk | undefined {
  const quoted = replaced.replace(/\n$/, '').split('\n');
  const rows = hunks.flatMap(rowsOf);
  const old = rows.filter(({ line }) => isOld(line));
  const start = locate(quoted, old);
  if (start === undefined) return undefined;

  const known = new Set(old.map(({ at }) => at));
  const context = quoted.map((text, index) => ({
    line: ` ${withSpaces(text)}`,
    at: start + index,
  }));
  const merged = [...rows, ...context.filter(({ at }) => !known.has(at))].sort(
    (a, b) => a.at - b.at,
  );
  const lines = merged.map(({ line }) => line);
  const firstLine = merged[0]?.at ?? start;
  const oldRows = merged.filter(({ line }) => isOld(line));
  if (oldRows.some(({ at }, index) => at !== firstLine + index)) return undefined;
  const newLines = lines.filter((line) => /^[ +]/.test(line)).length;
  const header = `@@ -${firstLine},${oldRows.length} +${firstLine},${newLines} @@`;
  return { header, lines };
}

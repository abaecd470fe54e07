// A recorded patch has three lines of context, while an edit's input may quote many more.
import type { Hunk } from '../../model/hunks.ts';

const CONTEXT_LINES = 3;

interface PatchLine {
  /** With its mark. */
  line: string;
  /** Its number in the old file; for an added line, that of the old line after it. */
  at: number;
}

function rowsOf({ header, lines }: Hunk): PatchLine[] {
  let at = Number(/-(\d+)/.exec(header)?.[1]);
  return lines.map((line) => ({ line, at: isOld(line) ? at++ : at }));
}

function isOld(line: string): boolean {
  return line.startsWith(' ') || line.startsWith('-');
}

/** A recorded patch has spaces for leading tabs, so the context that is added to it must too. */
function spaced(line: string): string {
  return line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length));
}

/** Whether the hunks show every line of a quoted text, whose ends may be parts of lines. */
export function showsAll(hunks: Hunk[], text: string): boolean {
  const shown = hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1).trim()));
  const whole = new Set(shown);
  return text.split('\n').every((quoted, index, all) => {
    const line = quoted.trim();
    if (line === '' || whole.has(line)) return true;
    return (index === 0 || index === all.length - 1) && shown.some((row) => row.includes(line));
  });
}

/** How many lines confirm that `quoted` begins at line `start`; none if any line denies it. */
function agreement(quoted: string[], start: number, old: PatchLine[]): number {
  let agreeing = 0;
  for (const { line, at } of old) {
    const [text, part] = [line.slice(1).trim(), quoted[at - start]?.trim()];
    if (part === undefined) continue;
    const isCutStart = at === start && text.endsWith(part);
    const isCutEnd = at === start + quoted.length - 1 && text.startsWith(part);
    if (part !== text && !isCutStart && !isCutEnd) return 0;
    if (part !== '') agreeing += 1;
  }
  return agreeing;
}

/** The old file's line number where `quoted` begins, if one place fits better than all others. */
function locate(quoted: string[], old: PatchLine[]): number | undefined {
  const [first, last] = [old[0]?.at ?? 1, old.at(-1)?.at ?? 0];
  // Hunks further apart than this cannot be the work of this one replacement.
  if (last - first > quoted.length + 4 * CONTEXT_LINES) return undefined;
  let best: { start?: number; agreeing: number } = { agreeing: 0 };
  for (let offset = 1 - quoted.length; offset <= last - first; offset += 1) {
    const start = first + offset;
    const agreeing = start > 0 ? agreement(quoted, start, old) : 0;
    if (agreeing > best.agreeing) best = { start, agreeing };
    else if (agreeing === best.agreeing) best = { agreeing };
  }
  return best.start;
}

/** One replacement's hunks as one, with the rest of the text it replaced as context. */
export function widen(hunks: Hunk[], replaced: string): Hunk | undefined {
  const quoted = replaced.replace(/\n$/, '').split('\n');
  const rows = hunks.flatMap(rowsOf);
  const old = rows.filter(({ line }) => isOld(line));
  const start = locate(quoted, old);
  if (start === undefined) return undefined;

  const known = new Set(old.map(({ at }) => at));
  const context = quoted.map((text, index) => ({ line: ` ${spaced(text)}`, at: start + index }));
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

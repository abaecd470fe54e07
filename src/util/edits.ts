export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  value: string;
}

/** Applies edits that are in order and do not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  const parts = edits.map(({ start, value }, at) => text.slice(edits[at - 1]?.end, start) + value);
  return parts.join('') + text.slice(edits.at(-1)?.end);
}

/** Hides `mark` within the ranges from a search, and keeps every offset. The ranges may overlap. */
export function mask(text: string, mark: string, ranges: Span[]): string {
  const isHidden = new Uint8Array(text.length);
  for (const { start, end } of ranges) isHidden.fill(1, start, end);
  return text.replaceAll(mark, (_, at: number) => (isHidden[at] ? 'x'.repeat(mark.length) : mark));
}

/** Where a pattern, which must be global, matches within a range. */
export function matchesIn(text: string, { start, end }: Span, pattern: RegExp): Span[] {
  return Array.from(text.slice(start, end).matchAll(pattern), ({ 0: found, index }) => ({
    start: start + index,
    end: start + index + found.length,
  }));
}

/** The part of an offset's line that comes before it. */
export function lineBefore(text: string, offset: number): string {
  return offset === 0 ? '' : text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
}

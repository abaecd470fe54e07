import type { Match } from './match.ts';

export type Excerpt = { text: string; isMarked: boolean }[];

const BEFORE = 70;
const LENGTH = 220;

/** Moves a cut to a space nearby, or at least off the middle of a character. */
function cutNear(text: string, at: number): number {
  if (at <= 0) return 0;
  if (at >= text.length) return text.length;
  const space = text.slice(at, at + 20).search(/\s/);
  if (space !== -1) return at + space;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at + 1 : at;
}

/** One line around a match, in pieces, so that no caller has to put markup into users' text. */
export function excerptAround(text: string, { spans, focus }: Match): Excerpt {
  const start = cutNear(text, focus.start - BEFORE);
  const end = cutNear(text, Math.max(start + LENGTH, Math.min(focus.end, start + 3 * LENGTH)));
  const pieces: Excerpt = [];
  let at = start;
  const take = (until: number, isMarked: boolean) => {
    if (until <= at) return;
    pieces.push({ text: text.slice(at, until).replace(/\s+/g, ' '), isMarked });
    at = until;
  };
  if (start > 0) pieces.push({ text: '…', isMarked: false });
  for (const span of spans.filter((span) => span.start < end)) {
    take(span.start, false);
    take(Math.min(span.end, end), true);
  }
  take(end, false);
  if (end < text.length) pieces.push({ text: '…', isMarked: false });
  return pieces;
}

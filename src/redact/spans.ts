import type { Span } from '../util/edits.ts';

/** Something to redact. The kind names it in its marker. */
export interface Finding extends Span {
  kind: string;
}

/** Joins the texts of a batch. Cleaned text never holds it, and no rule may match it. */
export const SEPARATOR = '\0';

export function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({
    start: index,
    end: index + match.length,
  }));
}

/** Tries a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Matches any of these texts exactly, and the longest where several start together. */
export function anyOf(texts: string[], flags = 'g', sourceOf = literally): RegExp {
  const sources = texts.toSorted((a, b) => b.length - a.length).map(sourceOf);
  return new RegExp(sources.join('|') || '(?!)', flags);
}

export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Sorts findings and joins those that overlap. A joined finding keeps the kind of the first. */
export function merge(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else merged.push({ ...finding });
  }
  return merged;
}

/** Drops the spans that lie wholly inside an exclusion. Exclusions are sorted, with no overlaps. */
export function notInside<S extends Span>(spans: S[], exclusions: Span[]): S[] {
  if (exclusions.length === 0) return spans;
  let next = 0;
  return spans
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      while ((exclusions[next]?.end ?? Infinity) <= start) next += 1;
      const exclusion = exclusions[next];
      return !exclusion || start < exclusion.start || end > exclusion.end;
    });
}

/** Cuts the holes out of findings. Each list must be sorted, with no overlaps. */
export function subtract(findings: Finding[], holes: Span[]): Finding[] {
  const pieces: Finding[] = [];
  let next = 0;
  for (const finding of findings) {
    let { start } = finding;
    for (let hole = holes[next]; hole && hole.start < finding.end; hole = holes[++next]) {
      if (hole.start > start) pieces.push({ ...finding, start, end: hole.start });
      start = Math.max(start, hole.end);
      if (hole.end > finding.end) break;
    }
    if (start < finding.end) pieces.push({ ...finding, start });
  }
  return pieces;
}

/** The spans must be sorted, with no overlaps. */
export function replaceSpans<S extends Span>(
  text: string,
  spans: S[],
  replacementOf: (span: S) => string,
): string {
  let result = '';
  let copied = 0;
  for (const span of spans) {
    result += text.slice(copied, span.start) + replacementOf(span);
    copied = span.end;
  }
  return result + text.slice(copied);
}

/** A spelled-out line break, colour code or URL escape: it ends in a letter, but is no word. */
const ESCAPE = /(?<=\\[nrt]|\\u[\dA-Fa-f]{4}|\\x[\dA-Fa-f]{2}|%[\dA-F]{2}|\[[\d;]{0,20}[mK])/y;

export function followsEscape(text: string, index: number): boolean {
  return matchAt(ESCAPE, text, index) !== null;
}

export function startsWord(text: string, index: number): boolean {
  return !/[A-Za-z\d]/.test(text.charAt(index - 1)) || followsEscape(text, index);
}

const IS_TOKEN_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/=-]/.test(String.fromCharCode(code))),
);

function isTokenCharacter(code: number): boolean {
  return code < 128 && IS_TOKEN_CHARACTER[code] === 1;
}

/**
 * Every run of at least `length` characters that a token may hold. It probes `length` ahead and
 * reads backwards, so it skips most of ordinary text, which a regular expression cannot.
 */
export function longWords(text: string, length: number): Span[] {
  const words: Span[] = [];
  let start = 0;
  while (start + length <= text.length) {
    let at = start + length - 1;
    while (at >= start && isTokenCharacter(text.charCodeAt(at))) at -= 1;
    if (at < start) {
      at = start + length;
      while (at < text.length && isTokenCharacter(text.charCodeAt(at))) at += 1;
      words.push({ start, end: at });
    }
    start = at + 1;
  }
  return words;
}

// Markdown, HTML and URLs spell punctuation in ways that hide a secret until it is displayed.
import { SEPARATOR, type Span } from './spans.ts';

/** Escaped quotes and slashes are left out: every rule already reads them, as JSON in a string. */
const ESCAPES =
  /\\{1,8}[!#-&(-.:-@[\]^_{-~]|%(?:2[267]|3[AD]|40)|&(?:quot|#(?:3[3-9]|4[0-7]|5[89]|6[0-4]|95));/g;

function meaningOf(escape: string): string {
  if (escape.startsWith('\\')) return escape.slice(-1);
  if (escape.startsWith('%')) return decodeURIComponent(escape);
  return escape === '&quot;' ? '"' : String.fromCharCode(Number(escape.slice(2, -1)));
}

export function unescaped(text: string): string {
  return text.replace(ESCAPES, meaningOf);
}

const isBreak = (character: string) => character === '\n' || character === SEPARATOR;

/** The lines of a batch that hold an escape, as they are displayed. Few do, so this is cheap. */
export class EscapedLines {
  readonly text: string;
  /** The stretches of `text` that were copied from the batch: where each starts in both. */
  readonly #copies: { at: number; source: number }[] = [];

  constructor(batch: string) {
    let [text, copied, lineEnd] = ['', 0, 0];
    const copyTo = (end: number) => {
      this.#copies.push({ at: text.length, source: copied });
      text += batch.slice(copied, end);
    };
    for (const { 0: escape, index } of batch.matchAll(ESCAPES)) {
      if (index >= lineEnd) {
        copyTo(lineEnd);
        text += SEPARATOR;
        for (copied = index; copied > 0 && !isBreak(batch.charAt(copied - 1));) copied -= 1;
        for (lineEnd = index; lineEnd < batch.length && !isBreak(batch.charAt(lineEnd));)
          lineEnd += 1;
      }
      copyTo(index);
      text += meaningOf(escape);
      copied = index + escape.length;
    }
    copyTo(lineEnd);
    this.text = text;
  }

  /** Where spans of `text` lie in the batch. */
  inBatch<S extends Span>(spans: S[]): S[] {
    return spans.map((span) => ({
      ...span,
      start: this.#sourceOf(span.start),
      end: this.#sourceOf(span.end),
    }));
  }

  #sourceOf(index: number): number {
    let [low, high] = [0, this.#copies.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#copies[middle]?.at ?? 0) <= index) low = middle;
      else high = middle;
    }
    const { at = 0, source = 0 } = this.#copies[low] ?? {};
    return source + index - at;
  }
}

import type { Span } from '../util/edits.ts';

/** A text put together from stretches of a batch, which remembers where each came from. */
export class View {
  text = '';
  readonly #batch: string;
  /** Where each stretch starts in `text`, and in the batch. */
  readonly #starts: number[] = [];
  readonly #sources: number[] = [];
  readonly #lengths: number[] = [];

  constructor(batch: string) {
    this.#batch = batch;
  }

  copy(start: number, end: number): void {
    this.#starts.push(this.text.length);
    this.#sources.push(start);
    this.#lengths.push(end - start);
    this.text += this.#batch.slice(start, end);
  }

  /** Adds text that the batch does not have in that form. */
  insert(text: string): void {
    this.text += text;
  }

  /** Where spans of `text` lie in the batch, with whatever was left out between their ends. */
  inBatch<S extends Span>(spans: S[]): S[] {
    const sourceOf = (index: number) => this.#sourceOf(index, this.#stretchAt(index));
    return spans.map((span) => ({ ...span, start: sourceOf(span.start), end: sourceOf(span.end) }));
  }

  /** The same, but in one piece for each stretch, so that nothing left out is included. */
  piecesInBatch<S extends Span>(spans: S[]): S[] {
    const pieces: S[] = [];
    for (const span of spans) {
      for (let at = this.#stretchAt(span.start); ; at += 1) {
        const from = this.#starts[at] ?? Infinity;
        if (from >= span.end) break;
        const start = this.#sourceOf(Math.max(span.start, from), at);
        const end = this.#sourceOf(Math.min(span.end, from + (this.#lengths[at] ?? 0)), at);
        if (start < end) pieces.push({ ...span, start, end });
      }
    }
    return pieces;
  }

  #stretchAt(index: number): number {
    let [low, high] = [0, this.#starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#starts[middle] ?? 0) <= index) low = middle;
      else high = middle;
    }
    return low;
  }

  #sourceOf(index: number, stretch: number): number {
    return (this.#sources[stretch] ?? 0) + index - (this.#starts[stretch] ?? 0);
  }
}

// Finds any of thousands of exact values in one pass. A regular expression would try each in turn.
import { SUSPECT } from './marker.ts';
import { startsWord, type Finding } from './spans.ts';

/** A value is filed under this many of its first characters. */
const HEAD_LENGTH = 4;
const BUCKETS = 1 << 16;

function bucketAt(text: string, index: number): number {
  let hash = 0;
  for (let at = index; at < index + HEAD_LENGTH; at += 1) hash = hash * 41 + text.charCodeAt(at);
  return hash & (BUCKETS - 1);
}

function isWholeWord(text: string, start: number, end: number): boolean {
  return startsWord(text, start) && !/[A-Za-z\d]/.test(text.charAt(end));
}

export class ExactValues {
  readonly #kinds = new Map<string, string>();
  /** The lengths of the values in each bucket, so that values with one prefix share a look-up. */
  readonly #lengths = new Map<number, Set<number>>();
  /** Rules out most positions faster than the map can. */
  #isUsed: Uint8Array | undefined;
  readonly #short: string[] = [];

  get isEmpty(): boolean {
    return this.#kinds.size === 0;
  }

  add(value: string, kind: string): void {
    if (value.trim() === '' || this.#kinds.has(value)) return;
    this.#kinds.set(value, kind);
    if (value.length < HEAD_LENGTH) {
      this.#short.push(value);
      return;
    }
    const bucket = bucketAt(value, 0);
    (this.#isUsed ??= new Uint8Array(BUCKETS))[bucket] = 1;
    this.#lengths.set(bucket, (this.#lengths.get(bucket) ?? new Set<number>()).add(value.length));
  }

  /** Findings may overlap. A suspect is only a guess, so it is not sought inside longer words. */
  find(text: string): Finding[] {
    const findings: Finding[] = [];
    const check = (start: number, end: number) => {
      const kind = end <= text.length ? this.#kinds.get(text.slice(start, end)) : undefined;
      if (kind && (kind !== SUSPECT || isWholeWord(text, start, end)))
        findings.push({ kind, start, end });
    };
    const isUsed = this.#isUsed;
    for (let at = 0; isUsed && at + HEAD_LENGTH <= text.length; at += 1) {
      const bucket = bucketAt(text, at);
      if (isUsed[bucket] === 0) continue;
      for (const length of this.#lengths.get(bucket) ?? []) check(at, at + length);
    }
    for (const value of this.#short) {
      for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + 1))
        check(at, at + value.length);
    }
    return findings;
  }
}

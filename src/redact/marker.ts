import { count, type Counts } from '../util/collections.ts';

export const MARKERS = /\[redacted:([a-z0-9][a-z0-9-]{0,31})\]/g;

export const MARKER_START = '[redacted:';

export const PRIVATE_KEY = 'private-key';
/** A person chose to redact it in a review. */
export const REVIEWED = 'reviewed';
/** It is a value in one of the files of `redact.secretsFrom`. */
export const ENV = 'env';
/** It was redacted unseen, by `redact.suspects`. */
export const SUSPECT = 'suspect';

/** A line break, real or escaped, and the line number or diff sign that follows it. */
const NEXT_LINE = /^(?:\\[nrt]|[^A-Za-z]){1,32}$/;

export function marker(kind: string): string {
  return `[redacted:${kind}]`;
}

/** Adds a text's redactions to `counts`. A private key has a marker a line, but counts once. */
export function countMarkers(text: string, counts: Counts): void {
  if (!text.includes(MARKER_START)) return;
  let keyEnd: number | undefined;
  for (const { 0: whole, 1: kind = '', index } of text.matchAll(MARKERS)) {
    const isKey = kind === PRIVATE_KEY;
    const isSameKey = isKey && keyEnd !== undefined && NEXT_LINE.test(text.slice(keyEnd, index));
    if (!isSameKey) count(counts, kind);
    keyEnd = isKey ? index + whole.length : undefined;
  }
}

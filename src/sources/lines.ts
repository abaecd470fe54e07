import { closeSync, openSync, readSync } from 'node:fs';

export const MAX_LINE_BYTES = 64 * 1024 * 1024;
const WINDOW_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface FileLine {
  number: number;
  /** Undefined when the line is longer than the limit. */
  text: string | undefined;
  /** False for a last line without a line break, which may still be being written. */
  finished: boolean;
}

const decoder = new TextDecoder();

/**
 * A file's lines. `readline` is no use here: it splits on U+2028 and holds a line of any length.
 * A line that outgrows the window is measured first, and read again only if it is within the limit.
 */
export function* readLines(path: string, limit = MAX_LINE_BYTES): Generator<FileLine> {
  const file = openSync(path, 'r');
  const window = Buffer.allocUnsafe(WINDOW_BYTES);
  let windowStart = 0;
  let lineStart = 0;
  let number = 0;

  const textUpTo = (end: number): string | undefined => {
    if (end - lineStart > limit) return undefined;
    if (lineStart >= windowStart) {
      return decoder.decode(window.subarray(lineStart - windowStart, end - windowStart));
    }
    const line = Buffer.allocUnsafe(end - lineStart);
    return decoder.decode(line.subarray(0, readSync(file, line, 0, line.length, lineStart)));
  };

  try {
    for (let size; (size = readSync(file, window, 0, WINDOW_BYTES, windowStart)) > 0;) {
      const filled = window.subarray(0, size);
      for (let at = filled.indexOf(NEWLINE); at !== -1; at = filled.indexOf(NEWLINE, at + 1)) {
        yield { number: ++number, text: textUpTo(windowStart + at), finished: true };
        lineStart = windowStart + at + 1;
      }
      windowStart += size;
    }
    if (lineStart < windowStart) {
      yield { number: number + 1, text: textUpTo(windowStart), finished: false };
    }
  } finally {
    closeSync(file);
  }
}

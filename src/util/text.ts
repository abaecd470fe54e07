import stripAnsi from 'strip-ansi';

const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

/** Removes colour codes and control characters, and mends halves of emoji. Line ends stay. */
export function cleanText(text: string): string {
  const whole = text.toWellFormed();
  return whole.search(CONTROLS) === -1 ? whole : stripAnsi(whole).replace(CONTROLS, '');
}

export function unixLines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export function countLines(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines += 1;
  return lines;
}

/** One line of at most `limit` characters, cut at a word where one is near. */
export function shorten(text: string, limit: number): string {
  const trimmed = text.trim();
  const line = trimmed.slice(0, limit * 8).replace(/\s+/g, ' ');
  if (line.length <= limit && trimmed.length <= limit * 8) return line;
  const cut = line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '');
  const lastSpace = cut.lastIndexOf(' ');
  return `${lastSpace > limit * 0.7 ? cut.slice(0, lastSpace) : cut}…`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Markdown without the marks of bold text and of code. */
export function withoutMarks(markdown: string): string {
  return markdown.replace(/\*\*|`/g, '');
}

/** Markdown with only the words of its links. */
export function withoutAddresses(markdown: string): string {
  return markdown.replace(/\[([^[\]\n]+)\]\([^\s()]+\)/g, '$1');
}

export const GARBLED =
  'has letters that could not be read. Save it as UTF-8, and mend each \ufffd in it.';

export function isGarbled(text: string): boolean {
  return text.includes('\ufffd');
}

/** Unlike `unixLines`, this keeps a carriage return that stands alone. */
export function withoutReturns(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

import { countLines, unixLines } from '../../util/text.ts';
import { comparedWith } from './unescape.ts';

/** Past either limit, a prompt was more likely pasted than typed, and is shown in a fence. */
const QUOTE_LIMITS = { characters: 4000, lines: 40 };

const INLINE_SYNTAX = new RegExp(
  [
    /[\\`*[\]<{|~$]/,
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    /&(?=#?\w{1,32};)/,
    // Closes a heading, or is a tag in Obsidian.
    /(?<![^\s])#/,
    // Obsidian's comments and highlights.
    /(?<=%)%|(?<==)=/,
    // Makes an image of a link that the caller puts next.
    /!$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gu',
);

/** A fenced block whose content parses back exactly, except that every line ends in `\n`. */
export function fence(text: string, info = ''): string {
  const marker = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  const label = info.replace(/[\s`\\&]+/g, ' ').trim();
  return `${marker}${label}\n${text === '' ? '' : `${unixLines(text)}\n`}${marker}`;
}

/** A code span on one line. Markdown has no empty span, so no text gives nothing. */
export function inlineCode(text: string): string {
  if (text === '') return '';
  const line = oneLine(text);
  const marker = '`'.repeat(longestBacktickRun(line) + 1);
  const losesSpaces = line.startsWith(' ') && line.endsWith(' ') && /[^ ]/.test(line);
  const padding = losesSpaces || line.startsWith('`') || line.endsWith('`') ? ' ' : '';
  return marker + padding + line + padding + marker;
}

/** One line that is literal in Markdown and MDX: alone, in a heading, a cell or a link's text. */
export function escapeInline(text: string): string {
  return oneLine(text)
    .replace(INLINE_SYNTAX, '\\$&')
    .replace(/^[-+=>]|^:(?=-)/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2')
    .replace(/^(?=import\b|export\b).|^[ \t]|[ \t]$/g, characterReference)
    .replace(/[^ \t]+/g, unlinkIfEscaped);
}

/** A JSX attribute's value, with its quotes, on one line. */
export function attribute(text: string): string {
  if (!/[&"\t\n\r\u2028\u2029]/.test(text)) return `"${text}"`;
  const escaped = text
    .replaceAll('&', '&amp;')
    .replaceAll('"', '&quot;')
    .replace(/[\t\n\r\u2028\u2029]/g, characterReference);
  return `"${escaped}"`;
}

/** A prompt as it was typed: in a blockquote, or in a fence if Markdown would misread it there. */
export function quoteLiteral(text: string): string {
  const typed = unixLines(text);
  const isPasted =
    typed.length > QUOTE_LIMITS.characters ||
    countLines(typed) > QUOTE_LIMITS.lines ||
    /^[ \t]+\S|\t/m.test(typed);
  if (isPasted) return fence(typed, 'text');

  const lines = typed
    .trim()
    .split('\n')
    .map((line) => line.trimEnd());
  const quote = (write: (line: string) => string) =>
    lines
      .map((line, index) => (line === '' ? '>' : `> ${write(line)}${lines[index + 1] ? '  ' : ''}`))
      .join('\n');
  const [plain, escaped] = [quote((line) => line), quote(escapeInline)];
  return plain === escaped || comparedWith(escaped)(plain) ? plain : fence(typed, 'text');
}

/** The address if a reader may safely follow it, fit to stand between a link's parentheses. */
export function safeUrl(url: string): string | undefined {
  if (!/^(?:https?:\/\/[^\s/\\]|mailto:\S)/i.test(url)) return undefined;
  return url.replace(/[\s\x00-\x1f\x7f"<>\\`{|}()]/g, percentEncode);
}

/** A bare address would become a link with our escapes inside it, so autolinking is prevented. */
function unlinkIfEscaped(word: string): string {
  return /\\|&#/.test(word) ? word.replace(/(?<=https?):(?=\/\/)|(?<=www)\./gi, '\\$&') : word;
}

function characterReference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

function percentEncode(character: string): string {
  // encodeURIComponent leaves parentheses alone.
  if (character === '(') return '%28';
  return character === ')' ? '%29' : encodeURIComponent(character);
}

function oneLine(text: string): string {
  return text.replace(/\r\n?|\n/g, ' ');
}

function longestBacktickRun(text: string): number {
  let longest = 0;
  for (const run of text.includes('`') ? (text.match(/`+/g) ?? []) : [])
    longest = Math.max(longest, run.length);
  return longest;
}

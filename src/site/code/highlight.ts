import Prism from 'prismjs';
import { grammarOf } from './grammars.ts';

/** Grammars are regular expressions, and some are slow on a long line. Past these, code is plain. */
const MAX_LENGTH = 60_000;
const LONG_LINE = /^.{1000}/m;

/** A few quiet colours, under names short enough to repeat thousands of times. */
const CLASSES = new Map(
  Object.entries({
    c: 'comment prolog doctype',
    k: 'keyword tag atrule selector important title deleted deleted-sign',
    s: 'string char regex attr-value template-string inserted inserted-sign',
    n: 'number boolean constant symbol key property attr-name',
  }).flatMap(([name, types]) => types.split(' ').map((type) => [type, name])),
);

function markUp(stream: Prism.TokenStream, inherited?: string): string {
  if (typeof stream === 'string') {
    const html = escapeText(stream);
    if (!inherited) return html;
    // No tag spans a line end, so the result can be split into lines.
    const open = `<i class="${inherited}">`;
    return `${open}${html.includes('\n') ? html.replaceAll('\n', `</i>\n${open}`) : html}</i>`;
  }
  if (!Array.isArray(stream)) return markUp(stream.content, CLASSES.get(stream.type) ?? inherited);
  let html = '';
  for (const token of stream) html += markUp(token, inherited);
  return html;
}

export function highlight(code: string, language: string | undefined): string {
  const grammar =
    language && code.length <= MAX_LENGTH && !LONG_LINE.test(code) && grammarOf(language);
  return grammar ? markUp(Prism.tokenize(code, grammar)) : escapeText(code);
}

/** CSS counts the lines, so that their numbers are neither copied nor sent. */
export function asLines(html: string): string {
  return `<span>${html.replaceAll('\n', '\n</span><span>')}</span>`;
}

const SPECIAL = /[&<]/;

/** For text between tags. Astro's own also escapes quotes and `>`, which code is full of. */
export function escapeText(text: string): string {
  return SPECIAL.test(text) ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;
}

/** For an attribute's value between double quotes. */
export function escapeAttribute(text: string): string {
  return escapeText(text).replaceAll('"', '&quot;');
}

/** Puts a `code` element in a block that can be copied. A quotation gives the language back. */
export function codeBlock(code: string, language = '', attributes = ''): string {
  const named = /^[\w+#-]+$/.test(language) ? ` data-language="${language}"` : '';
  return `<code-block><pre${attributes}${named}>${code}</pre></code-block>`;
}

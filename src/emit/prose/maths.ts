// Display maths in a transcript. It is fenced before the text is parsed, since Markdown would take
// TeX's backslashes and underscores for its own, and an export gets its `$$` back afterwards.
import type { Code, Nodes } from 'mdast';
import { markdownToMdast } from 'satteri';
import { applyEdits, mask, matchesIn } from '../../util/edits.ts';
import { DISPLAY_MATHS, looksLikeTex } from '../../util/tex.ts';
import { nodesOf, PROSE_FEATURES, spanOf } from './nodes.ts';

const syntaxOf = (text: string) =>
  nodesOf<Nodes>(markdownToMdast(text, { features: PROSE_FEATURES }));

const isMaths = (node: Nodes): node is Code => node.type === 'code' && node.lang === 'math';

/** A formula's later lines repeat each `>` that stands before its first. */
export function withoutQuoteMarks(tex: string, before: string): string {
  const depth = /^[ \t>]*/.exec(before)?.[0].replace(/[^>]/g, '').length ?? 0;
  return tex.replace(new RegExp(String.raw`\n(?:[ \t]*>){0,${depth}}[ \t]*`, 'g'), '\n');
}

export function fenceMaths(source: string): string {
  if (!source.includes('$$') && !source.includes('\\[')) return source;
  if (source.search(DISPLAY_MATHS) === -1) return source;
  const nodes = syntaxOf(source);
  const code = nodes.filter(({ type }) => type === 'code' || type === 'inlineCode').map(spanOf);
  const marks = mask(mask(source, '$', code), '[', code);
  const edits = [...marks.matchAll(DISPLAY_MATHS)].flatMap((match) => {
    const [whole, before = '', opening, inside = '', closing] = match;
    const from = match.index + before.length + 2;
    const tex = withoutQuoteMarks(source.slice(from, from + inside.length), before).trim();
    // `\[words\]` is also how Markdown escapes brackets.
    const isTex = opening === '$$' ? tex !== '' : looksLikeTex(tex);
    if (!isTex || (opening === '$$') !== (closing === '$$')) return [];
    const lines = ['```math', ...tex.split('\n'), '```'];
    const value = before + lines.join(`\n${before.replace(/[^\t>]/g, ' ')}`);
    return { start: match.index, end: match.index + whole.length, value };
  });
  const fenced = applyEdits(source, edits);
  // In a block of HTML, or indented under a paragraph, a fence would be shown as typed.
  const added = syntaxOf(fenced).filter(isMaths).length - nodes.filter(isMaths).length;
  return added === edits.length ? fenced : source;
}

/** What would end a formula early in Obsidian, or start a comment or an embed. */
const BREAKS_OUT = /\$|%%|!\[|\[\[|^\s*$/m;

/** What a viewer without maths could load or run, or that could swallow the text after it. */
const LIVE = /^(?:html|code|definition|footnote|image|link)/;

/** Writes `math` fences between `$$`, which more viewers know, unless one could misread that. */
export function unfenceMaths(markdown: string): string {
  if (!markdown.includes('```math')) return markdown;
  const nodes = syntaxOf(markdown);
  const formulas = new Set<Nodes>(
    nodes.filter((node) => isMaths(node) && !BREAKS_OUT.test(node.value)),
  );
  const edits = [...formulas]
    .flatMap((node) => matchesIn(markdown, spanOf(node), /^`{3,}math|`{3,}$/g))
    .map((range) => ({ ...range, value: '$$' }));
  const unfenced = applyEdits(markdown, edits);
  const liveIn = (some: Nodes[]) =>
    JSON.stringify(
      some.filter((node) => LIVE.test(node.type) && !formulas.has(node)),
      ['type', 'url', 'value'],
    );
  return liveIn(syntaxOf(unfenced)) === liveIn(nodes) ? unfenced : markdown;
}

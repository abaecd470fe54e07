// The start of some Markdown as one line of plain words.
import type { Nodes } from 'mdast';
import { markdownToMdast } from 'satteri';
import { DISPLAY_MATHS, looksLikeTex } from '../util/tex.ts';
import { cleanText, shorten } from '../util/text.ts';

export const EXCERPT_LENGTH = 280;
const PARSED_CHARACTERS = 2000;
/** What is nested deeper keeps its marks, or the walk would run out of stack. */
const DEEPEST = 40;

function wordsOf(node: Nodes, source: string, withTables: boolean, depth = 0): string {
  if (node.type === 'break') return ' ';
  if (node.type === 'image') return node.alt ?? '';
  if (
    (node.type === 'code' && /^(?:mermaid|math)$/.test(node.lang ?? '')) ||
    (node.type === 'table' && !withTables)
  )
    return '…';
  if ('value' in node) return node.value;
  if (!('children' in node)) return '';

  const { start, end } = node.position ?? {};
  const [from = 0, to = 0] = [start?.offset, end?.offset];
  if (depth > DEEPEST) return source.slice(from, to);
  // The marks in `2*3*4` and `__init__.py` are not meant as emphasis.
  const isMarked = node.type === 'emphasis' || node.type === 'strong';
  if (
    isMarked &&
    (/[A-Za-z\d/]/.test(source.charAt(from - 1)) || /^\.\w/.test(source.slice(to, to + 2)))
  )
    return source.slice(from, to);

  const parts = node.children.map((child) => wordsOf(child, source, withTables, depth + 1));
  if (['root', 'list', 'listItem', 'blockquote', 'table'].includes(node.type)) {
    const words = parts.join(' ').trim();
    return node.type === 'listItem' ? closed(words) : words;
  }
  if (node.type === 'tableRow') return closed(parts.join(', '));
  return node.type === 'heading' ? closed(parts.join('')) : parts.join('');
}

/** Headings and list items would run into what follows them. */
function closed(words: string): string {
  return /[.:!?…·]$/.test(words) ? words : `${words} ·`;
}

/** A formula cannot be read in one line, and nor can a table, which stays if it is all there is. */
export function proseExcerpt(markdown: string): string {
  const source = cleanText(markdown.slice(0, PARSED_CHARACTERS))
    .replace(DISPLAY_MATHS, (typed, before: string) => (looksLikeTex(typed) ? `${before}…` : typed))
    .trim();
  const features = { gfm: true, frontmatter: false, smartPunctuation: false };
  const root = markdownToMdast(source, { features });
  const prose = wordsOf(root, source, false);
  return shorten(
    (prose === '…' ? wordsOf(root, source, true) : prose).replace(/ ·$/, ''),
    EXCERPT_LENGTH,
  );
}

// Tells a mark in a note's prose from the same character in its code or its addresses.
import type { Nodes } from 'mdast';
import { mask, matchesIn, type Span } from '../../util/edits.ts';
import { spanOf } from '../prose/nodes.ts';
import { codeRanges, syntaxOf, type Source } from './source.ts';
import { WIKILINK } from './tree.ts';

/** Where a node has an address or attributes, which are not prose. */
export function markupOf(text: string, node: Nodes): Span | Span[] {
  const range = spanOf(node);
  switch (node.type) {
    case 'image':
    case 'definition':
      return range;
    case 'link': {
      const last = text[range.start] === '[' ? node.children.at(-1) : undefined;
      return last ? { ...range, start: spanOf(last).end } : range;
    }
    case 'html':
      return matchesIn(text, range, /<\/?[a-z!][^<>]*>/gi);
    case 'mdxJsxFlowElement':
    case 'mdxJsxTextElement':
      return node.children[0] ? { ...range, end: spanOf(node.children[0]).start } : range;
    default:
      return [];
  }
}

/** The text with `mark` hidden wherever it is not in prose. */
export function marksInProse(source: Source, mark: string): string {
  const { text } = source;
  const nodes = syntaxOf(source);
  return mask(text, mark, [
    ...codeRanges(source, nodes),
    ...nodes.flatMap((node) => markupOf(text, node)),
    ...matchesIn(text, { start: 0, end: text.length }, WIKILINK),
  ]);
}

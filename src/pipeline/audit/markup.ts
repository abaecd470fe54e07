// A page's text as a reader gets it: entities decoded, and words whole that highlighting split.
import { unescape } from 'node:querystring';
import { htmlToHast, markdownToHast, type HastNode } from 'satteri';
import type { Piece } from '../../redact/inspector.ts';

export interface PlacedPiece extends Piece {
  /** Where it starts in its file, when the parser tells. */
  line?: number | undefined;
}

const WITHIN_WORDS = new Set(['b', 'del', 'em', 'i', 'ins', 'mark', 's', 'strong', 'u', 'wbr']);

/** In these, every element is part of the running text. Elsewhere a span is a box of its own. */
const RUNNING_TEXT = new Set(['p', 'pre', 'code', 'samp']);

function piecesOf(root: HastNode): PlacedPiece[] {
  const pieces: PlacedPiece[] = [];
  let open: PlacedPiece | undefined;
  let counted = 1;

  const visit = (node: HastNode, isRunning: boolean): void => {
    const line = node.position?.start.line ?? counted;
    if ('value' in node) {
      if (node.type === 'text' && open) open.text += node.value;
      else if (node.type === 'text') pieces.push((open = { text: node.value, line }));
      else pieces.push({ text: node.value, line });
      counted = line + node.value.split('\n').length - 1;
      return;
    }
    // The content security policy, in which a team's word could stand only by chance.
    if (node.type === 'element' && /^content-security/i.test(String(node.properties.httpEquiv)))
      return;
    const tag = node.type === 'element' ? node.tagName : '';
    const isBreak = tag === 'br' || !(isRunning || WITHIN_WORDS.has(tag));
    for (const [name, value] of Object.entries(node.type === 'element' ? node.properties : {})) {
      const text = Array.isArray(value) ? value.join(' ') : String(value);
      pieces.push({ text: name === 'href' || name === 'src' ? unescape(text) : text, line });
      counted += text.split('\n').length - 1;
    }
    if (isBreak) open = undefined;
    if ('children' in node) {
      for (const child of node.children) visit(child, isRunning || RUNNING_TEXT.has(tag));
    }
    if (isBreak) open = undefined;
  };
  visit(root, false);
  return pieces;
}

export function htmlPieces(html: string): PlacedPiece[] {
  return piecesOf(htmlToHast(html));
}

/** Both as written and as rendered: escapes hide some text, and rendering drops some. */
export function markdownPieces(markdown: string): PlacedPiece[] {
  return [{ text: markdown, line: 1 }, ...piecesOf(markdownToHast(markdown))];
}

// Marks a query's words on the page that a hit led to. Highlights leave the document as it is.
import { NEAR_PARAMETER } from '../../../search/entry.ts';
import { matchText, merged, parseQuery } from '../../../search/match.ts';
import { bestWindow, SENTENCE, spotsIn } from '../../../search/rank.ts';
import { termsOf } from '../../../search/terms.ts';
import type { Span } from '../../../util/edits.ts';

function textNodes(root: Element): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

/** What to mark in a text, and where the passage starts that `near`, or else the query, fits best. */
function spansIn(
  text: string,
  typed: string,
  near: string | null,
): { spans: Span[]; from: number } {
  const holder = { text };
  const spotsOf = (words: string) => spotsIn(holder, termsOf(words), ({ strength }) => strength);
  const startOf = (words: string) => {
    const exact = matchText(parseQuery(words), text);
    return (exact?.isPhrase ? exact.focus : bestWindow(spotsOf(words), 2 * SENTENCE).first)?.start;
  };
  const [exact, spots] = [matchText(parseQuery(typed), text), spotsOf(typed)];
  const isExact = exact && ((exact.isPhrase && !near) || spots.length === 0);
  return { spans: isExact ? exact.spans : merged(spots), from: startOf(near ?? typed) ?? 0 };
}

function rangesIn(
  root: Element,
  typed: string,
  near: string | null,
): { ranges: Range[]; first: Range | undefined } {
  const nodes = textNodes(root);
  // A space parts the nodes, since one block may end and the next begin without any.
  const text = nodes.map(({ data }) => data).join(' ');
  let [index, nodeStart] = [0, 0];
  const place = (offset: number): [Node, number] => {
    for (let node = nodes[index]; node && offset > nodeStart + node.length; node = nodes[index]) {
      nodeStart += node.length + 1;
      index += 1;
    }
    return [nodes[index] ?? root, offset - nodeStart];
  };
  const { spans, from } = spansIn(text, typed, near);
  const ranges = spans.map(({ start, end }) => {
    const range = new Range();
    range.setStart(...place(start));
    range.setEnd(...place(end));
    return range;
  });
  return { ranges, first: ranges[spans.findIndex(({ end }) => end > from)] ?? ranges[0] };
}

export function mark(typed: string): void {
  const near = new URLSearchParams(location.search).get(NEAR_PARAMETER);
  const root = near
    ? (document.querySelector('.artefact-text') ?? document.querySelector('main'))
    : (document.getElementById(location.hash.slice(1)) ?? document.querySelector('h1'));
  if (!root) return;
  const { ranges, first } = rangesIn(root, typed, near);
  const highlight = new Highlight();
  for (const range of ranges) highlight.add(range);
  CSS.highlights.set('found', highlight);
  // In a long message, the words may lie far below its start.
  const top = first?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight * 0.8) scrollBy(0, top - innerHeight / 3);
}

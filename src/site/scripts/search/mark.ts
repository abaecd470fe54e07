// Marks a query's words on the page that a hit led to. Highlights leave the document as it is.
import { matchText, parseQuery } from '../../../search/match.ts';

function textNodes(root: Element): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

function rangesIn(root: Element, typed: string): Range[] {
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
  return (matchText(parseQuery(typed), text)?.spans ?? []).map(({ start, end }) => {
    const range = new Range();
    range.setStart(...place(start));
    range.setEnd(...place(end));
    return range;
  });
}

export function mark(typed: string): void {
  const root = document.getElementById(location.hash.slice(1)) ?? document.querySelector('h1');
  const ranges = root ? rangesIn(root, typed) : [];
  const highlight = new Highlight();
  for (const range of ranges) highlight.add(range);
  CSS.highlights.set('found', highlight);
  // In a long message, the words may lie far below its start.
  const top = ranges[0]?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight * 0.8) scrollBy(0, top - innerHeight / 3);
}

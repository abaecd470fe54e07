import type { Element, Root } from 'hast';
import { CALLOUT, elementsOf } from '../../emit/notes/tree.ts';

function firstParagraph({ tagName, children }: Element): Element | undefined {
  const first = children.find((child) => child.type === 'element');
  return tagName === 'blockquote' && first?.tagName === 'p' ? first : undefined;
}

/** Turns each quotation that starts with `[!type]` into a callout. The tree is sanitised already. */
export async function renderCallouts(tree: Root): Promise<void> {
  const types = elementsOf(tree).flatMap((element) => {
    const spans = firstParagraph(element)?.children ?? [];
    // A block id's anchor may stand before the mark.
    const [first] = spans;
    if (first?.type === 'element' && first.tagName === 'span' && first.children.length === 0)
      spans.push(...spans.splice(0, 1));
    const type = spans[0]?.type === 'text' ? CALLOUT.exec(spans[0].value) : null;
    if (type?.index === 0) return type[1] ?? [];
    // The plugin would take a mark from the middle of a sentence, and drop the words before it.
    spans.unshift({ type: 'text', value: '' });
    return [];
  });
  if (types.length === 0) return;
  const [{ unified }, { default: callouts }] = await Promise.all([
    import('unified'),
    import('rehype-callouts'),
  ]);
  // Obsidian allows any type, and the plugin only those that it is told of.
  const known = Object.fromEntries(types.map((type) => [type, { title: '' }]));
  await unified().use(callouts, { callouts: known, showIndicator: false }).run(tree);
}

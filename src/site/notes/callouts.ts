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
    const [opening] = spans;
    const mark = opening?.type === 'text' ? CALLOUT.exec(opening.value) : null;
    if (opening?.type === 'text' && mark?.index === 0) {
      // The plugin reads neither a theme's options, as in `[!info|wide]`, nor every letter.
      const [whole, name = '', fold = ''] = mark;
      const type = name.trim().replace(/\W+/g, '-');
      const rest = opening.value.slice(whole.length);
      const isUntitled = /^[ \t]*\n/.test(rest) || (rest.trim() === '' && spans.length === 1);
      opening.value = `[!${type}]${fold}${isUntitled && type !== name ? ` ${name}` : ''}${rest}`;
      return type;
    }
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

// The home page's introduction, from the Markdown in the config.
import type { ElementContent, Root } from 'hast';
import { hastToHtml, markdownToHast } from 'satteri';
import { withoutComments } from '../notes/comments.ts';
import { noteSource } from '../notes/source.ts';
import { PROSE_FEATURES } from '../prose/nodes.ts';

/** What an introduction needs. Any other element leaves only its words. */
const TAGS = new Set('p em strong del code br ul ol li blockquote'.split(' '));

/** `hrefOf` checks a link's address, and gives the one to publish. HTML is shown as it was typed. */
export function introductionHtml(markdown: string, hrefOf: (address: string) => string): string {
  const inert = (node: Root['children'][number]): ElementContent[] => {
    if (node.type === 'text' || node.type === 'raw') return [{ type: 'text', value: node.value }];
    if (node.type !== 'element') return [];
    const { tagName, properties } = node;
    const children = node.children.flatMap(inert);
    if (tagName === 'img') return [{ type: 'text', value: properties.alt ?? '' }];
    if (tagName === 'a')
      return [{ ...node, properties: { href: hrefOf(String(properties.href)) }, children }];
    if (/^(?:h\d|pre)$/.test(tagName)) return [{ ...node, tagName: 'p', children }];
    return TAGS.has(tagName) ? [{ ...node, children }] : children;
  };
  const { text } = withoutComments(noteSource('', markdown)).source;
  const tree = markdownToHast(text, { features: PROSE_FEATURES, position: false }) as Root;
  return hastToHtml(tree.children.flatMap(inert));
}

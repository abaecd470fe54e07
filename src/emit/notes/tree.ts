// A note as a tree of harmless HTML, whichever format it came in.
import type { Element, Nodes, Root } from 'hast';
import { defaultSchema, sanitize, type Schema } from 'hast-util-sanitize';
import { htmlToHast } from 'satteri';
import { SLOT } from './slots.ts';
import Slugger from 'github-slugger';
import { unescape } from 'node:querystring';

const schema: Schema = {
  tagNames: [
    ...(defaultSchema.tagNames ?? []).filter((name) => name !== 'source' && name !== 'picture'),
    ...'abbr caption cite figcaption figure mark small u'.split(' '),
  ],
  attributes: {
    ...defaultSchema.attributes,
    img: ['src', 'alt', 'width'],
    '*': 'align checked colSpan dir id lang open rowSpan scope start title'.split(' '),
  },
  protocols: { ...defaultSchema.protocols, src: ['http', 'https', 'data'] },
  strip: ['script', 'style', 'svg', 'title'],
  // Footnotes' ids have a prefix already, and a second would break the links to them.
  clobber: [],
};

export function harmlessTree(html: string): Root {
  const tree = htmlToHast(html, { fragment: true }) as Root;
  // Markdown aligns a table's columns by style, and styles are about to go.
  for (const { tagName, properties } of elementsOf(tree)) {
    if (tagName !== 'td' && tagName !== 'th') continue;
    properties.align ??= /text-align: ?(\w+)/.exec(String(properties.style))?.[1];
  }
  return sanitize(tree, schema) as Root;
}

export function elementsOf(node: Nodes): Element[] {
  const below = 'children' in node ? node.children.flatMap(elementsOf) : [];
  return node.type === 'element' ? [node, ...below] : below;
}

export function shownText(node: Nodes): string {
  if (node.type === 'text') return node.value;
  if (node.type === 'element' && node.tagName === 'br') return '\n';
  if (node.type === 'element' && 'dataFootnoteRef' in node.properties) return '';
  const text = 'children' in node ? node.children.map(shownText).join('') : '';
  return node.type === 'element' && /^t[dh]$/.test(node.tagName) ? `${text} ` : text;
}

export function headingsOf(tree: Nodes): Element[] {
  return elementsOf(tree).filter(
    ({ tagName, properties }) => /^h[1-6]$/.test(tagName) && properties.id !== 'footnote-label',
  );
}

/** Gives headings their ids, and levels below the page's own, none skipped. */
export function arrangeHeadings(tree: Root, takesTitle: boolean): { titleId?: string } {
  const slugger = new Slugger();
  // The page's own id.
  slugger.slug('main');
  const headings = headingsOf(tree);
  for (const heading of headings) {
    heading.properties.id = slugger.slug(shownText(heading).replace(SLOT, '').trim() || 'section');
  }
  const title = takesTitle ? headings.shift() : undefined;
  tree.children = tree.children.filter((child) => child !== title);
  const above: string[] = [];
  for (const heading of headings) {
    while ((above.at(-1) ?? '') >= heading.tagName) above.pop();
    above.push(heading.tagName);
    heading.tagName = `h${Math.min(above.length + 1, 6)}`;
  }
  return title ? { titleId: String(title.properties.id) } : {};
}

/** Has a scheme or a host. */
export const ABSOLUTE = /^(?:[a-z][\w+.-]*:|[/\\]{2})/i;

/** Unlike `decodeURIComponent`, this lets a stray `%` be. */
export function decodeAddress(address: string): string {
  return unescape(address);
}

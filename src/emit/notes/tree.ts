// A note as a tree of harmless HTML, whichever format it came in.
import { unescape } from 'node:querystring';
import Slugger from 'github-slugger';
import type { Element, Nodes, Root, RootContent } from 'hast';
import { defaultSchema, sanitize, type Schema } from 'hast-util-sanitize';
import { htmlToHast } from 'satteri';
import { readWikilink, type Citation } from '../../archive/notes/citation.ts';
import { nodesOf } from '../prose/nodes.ts';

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
  // Markdown aligns a table's columns with `style`, which sanitising removes.
  for (const { tagName, properties } of elementsOf(tree)) {
    if (tagName !== 'td' && tagName !== 'th') continue;
    properties.align ??= /text-align: ?(\w+)/.exec(String(properties.style))?.[1];
  }
  return sanitize(tree, schema) as Root;
}

export function elementsOf(node: Nodes): Element[] {
  return nodesOf(node).filter((one) => one.type === 'element');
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

/** Gives headings their ids, and renumbers their levels to start at `h2` and skip none. */
export function arrangeHeadings(tree: Root, takesTitle: boolean): { titleId?: string } {
  const slugger = new Slugger();
  // Reserves the id that the page's layout already uses.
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

/** A formula is a `code` element with one of these classes, until its page is rendered. */
export const MATHS_CLASSES = { inline: 'language-math-inline', display: 'language-math-display' };

/** What makes a quotation a callout, with the callout's type. */
export const CALLOUT = /^\[!([\p{L}\w][\p{L}\w -]*)(?:\|[^\]\n]*)?\]([+-]?)/mu;

/** To Obsidian, a number after the last bar of an image's words is its width. */
export function sizedLabel(label: string): { words: string; width: number | undefined } {
  const size = /\|\s*(\d+)(?:x\d+)?$/.exec(label);
  return { words: label.slice(0, size?.index), width: size ? Number(size[1]) : undefined };
}

const isBlank = (node: Nodes) => node.type === 'text' && node.value.trim() === '';

function isBlockId(node: Nodes): boolean {
  return node.type === 'element' && String(node.properties.id).startsWith('^');
}

/** Moves each block id's anchor to the start of its block. A lone one goes before the block above. */
export function placeBlockIds(parent: Root | Element): void {
  const placed: RootContent[] = [];
  for (const child of parent.children) {
    const isParagraph = child.type === 'element' && child.tagName === 'p';
    const content = isParagraph ? child.children : [child];
    const anchor = content.length === 1 ? content.find(isBlockId) : undefined;
    if (!anchor) {
      if (child.type === 'element') placeBlockIds(child);
      placed.push(child);
      continue;
    }
    const last = placed.findLastIndex((node) => !isBlank(node));
    const block = placed[last];
    const followsBlock = block?.type === 'element' && BLOCK_TAGS.test(block.tagName);
    placed.splice(followsBlock ? last : 0, 0, anchor);
  }
  parent.children = placed;
}

const BLOCK_TAGS = /^(?:p|[ou]l|blockquote|pre|table|h\d|div|details|figure)$/;

/** Has a scheme or a host. */
export const ABSOLUTE = /^(?:[a-z][\w+.-]*:|[/\\]{2})/i;

/** Unlike `decodeURIComponent`, this does not throw on a stray `%`. */
export function decodeAddress(address: string): string {
  return unescape(address);
}

// A citation leaves a slot in its note: a number between two characters that Unicode reserves for a
// program's own use. A slot's content never enters the note's source, so it cannot become code.
export const SLOT = /\ufdd0(\d+)\ufdd1/g;

export function slot(index: number): string {
  return `\ufdd0${index}\ufdd1`;
}

const PLAIN = String.raw`[^[\]\n]`;

/** A document's path may hold pairs of brackets, as `app/[[...slug]]/page.mdx` does. */
const ARTEFACT = String.raw`art[ei]fact:(?:${PLAIN}|\[(?:${PLAIN}|\[${PLAIN}*\])*\]){1,1000}`;

/** Not `[[1]]`, `[[ -f x ]]`, `[[...slug]]` or a redaction in brackets. */
const NAME = String.raw`(?![\s\d,]+\]|\s+[-!"$]|\.{3}|redacted:)(?:${PLAIN}|\[${PLAIN}{0,50}\](?!\](?!\]))){1,500}`;

/** `[[words]](address)` is an ordinary link, and `[[name]](a remark)` is not. */
const ADDRESS = String.raw`\((?:<|[^\s()]*[/.#:][^\s)]+(?:\)|\s+["'(]))`;

export const WIKILINK = new RegExp(
  String.raw`(?<!\\)(!?)\[\[(${ARTEFACT}|(?=session:)${NAME}|${NAME}(?!\]\]${ADDRESS}))\]\]`,
  'gi',
);

const LINE_END_OR_WIKILINK = new RegExp(String.raw`\n|${WIKILINK.source}`, 'gi');

function slotsInProse(node: Nodes): number[] {
  if (node.type === 'text') return [...node.value.matchAll(SLOT)].map(([, index]) => Number(index));
  if (node.type === 'element' && ['pre', 'code', 'a'].includes(node.tagName)) return [];
  return 'children' in node ? node.children.flatMap(slotsInProse) : [];
}

/** Slots each wikilink outside code. A first pass slots them all, to see which are in code. */
export function withSlots(
  body: string,
  parse: (source: string) => Nodes,
): { source: string; citations: Citation[] } {
  const replace = (isWanted: (place: number) => boolean) => {
    const citations: Citation[] = [];
    let [line, place] = [1, 0];
    const source = body
      .replace(/[\ufdd0\ufdd1]/g, '')
      .replace(LINE_END_OR_WIKILINK, (typed, bang: string, inside: string) => {
        if (typed === '\n') line += 1;
        if (typed === '\n' || !isWanted(place++)) return typed;
        citations.push({ ...readWikilink(inside), typed, line, embedded: bang !== '' });
        return slot(citations.length - 1);
      });
    return { source, citations };
  };
  const trial = replace(() => true);
  if (trial.citations.length === 0) return trial;
  const inProse = new Set(slotsInProse(parse(trial.source)));
  return replace((place) => inProse.has(place));
}

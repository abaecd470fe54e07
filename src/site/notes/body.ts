// Prepares a note's HTML for its page: fills in citations, resolves links, and renders code and maths.
import { randomUUID } from 'node:crypto';
import type { Element, ElementContent, Properties } from 'hast';
import { hastToHtml } from 'satteri';
import type { Picture, SlotContent } from '../../emit/notes/link.ts';
import {
  ABSOLUTE,
  arrangeHeadings,
  decodeAddress,
  elementsOf,
  harmlessTree,
  MATHS_CLASSES,
  placeBlockIds,
  shownText,
  sizedLabel,
  SLOT,
} from '../../emit/notes/tree.ts';
import type { NotePage } from '../../emit/pages/note.ts';
import { runsOf } from '../../util/collections.ts';
import type { PageLocals } from '../locals.ts';
import { mathsHtml } from '../mdx/maths.ts';
import { proseHtml } from '../mdx/prose.ts';
import { renderCallouts } from './callouts.ts';

export type Figure = Extract<SlotContent, { kind: 'quote' | 'document' | 'lineage' }>;

/** The elements that a figure may stand in. Anywhere else it becomes a link. */
const HOLDS_FIGURES = new Set('p li blockquote div section details dd figure'.split(' '));

/** Marks a figure's place in the HTML. No note can hold it. */
const FIGURE = `${randomUUID()}:`;

const text = (value: string): ElementContent => ({ type: 'text', value });
const isFigure = (node: ElementContent) => node.type === 'comment';

function element(tagName: string, properties: Properties, ...children: ElementContent[]): Element {
  return { type: 'element', tagName, properties, children };
}

class Body {
  private readonly pictures: Map<string, Picture>;
  private readonly links: Map<string, string>;
  readonly fences: { pre: Element; node: { value: string } }[] = [];
  readonly formulas: { tex: string; isDisplay: boolean; node: { value: string } }[] = [];

  constructor(
    private readonly page: NotePage,
    private readonly ids: Set<unknown>,
    private readonly href: PageLocals['href'],
  ) {
    this.pictures = new Map(page.pictures);
    this.links = new Map(page.links);
  }

  transform(node: ElementContent, above: string[]): ElementContent[] {
    if (node.type === 'text') {
      const parts = node.value.split(SLOT);
      return parts.map((part, at) => (at % 2 === 0 ? text(part) : this.fill(Number(part), above)));
    }
    if (node.type !== 'element') return [];
    const { tagName, properties } = node;
    if (tagName === 'pre') return [this.fence(node)];
    if (tagName === 'code' && Object.values(MATHS_CLASSES).includes(String(properties.className)))
      return [this.formula(node)];
    if (tagName === 'img') return [this.image(properties, above.includes('a'))];
    const children = node.children.flatMap((child) => this.transform(child, [...above, tagName]));
    if (tagName === 'a') return this.link(properties, children);
    if (tagName === 'p' && children.some(isFigure)) {
      return runsOf(children, isFigure).flatMap((run) => {
        const isBlank = run.every((child) => child.type === 'text' && child.value.trim() === '');
        return isFigure(run[0]) || isBlank ? run : element('p', {}, ...run);
      });
    }
    if (tagName === 'th' && children.length === 0) return [element('td', properties)];
    // A wide table scrolls, and so has to be reachable by keyboard.
    if (tagName === 'table') properties.tabIndex = 0;
    if (tagName === 'input') properties.ariaLabel = properties.checked ? 'Done' : 'Not done';
    return [{ ...node, children }];
  }

  private fill(index: number, above: string[]): ElementContent {
    const slotContent = this.page.slotContents[index];
    if (!slotContent) return text('');
    if (slotContent.kind === 'picture') return this.picture(slotContent.picture, slotContent.text);
    if (
      slotContent.kind !== 'words' &&
      above.every((name) => HOLDS_FIGURES.has(name) || /^[ou]l$/.test(name))
    )
      return { type: 'comment', value: `${FIGURE}${index}` };
    if (!slotContent.route) return text(slotContent.text);
    return element(
      'a',
      { href: this.href(slotContent.route), title: slotContent.hint },
      text(slotContent.text),
    );
  }

  private fence(pre: Element): ElementContent {
    const code = elementsOf(pre).find(({ tagName }) => tagName === 'code');
    const node = { type: 'raw' as const, value: '' };
    const plain = element('code', code?.properties ?? {}, text(shownText(pre)));
    this.fences.push({ pre: element('pre', {}, plain), node });
    return node;
  }

  /** It stays code if its TeX cannot be read. */
  private formula(code: Element): ElementContent {
    const tex = shownText(code);
    const node = { type: 'raw' as const, value: hastToHtml(element('code', {}, text(tex))) };
    const isDisplay = String(code.properties.className) === MATHS_CLASSES.display;
    this.formulas.push({ tex, isDisplay, node });
    return node;
  }

  private picture({ route, width, height }: Picture, alt: string): Element {
    return element('img', { src: this.href(route), alt, width, height, loading: 'lazy' });
  }

  private image(properties: Properties, isInLink: boolean): ElementContent {
    const address = properties.src ?? '';
    const { words, width = properties.width } = sizedLabel(properties.alt ?? '');
    const picture = this.pictures.get(address);
    if (picture) {
      return this.picture(
        width ? { ...picture, width: Number(width), height: undefined } : picture,
        words,
      );
    }
    if (this.page.omitted.includes(address)) return text('');
    const isRemote = /^(?:https?:)?\/\//i.test(address);
    const name = /^data:/i.test(address)
      ? 'not shown'
      : decodeAddress(address.replace(/\?.*/, '').replace(/.*\//, ''));
    const label = text(`Image: ${words || name}`);
    return isRemote && !isInLink ? element('a', { href: address }, label) : label;
  }

  /** A link whose target does not exist becomes plain text. */
  private link(properties: Properties, children: ElementContent[]): ElementContent[] {
    const address = properties.href ?? '';
    const isHere = address.startsWith('#') && this.ids.has(decodeAddress(address.slice(1)));
    // An address that an `.mdx` note computes is not known until now.
    const isComputed = address.startsWith('/') && !this.page.omitted.includes(address);
    const route = this.links.get(address) ?? (isComputed ? address : undefined);
    const target = isHere || ABSOLUTE.test(address) ? address : route && this.href(route);
    if (target) return [element('a', { ...properties, href: target }, ...children)];
    return properties.id ? [element('span', { id: properties.id }, ...children)] : children;
  }
}

/** A note's HTML, in pieces, with the figures that stand between them. */
export async function noteParts(
  page: NotePage,
  html: string,
  href: PageLocals['href'],
): Promise<(string | Figure)[]> {
  const tree = harmlessTree(html);
  if ('mdx' in page.body) arrangeHeadings(tree, page.titleId !== undefined);
  placeBlockIds(tree);
  await renderCallouts(tree);
  const ids = elementsOf(tree).map(({ properties }) => properties.id);
  const anchors = new Set([page.titleId, ...ids, ...ids.map((id) => decodeAddress(String(id)))]);
  const body = new Body(page, anchors, href);
  const nodes = tree.children.flatMap((child) => body.transform(child as ElementContent, []));
  for (const [at, { pre, node }] of body.fences.entries()) {
    node.value = await proseHtml([pre], `note/${at}`);
  }
  for (const { tex, isDisplay, node } of body.formulas)
    node.value = (await mathsHtml(tex, isDisplay)) ?? node.value;
  return hastToHtml(nodes)
    .split(new RegExp(`<!--${FIGURE}(\\d+)-->`))
    .map((part, at) => (at % 2 === 0 ? part : (page.slotContents[Number(part)] as Figure)));
}

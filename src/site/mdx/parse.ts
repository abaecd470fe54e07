// Generated MDX is parsed and never run, so a slip in escaping cannot become code.
import { mdxToHast, type HastNode, type MdxJsxFlowElementHast } from 'satteri';
import { MDX_FEATURES } from '../../emit/prose/nodes.ts';

export interface MdxElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: MdxPart[];
}

/** An element of our vocabulary, or the Markdown between two of them. */
export type MdxPart = MdxElement | HastNode[];

/** What every component of the vocabulary is given. */
export interface PartProps {
  element: MdxElement;
}

function toElement({ name, attributes, children }: MdxJsxFlowElementHast): MdxElement {
  const entries = attributes.map((attribute) => {
    if (attribute.type === 'mdxJsxAttribute' && typeof attribute.value === 'string') {
      return [attribute.name, attribute.value] as const;
    }
    throw new Error(`An attribute of <${name ?? ''}> in generated MDX is not a plain string.`);
  });
  return { name: name ?? '', attributes: Object.fromEntries(entries), children: toParts(children) };
}

function toParts(nodes: HastNode[]): MdxPart[] {
  const parts: MdxPart[] = [];
  for (const node of nodes) {
    const latest = parts.at(-1);
    if (node.type === 'mdxJsxFlowElement') parts.push(toElement(node));
    else if (Array.isArray(latest)) latest.push(node);
    else if (node.type !== 'text' || node.value.trim() !== '') parts.push([node]);
  }
  return parts;
}

export function parseMdx(source: string): MdxPart[] {
  const root = mdxToHast(source, { features: MDX_FEATURES, position: false });
  return toParts(root.type === 'root' ? root.children : [root]);
}

export function elementsIn({ children }: MdxElement): MdxElement[] {
  return children.filter((part): part is MdxElement => !Array.isArray(part));
}

export interface Fence {
  text: string;
  language: string | undefined;
}

export function asFence(node: HastNode | undefined): Fence | undefined {
  const code = node?.type === 'element' && node.tagName === 'pre' ? node.children[0] : undefined;
  if (code?.type !== 'element') return undefined;
  const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
  const language = /^language-(.+)/.exec(String(code.properties.className))?.[1];
  return { text: text.replace(/\n$/, ''), language };
}

/** The literal text that an element holds. */
export function fenceIn({ children: [first] }: MdxElement): Fence {
  return asFence(Array.isArray(first) ? first[0] : undefined) ?? { text: '', language: undefined };
}

import type { Definition, Nodes, Paragraph, PhrasingContent, Root, Text } from 'mdast';
import type { Features } from 'satteri';
import { groupBy } from '../../util/collections.ts';
import type { Span } from '../../util/edits.ts';

export function text(value: string): Text {
  return { type: 'text', value };
}

export function paragraph(children: PhrasingContent[]): Paragraph {
  return { type: 'paragraph', children };
}

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/** The node as it was typed. */
export function sourceOf(node: Nodes, source: string): string {
  return source.slice(node.position?.start.offset ?? 0, node.position?.end.offset ?? 0);
}

/** Everything a reader sees of the node, with nothing between its parts. */
export function nodeText(node: Nodes): string {
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(nodeText).join('') : '';
}

/** A node of a Markdown or HTML tree, and then all its descendants in document order. */
export function nodesOf<Node extends object>(node: Node): Node[] {
  return 'children' in node ? [node, ...(node.children as Node[]).flatMap(nodesOf)] : [node];
}

export function someNode(node: Nodes, test: (node: Nodes) => boolean): boolean {
  return test(node) || ('children' in node && node.children.some((child) => someNode(child, test)));
}

/** Markdown drops the spaces around a line end; the serializer would keep them as entities. */
export function trimLines(value: string): string {
  return value
    .split('\n')
    .map((line) => line.trim())
    .join('\n');
}

/** Like `flatMap`, but gives back the same array when every node was kept. */
export function replaceEach<T>(nodes: T[], replace: (node: T) => T | T[]): T[] {
  let replaced: T[] | undefined;
  for (const [index, node] of nodes.entries()) {
    const result = replace(node);
    if (result !== node) replaced ??= nodes.slice(0, index);
    if (Array.isArray(result)) replaced?.push(...result);
    else replaced?.push(result);
  }
  return replaced ?? nodes;
}

/** Returns the same node if its children are unchanged, so identity shows what was rewritten. */
export function withChildren<T extends { children: unknown[] }>(
  node: T,
  children: T['children'],
): T {
  return children === node.children ? node : { ...node, children };
}

/** How generated MDX is parsed. Every extension not named here is off by default. */
export const MDX_FEATURES: Features = { gfm: true, frontmatter: true, smartPunctuation: false };

/** How a transcript's Markdown is parsed: a reply that starts with `---` has no frontmatter. */
export const PROSE_FEATURES: Features = { ...MDX_FEATURES, frontmatter: false };

export type Resolve = (identifier: string) => Definition | undefined;

/** A long address cited thousands of times must not multiply the text. */
const MAX_COPIED_CHARACTERS = 200_000;

/** Looks up a text's link definitions. If two share a label, the first is used. */
export function referenceResolver(root: Root): Resolve {
  let definitions: Map<string, Definition[]> | undefined;
  let copied = 0;
  return (identifier) => {
    definitions ??= groupBy(
      nodesOf<Nodes>(root).filter((node) => node.type === 'definition'),
      (node) => node.identifier,
    );
    const definition = definitions.get(identifier)?.[0];
    if (definition) copied += definition.url.length + (definition.title?.length ?? 0);
    return copied <= MAX_COPIED_CHARACTERS ? definition : undefined;
  };
}

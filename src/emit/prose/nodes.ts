import type { Nodes, Paragraph, PhrasingContent, Text } from 'mdast';

export function text(value: string): Text {
  return { type: 'text', value };
}

export function paragraph(children: PhrasingContent[]): Paragraph {
  return { type: 'paragraph', children };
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

/** The same node if these are its children already, so that identity tells what was rewritten. */
export function withChildren<T extends { children: unknown[] }>(
  node: T,
  children: T['children'],
): T {
  return children === node.children ? node : { ...node, children };
}

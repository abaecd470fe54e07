import type { Definition, Nodes, Root } from 'mdast';

export type Resolve = (identifier: string) => Definition | undefined;

/** A long address cited thousands of times must not multiply the text. */
const MAX_COPIED_CHARACTERS = 200_000;

/** Looks up a text's link definitions. Of two with one label, the first counts. */
export function referenceResolver(root: Root): Resolve {
  let definitions: Map<string, Definition> | undefined;
  let copied = 0;
  return (identifier) => {
    definitions ??= collectDefinitions(root, new Map());
    const definition = definitions.get(identifier);
    if (definition) copied += definition.url.length + (definition.title?.length ?? 0);
    return copied <= MAX_COPIED_CHARACTERS ? definition : undefined;
  };
}

function collectDefinitions(node: Nodes, found: Map<string, Definition>): Map<string, Definition> {
  if (node.type === 'definition' && !found.has(node.identifier)) found.set(node.identifier, node);
  if ('children' in node) for (const child of node.children) collectDefinitions(child, found);
  return found;
}

import type { Relative } from '../../archive/lineage/families.ts';
import { boxTitle, detailOf, edgesOf, edgeWords } from './words.ts';

/** Graphviz reads backslash codes and HTML entities in a quoted string. */
function quote(...lines: string[]): string {
  const escaped = lines.map((line) => line.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;'));
  return `"${escaped.join('\\n')}"`;
}

export function toDot(nodes: Relative[], { link }: { link: (id: string) => string }): string {
  const boxes = nodes.map((node, at) => {
    const look =
      node.state === 'present' ? `URL=${quote(link(node.id))}` : 'style="rounded,dotted"';
    return `n${at} [label=${quote(boxTitle(node), detailOf(node))}, ${look}];`;
  });
  const edges = edgesOf(nodes).map(({ from, to, parent }) => {
    const attributes = [`label=${quote(edgeWords(parent).label)}`];
    if (parent.evidence === 'inferred') attributes.push('style=dashed');
    if (!parent.directionKnown) attributes.push('dir=none');
    return `n${from} -> n${to} [${attributes.join(', ')}];`;
  });
  const defaults = [
    'rankdir=LR;',
    'node [shape=box, style=rounded, fontname="Helvetica"];',
    'edge [fontname="Helvetica", fontsize=11];',
  ];
  return `${['digraph lineage {', ...defaults, ...boxes, ...edges].join('\n  ')}\n}\n`;
}

import type { Relative } from '../../archive/lineage/families.ts';
import type { Parent } from '../../model/catalogue.ts';
import { edgeLabel } from './evidence.ts';
import { detailOf, edgesOf, titleOf } from './graph.ts';

export interface MermaidOptions {
  link: (id: string) => string;
  current?: string;
}

/** Almost any punctuation means something to Mermaid, even between quotes. */
function escapeLabel(text: string): string {
  return text.replace(/[^\p{L}\p{M}\p{N} ,.'?!/·…-]/gu, (mark) => `#${mark.codePointAt(0) ?? 0};`);
}

function escapeAddress(address: string): string {
  return address.replace(/["\\<>\s]/g, encodeURIComponent);
}

function arrowOf({ evidence, directionKnown }: Parent): string {
  if (!directionKnown) return '-.-';
  return evidence === 'inferred' ? '-.->' : '-->';
}

export function toMermaid(nodes: Relative[], { link, current }: MermaidOptions): string {
  const boxes = nodes.map((node, at) => {
    const label = `${escapeLabel(titleOf(node))}<br>${detailOf(node)}`;
    const role = node.id === current ? ':::current' : node.state === 'present' ? '' : ':::stub';
    return `n${at}("${label}")${role}`;
  });
  const edges = edgesOf(nodes).map(
    ({ from, to, parent }) => `n${from} ${arrowOf(parent)}|${edgeLabel(parent)}| n${to}`,
  );
  const links = nodes.flatMap(({ id, state }, at) =>
    state === 'present' ? [`click n${at} href "${escapeAddress(link(id))}"`] : [],
  );
  const styles = ['classDef current stroke-width:3px', 'classDef stub stroke-dasharray:2 4'];
  return `${['flowchart TD', ...boxes, ...edges, ...links, ...styles].join('\n  ')}\n`;
}

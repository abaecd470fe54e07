import type { Relative } from '../../archive/lineage/families.ts';
import type { Parent } from '../../model/catalogue.ts';
import { boxTitle, detailOf, edgesOf, edgeWords } from './words.ts';

export interface MermaidOptions {
  link: (id: string) => string;
  current?: string;
  /** Low enough to stand between paragraphs: short titles alone, from left to right. */
  small?: boolean;
}

/** A level and its edge labels are about as wide as this many boxes side by side. */
const LEAVES_PER_LEVEL = 1.4;

const SMALL_TITLE_LENGTH = 36;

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

/** Pages scroll down more readily than sideways, so this picks the narrower drawing. */
function directionOf(nodes: Relative[]): 'TD' | 'LR' {
  const edges = edgesOf(nodes);
  const levels = nodes.map(() => 1);
  for (const { from, to } of edges) levels[to] = (levels[from] ?? 1) + 1;
  const leaves = nodes.length - new Set(edges.map(({ from }) => from)).size;
  const depth = levels.reduce((deepest, level) => Math.max(deepest, level), 1);
  return leaves <= Math.max(depth * LEAVES_PER_LEVEL, 3) ? 'TD' : 'LR';
}

/** `nodes` lists each parent before its children. */
export function toMermaid(nodes: Relative[], { link, current, small }: MermaidOptions): string {
  const boxes = nodes.map((node, at) => {
    const label = small
      ? escapeLabel(boxTitle(node, SMALL_TITLE_LENGTH))
      : `${escapeLabel(boxTitle(node))}<br>${detailOf(node)}`;
    const role = node.id === current ? ':::current' : node.state === 'present' ? '' : ':::stub';
    return `n${at}("${label}")${role}`;
  });
  const edges = edgesOf(nodes).map(({ from, to, parent }) => {
    // A small drawing has no legend, and its lines are too short to show their dashes.
    const doubt = small && parent.evidence === 'inferred' ? '<br>inferred' : '';
    return `n${from} ${arrowOf(parent)}|${edgeWords(parent).label}${doubt}| n${to}`;
  });
  const links = nodes.flatMap(({ id, state }, at) =>
    state === 'present' ? [`click n${at} href "${escapeAddress(link(id))}"`] : [],
  );
  const styles = ['classDef current stroke-width:3px', 'classDef stub stroke-dasharray:1 4'];
  // Mermaid's own dots are too fine to tell from a solid line at a glance.
  const dashed = edgesOf(nodes).flatMap(({ parent }, at) =>
    parent.evidence === 'inferred' ? at : [],
  );
  if (dashed.length > 0) styles.push(`linkStyle ${dashed.join(',')} stroke-dasharray:6 4`);
  return `${[`flowchart ${small ? 'LR' : directionOf(nodes)}`, ...boxes, ...edges, ...links, ...styles].join('\n  ')}\n`;
}

// A family of sessions as Mermaid, as Graphviz and as a tree of plain text.
import type { Family, Member, Relative } from '../../archive/lineage/families.ts';
import type { Parent } from '../../model/catalogue.ts';
import { shortId } from '../../util/format.ts';
import { boxTitle, detailOf, edgeWords } from './words.ts';

export interface MermaidOptions {
  link: (id: string) => string;
  current?: string;
  /** A drawing low enough to sit between paragraphs: short titles only, from left to right. */
  small?: boolean;
}

/** One level of the tree, with its edge labels, is about as wide as this many boxes. */
const LEAVES_PER_LEVEL = 1.4;

const SMALL_TITLE_LENGTH = 36;

/** The edges whose two ends are both among `nodes`. `from` and `to` are indexes into `nodes`. */
function edgesOf(nodes: Relative[]): { from: number; to: number; parent: Parent }[] {
  const positions = new Map(nodes.map(({ id }, at) => [id, at]));
  return nodes.flatMap(({ parent }, to) => {
    const from = parent ? positions.get(parent.id) : undefined;
    return parent && from !== undefined ? [{ from, to, parent }] : [];
  });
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
  const edges = edgesOf(nodes);
  const arrows = edges.map(({ from, to, parent }) => {
    // A small drawing has no legend, and its lines are too short to show their dashes.
    const doubt = small && parent.evidence === 'inferred' ? '<br>inferred' : '';
    return `n${from} ${arrowOf(parent)}|${edgeWords(parent).label}${doubt}| n${to}`;
  });
  const links = nodes.flatMap(({ id, state }, at) =>
    state === 'present' ? [`click n${at} href "${escapeAddress(link(id))}"`] : [],
  );
  const styles = ['classDef current stroke-width:3px', 'classDef stub stroke-dasharray:1 4'];
  // Mermaid's own dots are too fine to tell from a solid line at a glance.
  const dashed = edges.flatMap(({ parent }, at) => (parent.evidence === 'inferred' ? at : []));
  if (dashed.length > 0) styles.push(`linkStyle ${dashed.join(',')} stroke-dasharray:6 4`);
  return `${[`flowchart ${small ? 'LR' : directionOf(nodes)}`, ...boxes, ...arrows, ...links, ...styles].join('\n  ')}\n`;
}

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

/** Deeper levels are numbered instead of indented, to keep a long chain on the screen. */
const INDENTED_LEVELS = 12;

function describeMember(member: Member, isCurrent: boolean): string {
  const { id, parent } = member;
  const edge =
    parent && edgeWords(parent).label + (parent.evidence === 'inferred' ? ', inferred' : '');
  const details = edge ? `${edge} · ${detailOf(member)}` : detailOf(member);
  return `${shortId(id)}  ${boxTitle(member)}  (${details})${isCurrent ? '  ← this session' : ''}`;
}

export function toTextTree({ members }: Family, current?: string): string {
  const lastChildren = new Map(members.map(({ id, parent }) => [parent?.id, id]));
  const rails: string[] = [];
  const rows = members.map((member) => {
    const { id, parent, depth } = member;
    const text = describeMember(member, id === current);
    if (depth === 0) return text;
    const isLast = lastChildren.get(parent?.id) === id;
    const indent = rails.slice(0, Math.min(depth - 1, INDENTED_LEVELS)).join('');
    rails[depth - 1] = isLast ? '   ' : '│  ';
    const level = depth > INDENTED_LEVELS ? `[level ${depth}] ` : '';
    return `${indent}${isLast ? '└─' : '├─'} ${level}${text}`;
  });
  return `${rows.join('\n')}\n`;
}

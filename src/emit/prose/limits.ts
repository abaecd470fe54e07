import type { Nodes, Root, Table } from 'mdast';
import { countLines } from '../../util/text.ts';

/**
 * Text past any of these is shown plainly. Parts of the parser and the serializer are quadratic
 * in a word or a paragraph, so bounding those keeps the whole linear.
 */
const LIMITS = {
  characters: 500_000,
  lines: 10_000,
  lineLength: 50_000,
  /** `*`, `_`, `~`, `[`, `]`, `<` and backticks between two blank lines. */
  marksInPassage: 4000,
  /** `www.` and `://` with no space between them. */
  addressesInWord: 32,
  nodes: 50_000,
  depth: 40,
  spansInParagraph: 1000,
  cellsInTable: 20_000,
};

const ADDRESS = /www\.|:\/\//gi;
const DEEP_CONTAINERS = new RegExp(
  String.raw`^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])[ \t])){${LIMITS.depth}}`,
  'm',
);

export function isWithinTextLimits(text: string): boolean {
  if (text.length > LIMITS.characters || DEEP_CONTAINERS.test(text)) return false;
  const hasManyAddresses = (part: string) => countMatches(part, ADDRESS) > LIMITS.addressesInWord;
  if (hasManyAddresses(text) && text.split(/[ \t\n]/).some(hasManyAddresses)) return false;
  if (text.length <= LIMITS.marksInPassage) return true;
  return (
    countLines(text) <= LIMITS.lines &&
    text.split('\n').every((line) => line.length <= LIMITS.lineLength) &&
    text
      .split(/\n[ \t]*\n/)
      .every((part) => countMatches(part, /[*_~[\]<`]/g) <= LIMITS.marksInPassage)
  );
}

export function isWithinTreeLimits(root: Root): boolean {
  return isWithinShapeLimits(root, 0) && countDescendants(root) <= LIMITS.nodes;
}

function isWithinShapeLimits(node: Nodes, depth: number): boolean {
  if (!('children' in node)) return true;
  if (depth > LIMITS.depth) return false;
  if (node.type === 'table' && tableWidth(node) * node.children.length > LIMITS.cellsInTable) {
    return false;
  }
  const holdsSpans = ['paragraph', 'heading', 'tableCell'].includes(node.type);
  if (holdsSpans && countDescendants(node) > LIMITS.spansInParagraph) return false;
  return node.children.every((child) => isWithinShapeLimits(child, depth + 1));
}

export function tableWidth(table: Table): number {
  return table.children.reduce((width, row) => Math.max(width, row.children.length), 0);
}

function countDescendants(node: Nodes): number {
  if (!('children' in node)) return 0;
  let total = node.children.length;
  for (const child of node.children) total += countDescendants(child);
  return total;
}

function countMatches(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

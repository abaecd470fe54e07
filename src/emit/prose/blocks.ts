import type {
  BlockContent,
  Code,
  DefinitionContent,
  FootnoteDefinition,
  Heading,
  List,
  Paragraph,
  Root,
  Table,
  TableCell,
} from 'mdast';
import { tableWidth } from './limits.ts';
import {
  paragraph,
  referenceResolver,
  replaceEach,
  sourceOf,
  text,
  trimLines,
  withChildren,
} from './nodes.ts';
import { inertSpans, joinTexts, type SpanContext } from './spans.ts';

export type FlowNode = BlockContent | DefinitionContent;

interface Context extends SpanContext {
  firstBlock: FlowNode | undefined;
  levelOf: (typedDepth: number) => Heading['depth'];
}

/** A text's top-level blocks, made inert. What needs no change keeps its identity. */
export function inertBlocks(root: Root, source: string, topHeading: number): FlowNode[] {
  // Without frontmatter, a Markdown root holds only blocks.
  const blocks = root.children as FlowNode[];
  return inertFlow(blocks, {
    source,
    resolve: referenceResolver(root),
    firstBlock: blocks[0],
    levelOf: outline(topHeading),
  });
}

function inertFlow(blocks: FlowNode[], context: Context): FlowNode[] {
  return replaceEach(blocks, (block) => inertBlock(block, context));
}

function inertBlock(block: FlowNode, context: Context): FlowNode | FlowNode[] {
  switch (block.type) {
    case 'paragraph':
      return withChildren(block, inertSpans(block.children, context));
    case 'heading':
      return inertHeading(block, context);
    case 'blockquote':
      return withChildren(block, inertFlow(block.children, context));
    case 'list':
      return inertList(block, context);
    case 'table':
      return inertTable(block, context);
    case 'code':
      return inertCode(block, context);
    case 'html':
      return literalParagraphs(block.value);
    case 'definition':
      // Shown even when cited: its label is a word too, and `[key]: value` is often not a link.
      return literalParagraphs(sourceOf(block, context.source));
    case 'footnoteDefinition':
      return inertFootnote(block, context);
    case 'thematicBreak':
      return block === context.firstBlock
        ? literalParagraphs(sourceOf(block, context.source))
        : block;
    default:
      return block;
  }
}

/** Text straight under a block's parent would skip the serializer's escaping. */
function literalParagraphs(value: string): Paragraph[] {
  return trimLines(value)
    .trim()
    .split(/\n{2,}/)
    .map((part) => paragraph([text(part)]));
}

/** Gives each heading the level below the nearest earlier one that outranks it. */
function outline(topHeading: number): Context['levelOf'] {
  let open: number[] = [];
  return (typedDepth) => {
    open = [...open.filter((depth) => depth < typedDepth), typedDepth];
    return Math.min(6, topHeading + open.length - 1) as Heading['depth'];
  };
}

function inertHeading(heading: Heading, context: Context): FlowNode | FlowNode[] {
  if (heading.children.length === 0) return literalParagraphs(sourceOf(heading, context.source));
  const depth = context.levelOf(heading.depth);
  const inert = withChildren(heading, inertSpans(heading.children, context));
  return depth === heading.depth ? inert : { ...inert, depth };
}

function inertList(list: List, context: Context): List | List[] {
  const items = replaceEach(list.children, (item) =>
    withChildren(item, inertFlow(item.children, context)),
  );
  const inert = withChildren(list, items);
  return list.ordered ? splitWhereNumbersJump(inert, context.source) : inert;
}

/** Markdown would show items typed as 2, 5 and 9 as 2, 3 and 4. All ones do mean "count". */
function splitWhereNumbersJump(list: List, source: string): List | List[] {
  const numbers = list.children.map((item) => Number.parseInt(sourceOf(item, source), 10));
  if (numbers.every((number) => number === 1) || numbers.some(Number.isNaN)) return list;
  const starts = [...numbers.keys()].filter((at) => numbers[at - 1] !== (numbers[at] ?? 0) - 1);
  if (starts.length === 1) return list;
  return starts.map((at, part) => ({
    ...list,
    start: numbers[at],
    children: list.children.slice(at, starts[part + 1]),
  }));
}

function inertTable(table: Table, context: Context): Table {
  const rows = replaceEach(table.children, (row) =>
    withChildren(
      row,
      replaceEach(row.children, (cell) => withChildren(cell, inertSpans(cell.children, context))),
    ),
  );
  const width = tableWidth(table);
  if (width === table.align?.length) return withChildren(table, rows);

  const columns = [...Array(width).keys()];
  const emptyCell: TableCell = { type: 'tableCell', children: [] };
  return {
    ...table,
    align: columns.map((column) => table.align?.[column] ?? null),
    children: rows.map((row) => ({
      ...row,
      children: columns.map((column) => row.children[column] ?? emptyCell),
    })),
  };
}

/** What follows a fence's backticks is never shown, so all but a language moves above it. */
function inertCode(code: Code, context: Context): FlowNode | FlowNode[] {
  const info = [code.lang, code.meta].filter(Boolean).join(' ');
  const lang = /^[a-z][a-z\d+#_-]{0,23}$/.test(code.lang ?? '') ? code.lang : null;
  if (info === '' || (info === lang && code.value !== '')) {
    // MDX has no indented code, and lets a fence close at any indentation.
    const isFenced = /^(?:```|~~~)/.test(sourceOf(code, context.source));
    return isFenced && !/```|~~~/.test(code.value) ? code : { ...code };
  }
  const caption = literalParagraphs(info);
  return code.value === '' ? caption : [...caption, { type: 'code', lang, value: code.value }];
}

function inertFootnote(note: FootnoteDefinition, context: Context): FlowNode[] {
  const label = `[${note.label ?? note.identifier}]`;
  const blocks = inertFlow(note.children, context);
  const [first, ...rest] = blocks;
  return first?.type === 'paragraph'
    ? [paragraph(joinTexts([text(`${label} `), ...first.children])), ...rest]
    : [paragraph([text(label)]), ...blocks];
}

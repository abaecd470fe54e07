// Rewrites a Markdown tree so that nothing in it runs or loads, and no word is lost.
import type {
  BlockContent,
  Code,
  DefinitionContent,
  FootnoteDefinition,
  Heading,
  Image,
  Link,
  List,
  Paragraph,
  PhrasingContent,
  Root,
  Table,
  TableCell,
} from 'mdast';
import { tableWidth } from './limits.ts';
import { safeUrl } from './literal.ts';
import {
  nodeText,
  paragraph,
  referenceResolver,
  replaceEach,
  sourceOf,
  text,
  trimLines,
  withChildren,
  type Resolve,
} from './nodes.ts';

export type FlowNode = BlockContent | DefinitionContent;

/** Gives a whole address for a link that would not be live as typed, such as `api.md`. */
export type Relink = (url: string) => string | undefined;

interface Context {
  relink: Relink | undefined;
  source: string;
  resolve: Resolve;
  insideLink?: boolean;
  firstBlock: FlowNode | undefined;
  levelOf: (typedDepth: number) => Heading['depth'];
}

/** Makes a text's top-level blocks inert. A node that needs no change is returned as it is. */
export function inertBlocks(
  root: Root,
  source: string,
  topHeading: number,
  relink?: Relink,
): FlowNode[] {
  // Without frontmatter, a Markdown root holds only blocks.
  const blocks = root.children as FlowNode[];
  return inertFlow(blocks, {
    relink,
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
      // Shown even when a link uses it: its label is text too, and `[key]: value` is often no link.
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

/** Markdown would show items 2, 5 and 9 as 2, 3 and 4. A list of all 1s is meant to be counted. */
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

/** A fence's info string is never shown, so unless it is just a language it becomes a caption. */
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

type Spans = PhrasingContent | PhrasingContent[];

/** Makes inline content inert. A node that needs no change is returned as it is. */
function inertSpans(spans: PhrasingContent[], context: Context): PhrasingContent[] {
  const inert = replaceEach(spans, (span) => inertSpan(span, context));
  return inert === spans ? spans : joinTexts(inert);
}

function inertSpan(span: PhrasingContent, context: Context): Spans {
  switch (span.type) {
    case 'html':
      return text(trimLines(span.value));
    case 'inlineCode':
      // In MDX, a line that starts with `<` or `{` ends the paragraph even inside a code span.
      return span.value.includes('\n') ? code(span.value) : span;
    case 'emphasis':
    case 'strong':
      return withChildren(span, inertSpans(span.children, context));
    case 'delete': {
      const children = inertSpans(span.children, context);
      const isDouble = sourceOf(span, context.source).startsWith('~~');
      return isDouble ? withChildren(span, children) : [text('~'), ...children, text('~')];
    }
    case 'link':
      return inertLink(span, context);
    case 'image':
      return inertImage(span, context);
    case 'linkReference':
    case 'imageReference': {
      const definition = context.resolve(span.identifier);
      if (!definition) return asTyped(span, context);
      const target = { url: definition.url, title: definition.title };
      return span.type === 'linkReference'
        ? inertLink({ type: 'link', ...target, children: span.children }, context)
        : inertImage({ type: 'image', ...target, alt: span.alt }, context);
    }
    case 'footnoteReference':
      return text(`[${span.label ?? span.identifier}]`);
    default:
      return span;
  }
}

function inertLink(link: Link, context: Context): Spans {
  const url = safeUrl(link.url) === undefined ? context.relink?.(link.url) : link.url;
  const isLive = !context.insideLink && url !== undefined;
  if (!isLive && looksLikeCode(link, context.source)) return asTyped(link, context);

  const label = inertSpans(link.children, isLive ? { ...context, insideLink: true } : context);
  const labelText = label.map(nodeText).join('');
  const words = labelText.trim() === '' ? [text(link.url)] : label;
  if (isLive) return withChildren(url === link.url ? link : { ...link, url }, words);

  const target = [code(link.url), ...(link.title ? [text(` "${trimLines(link.title)}"`)] : [])];
  if (link.url === '') return [...label, ...target.slice(1)];
  if (labelText === '' || labelText === link.url) return target;
  return [...label, text(' ('), ...target, text(')')];
}

function inertImage({ url, title, alt }: Image, context: Context): Spans {
  const children = alt ? [text(trimLines(alt))] : [];
  return inertLink({ type: 'link', url, title, children }, context);
}

/** `<std::vector>`, `handlers[name](event)` and `[x]()` are links only by accident. */
function looksLikeCode(link: Link, source: string): boolean {
  const start = link.position?.start.offset;
  if (start === undefined) return false;
  return link.url === '' || source[start] !== '[' || /[A-Za-z\d\])]/.test(source.charAt(start - 1));
}

function asTyped(span: PhrasingContent, context: Context): PhrasingContent {
  return text(trimLines(sourceOf(span, context.source)));
}

function code(value: string): PhrasingContent {
  return { type: 'inlineCode', value: value.replaceAll('\n', ' ') };
}

/** The serializer sees only one character past a text's end when it decides what to escape. */
function joinTexts(spans: PhrasingContent[]): PhrasingContent[] {
  const joined: PhrasingContent[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (span.type === 'text' && last?.type === 'text') {
      joined[joined.length - 1] = text(last.value + span.value);
    } else {
      joined.push(span);
    }
  }
  return joined;
}

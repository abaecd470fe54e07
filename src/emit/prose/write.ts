import type { Nodes, Root } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkMdx from 'remark-mdx';
import remarkStringify, { type Options } from 'remark-stringify';
import { markdownToMdast, mdxToMdast } from 'satteri';
import { unified } from 'unified';
import type { FlowNode } from './inert.ts';
import { fence, safeUrl } from './literal.ts';
import { MDX_FEATURES, nodeText, PROSE_FEATURES, someNode, sourceOf } from './nodes.ts';
import { withFewestEscapes } from './unescape.ts';

/** What differs between writing MDX for a page and Markdown for an export. */
export interface Dialect {
  /** A block that does not match this means the same as in Markdown, and is copied unchecked. */
  suspect: RegExp;
  /** Whether an inert Markdown node, copied as typed, might mean something else in this dialect. */
  misreads: (node: Nodes, source: string) => boolean;
  serialize: (root: Root) => string;
  /** Parses the output as its page will embed it. Undefined if it breaks out of its container. */
  readBack: (output: string) => Nodes[] | undefined;
}

const STYLE: Options = { bullet: '-', rule: '-' };
const GFM_STYLE = { tablePipeAlign: false };

const MDX_SYNTAX = /[<{]|^(?:import|export)\b/m;

const mdxWriter = unified()
  .use(remarkStringify, {
    ...STYLE,
    // remark-mdx leaves these alone, and they would run as ESM.
    unsafe: [
      { atBreak: true, character: 'i', after: 'mport\\b' },
      { atBreak: true, character: 'e', after: 'xport\\b' },
    ],
  })
  .use(remarkGfm, GFM_STYLE)
  .use(remarkMdx)
  .freeze();

export const mdx: Dialect = {
  // MDX has no indented code, so a deeply indented line can start any other block.
  suspect: /[<{\t]| {4}|import|export/,
  misreads: (node, source) =>
    (node.type === 'text' && MDX_SYNTAX.test(node.value)) ||
    (node.type === 'link' && source[node.position?.start.offset ?? 0] === '<'),
  serialize: (root) => mdxWriter.stringify(root),
  readBack(output) {
    try {
      const page = `<Prose>\n\n${output}\n\n</Prose>\n`;
      const [element, ...spilled] = mdxToMdast(page, {
        features: MDX_FEATURES,
        position: false,
      }).children;
      return element?.type === 'mdxJsxFlowElement' && spilled.length === 0
        ? element.children
        : undefined;
    } catch {
      // Output with a syntax error has failed to read back.
      return undefined;
    }
  },
};

/** Obsidian reads tags more loosely, and its `%%` comments and `$$` maths run on until closed. */
const OBSIDIAN_SYNTAX = /<[!/?A-Za-z]|%%|\$\$|!\[/;

const markdownWriter = unified()
  .use(remarkStringify, {
    ...STYLE,
    unsafe: ['%', '$'].map((character): NonNullable<Options['unsafe']>[number] => ({
      character,
      before: `[${character}]`,
      inConstruct: 'phrasing',
      notInConstruct: ['autolink', 'destinationRaw'],
    })),
  })
  .use(remarkGfm, GFM_STYLE)
  .freeze();

export const markdown: Dialect = {
  suspect: OBSIDIAN_SYNTAX,
  misreads: (node) => node.type === 'text' && OBSIDIAN_SYNTAX.test(node.value),
  serialize: (root) => withFewestEscapes(markdownWriter.stringify(root)),
  readBack(output) {
    const { children } = markdownToMdast(`${output}\n\n# Next\n`, {
      features: PROSE_FEATURES,
      position: false,
    });
    return children.at(-1)?.type === 'heading' ? children.slice(0, -1) : undefined;
  },
};

export interface Draft {
  source: string;
  blocks: FlowNode[];
  /** The top-level blocks as parsed, by offset. A block also in `blocks` needed no change. */
  parsed: ReadonlyMap<number | undefined, Nodes>;
}

const INERT_TYPES = new Set<Nodes['type']>([
  'blockquote',
  'break',
  'code',
  'delete',
  'emphasis',
  'heading',
  'inlineCode',
  'link',
  'list',
  'listItem',
  'paragraph',
  'strong',
  'table',
  'tableCell',
  'tableRow',
  'text',
  'thematicBreak',
]);

/**
 * Copies the blocks that are safe as typed, since serializing is slow and adds escapes, and
 * serializes the rest. Gives nothing if no attempt reads back as the draft.
 */
export function write(draft: Draft, dialect: Dialect): string | undefined {
  const { output, needsCheck } = copyOrSerialize(draft, dialect);
  if (!needsCheck || readsBack(output, draft, dialect)) return output;
  const serialized = serialize(draft.blocks, dialect);
  return readsBack(serialized, draft, dialect) ? serialized : undefined;
}

function copyOrSerialize(draft: Draft, dialect: Dialect) {
  const parts: string[] = [];
  let pending: FlowNode[] = [];
  let needsCheck = false;
  const flush = (): void => {
    if (pending.length > 0) parts.push(serialize(pending, dialect));
    pending = [];
  };

  for (const [index, block] of draft.blocks.entries()) {
    const copy = touchesList(draft.blocks, index) ? undefined : copyOf(block, draft, dialect);
    if (copy === undefined) {
      pending.push(block);
      needsCheck = true;
    } else {
      flush();
      parts.push(copy);
      needsCheck ||= block.type !== 'code' && dialect.suspect.test(copy);
    }
  }
  flush();
  return { output: parts.join('\n\n'), needsCheck };
}

/** Only the serializer knows which markers keep two lists apart. */
function touchesList(blocks: FlowNode[], index: number): boolean {
  const isList = (at: number): boolean => blocks[at]?.type === 'list';
  return isList(index) && (isList(index - 1) || isList(index + 1));
}

function copyOf(block: FlowNode, { source, parsed }: Draft, dialect: Dialect): string | undefined {
  // As typed, a fence may be unclosed.
  if (block.type === 'code') return fence(block.value, block.lang ?? '');
  if (block.position?.start.column !== 1) return undefined;

  const typed = sourceOf(block, source);
  const isMisread =
    dialect.suspect.test(typed) && someNode(block, (node) => dialect.misreads(node, source));
  if (isMisread || /^\s/.test(typed)) return undefined;

  const original = parsed.get(block.position.start.offset);
  if (block === original) return typed;
  const isOnlyMoved =
    block.type === 'heading' &&
    original?.type === 'heading' &&
    block.children === original.children;
  return isOnlyMoved && !typed.includes('\n')
    ? typed.replace(/^#+/, '#'.repeat(block.depth))
    : undefined;
}

function serialize(children: FlowNode[], dialect: Dialect): string {
  return dialect.serialize({ type: 'root', children }).replace(/\n$/, '');
}

function readsBack(output: string, draft: Draft, dialect: Dialect): boolean {
  const blocks = dialect.readBack(output);
  return (
    blocks !== undefined &&
    !blocks.some((block) => someNode(block, isLive)) &&
    isSameText(blocks.map(nodeText).join(''), draft.blocks.map(nodeText).join(''))
  );
}

function isLive(node: Nodes): boolean {
  return !INERT_TYPES.has(node.type) || (node.type === 'link' && safeUrl(node.url) === undefined);
}

function isSameText(a: string, b: string): boolean {
  return a === b || a.replace(/\s+/g, '') === b.replace(/\s+/g, '');
}

import type { Nodes } from 'mdast';
import type { FlowNode } from './blocks.ts';
import type { Dialect } from './dialects.ts';
import { fence, safeUrl } from './literal.ts';
import { nodeText, someNode, sourceOf } from './nodes.ts';

export interface Draft {
  source: string;
  blocks: FlowNode[];
  /** The top-level blocks as parsed, by offset. One that is also in `blocks` needed no change. */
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

interface Attempt {
  output: string;
  needsCheck: boolean;
}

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

function copyOrSerialize(draft: Draft, dialect: Dialect): Attempt {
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

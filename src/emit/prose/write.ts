import type { Nodes } from 'mdast';
import type { Block } from './blocks.ts';
import type { Dialect } from './dialects.ts';
import { fence, safeUrl } from './literal.ts';
import { someNode, sourceOf, textOf } from './nodes.ts';

export interface Draft {
  source: string;
  blocks: Block[];
  /** The top-level blocks as parsed. One that is still among `blocks` needed no change. */
  parsed: ReadonlySet<Nodes>;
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

/** Text without any of this can hold no tag, expression, link target, fence or deep indent. */
const WORTH_CHECKING = /[<{\t\\&]|\][(:]|```|~~~| {4}|^\s?(?:import|export)/m;

/**
 * Copies the blocks that are safe as typed, since serializing is slow and adds escapes, and
 * serializes the rest. Gives nothing if no attempt reads back as the draft.
 */
export function write(draft: Draft, dialect: Dialect): string | undefined {
  const mixed = copyOrSerialize(draft, dialect);
  if (mixed === draft.source && !WORTH_CHECKING.test(mixed)) return mixed;
  if (readsBack(mixed, draft, dialect)) return mixed;
  const serialized = serialize(draft.blocks, dialect);
  return readsBack(serialized, draft, dialect) ? serialized : undefined;
}

function copyOrSerialize(draft: Draft, dialect: Dialect): string {
  const parts: string[] = [];
  let pending: Block[] = [];
  const flush = (): void => {
    if (pending.length > 0) parts.push(serialize(pending, dialect));
    pending = [];
  };

  for (const [index, block] of draft.blocks.entries()) {
    // Only the serializer knows which markers keep two lists apart.
    const touchesList =
      block.type === 'list' &&
      (draft.blocks[index - 1]?.type === 'list' || draft.blocks[index + 1]?.type === 'list');
    const copy = touchesList ? undefined : copyOf(block, draft, dialect);
    if (copy === undefined) {
      pending.push(block);
    } else {
      flush();
      parts.push(copy);
    }
  }
  flush();
  return parts.join('\n\n');
}

function copyOf(block: Block, { source, parsed }: Draft, dialect: Dialect): string | undefined {
  // As typed, a fence may be unclosed.
  if (block.type === 'code') return fence(block.value, block.lang ?? '');
  if (!parsed.has(block) || block.position?.start.column !== 1) return undefined;
  const typed = sourceOf(block, source);
  if (/^\s/.test(typed)) return undefined;
  const isMisread =
    dialect.suspect.test(typed) && someNode(block, (node) => dialect.misreads(node, source));
  return isMisread ? undefined : typed.trimEnd();
}

function serialize(children: Block[], dialect: Dialect): string {
  return dialect.serialize({ type: 'root', children }).replace(/\n$/, '');
}

function readsBack(output: string, draft: Draft, dialect: Dialect): boolean {
  const blocks = dialect.readBack(output);
  return (
    blocks !== undefined &&
    !blocks.some((block) => someNode(block, isLive)) &&
    isSameText(blocks.map(textOf).join(''), draft.blocks.map(textOf).join(''))
  );
}

function isLive(node: Nodes): boolean {
  return !INERT_TYPES.has(node.type) || (node.type === 'link' && safeUrl(node.url) === undefined);
}

function isSameText(a: string, b: string): boolean {
  return a === b || a.replace(/\s+/g, '') === b.replace(/\s+/g, '');
}

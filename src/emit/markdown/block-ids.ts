import { markdownToMdast } from 'satteri';
import { PROSE_FEATURES, spanOf } from '../prose/nodes.ts';

/** A message's id in a vault. Obsidian allows only letters, digits and dashes. */
export function blockIdOf(anchor: string): string {
  return `^${anchor.replace(/^m-/, '').replace(/[^A-Za-z\d]/g, '-')}`;
}

/** Gives a message's first block the id, so that a link lands at the message's start. */
export function withBlockId(markdown: string, id: string): string {
  const [first] = markdownToMdast(markdown, { features: PROSE_FEATURES }).children;
  if (!first) return id;
  const block = markdown.slice(0, spanOf(first).end).trimEnd();
  // After any block but a plain paragraph, the id has to stand apart.
  const gap = first.type === 'paragraph' && !block.endsWith('$$') ? ' ' : '\n\n';
  return block + gap + id + markdown.slice(block.length);
}

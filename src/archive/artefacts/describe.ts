import { baseName, extensionOf } from '../../model/paths.ts';
import { shorten, unixLines, withoutAddresses, withoutMarks } from '../../model/text.ts';
import { proseExcerpt } from '../../transcript/excerpt.ts';
import { isPlanFile } from './changes.ts';

const FRONTMATTER = /^---\n[^]{0,4000}?\n---\n/;
const HEADING = /^\s*#{1,3} +(.{1,300})(?:\n|$)/;

export function isMarkdown(path: string): boolean {
  return ['md', 'mdx', 'markdown'].includes(extensionOf(path));
}

/** Markdown as its frontmatter, the heading that it opens with, and the rest. */
export function splitHeading(markdown: string): { front: string; heading?: string; rest: string } {
  const text = unixLines(markdown).replace(/^\ufeff/, '');
  const front = FRONTMATTER.exec(text)?.[0] ?? '';
  const [line = '', heading] = HEADING.exec(text.slice(front.length)) ?? [];
  return { front, heading, rest: text.slice(front.length + line.length) };
}

export function describeArtefact(
  path: string,
  text: string | undefined,
): { title: string; excerpt: string } {
  const name = isPlanFile(path) ? 'Plan' : shorten(baseName(path), 120) || path;
  if (text === undefined) return { title: name, excerpt: 'Only its edits are known.' };
  if (!isMarkdown(path)) return { title: name, excerpt: shorten(text, 180) };
  const { heading = '', rest } = splitHeading(text.slice(0, 10_000));
  const title = withoutAddresses(withoutMarks(heading.replace(/ #+ *$/, '')));
  return { title: shorten(title, 120) || name, excerpt: shorten(proseExcerpt(rest), 180) };
}

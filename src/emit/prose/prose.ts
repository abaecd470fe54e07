import { markdownToMdast } from 'satteri';
import { cleanText, unixLines } from '../../util/text.ts';
import { inertBlocks } from './blocks.ts';
import { markdown, mdx, type Dialect } from './dialects.ts';
import { fenceFrontmatter, separateFences } from './fences.ts';
import { isFitToParse, isFitToWrite } from './limits.ts';
import { fence } from './literal.ts';
import { PROSE_FEATURES } from './nodes.ts';
import { write, type Draft } from './write.ts';

/** One text in both output formats, as whole blocks with no line end after the last. */
export interface Prose {
  mdx: string;
  markdown: string;
}

export interface ProseOptions {
  /** The level that the text's highest headings get. Default: 3. */
  topHeading?: number;
}

/**
 * Turns a transcript's Markdown, which can hold anything, into text that runs nothing, loads
 * nothing, loses no word and ends where it ends. What cannot be made so is shown in a fence.
 */
export function inertProse(text: string, { topHeading = 3 }: ProseOptions = {}): Prose {
  // The parser drops a byte-order mark without counting it, which would shift every offset.
  const source = unixLines(cleanText(text))
    .replace(/^[\n\ufeff]+/, '')
    .trimEnd();
  if (source === '') return { mdx: '', markdown: '' };

  const draft = draftOf(separateFences(fenceFrontmatter(source)), topHeading);
  const writeAs = (dialect: Dialect): string =>
    (draft && write(draft, dialect)) ?? fence(source, 'text');
  return { mdx: writeAs(mdx), markdown: writeAs(markdown) };
}

function draftOf(source: string, topHeading: number): Draft | undefined {
  if (!isFitToParse(source)) return undefined;
  const root = markdownToMdast(source, { features: PROSE_FEATURES });
  if (!isFitToWrite(root)) return undefined;
  const parsed = new Map(root.children.map((block) => [block.position?.start.offset, block]));
  return { source, parsed, blocks: inertBlocks(root, source, topHeading) };
}

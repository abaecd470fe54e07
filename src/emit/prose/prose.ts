import { markdownToMdast } from 'satteri';
import { cleanText, unixLines } from '../../util/text.ts';
import { inertBlocks, type Relink } from './inert.ts';
import { isWithinTextLimits, isWithinTreeLimits } from './limits.ts';
import { fence } from './literal.ts';
import { fenceMaths, unfenceMaths } from './maths.ts';
import { PROSE_FEATURES } from './nodes.ts';
import { markdown, mdx, write, type Dialect, type Draft } from './write.ts';

/** One text in both output formats, as whole blocks with no line end after the last. */
export interface Prose {
  mdx: string;
  markdown: string;
}

interface ProseOptions {
  /** The level that the text's highest headings get. */
  topHeading?: number;
  relink?: Relink;
}

/**
 * Turns a transcript's Markdown, which can hold anything, into text that runs nothing, loads
 * nothing, loses no word and ends where it ends. What cannot be made so is shown in a fence.
 */
export function inertProse(text: string, { topHeading = 3, relink }: ProseOptions = {}): Prose {
  // The parser drops a byte-order mark without counting it, which would shift every offset.
  const source = unixLines(cleanText(text))
    .replace(/^[\n\ufeff]+/, '')
    .trimEnd();
  if (source === '') return { mdx: '', markdown: '' };

  const draft = draftOf(separateFences(fenceFrontmatter(source)), topHeading, relink);
  const writeAs = (dialect: Dialect): string =>
    (draft && write(draft, dialect)) ?? fence(source, 'text');
  return { mdx: writeAs(mdx), markdown: unfenceMaths(writeAs(markdown)) };
}

function draftOf(source: string, topHeading: number, relink?: Relink): Draft | undefined {
  if (!isWithinTextLimits(source)) return undefined;
  source = fenceMaths(source);
  const root = markdownToMdast(source, { features: PROSE_FEATURES });
  if (!isWithinTreeLimits(root)) return undefined;
  const parsed = new Map(root.children.map((block) => [block.position?.start.offset, block]));
  return { source, parsed, blocks: inertBlocks(root, source, topHeading, relink) };
}

const FRONTMATTER = /^---\n[\w-]+:.*\n(?:.*\n){0,200}?---(?:\n|$)/;

const OPENING = /^[ \t]*(?:(?:[-+*]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const OPENING_AFTER_PROSE = /(?<=[:.?!])```[a-z]*$/;
const CLOSING = /^[ \t]*(`{3,}|~{3,})[ \t]*$/;
/** A closing fence that runs into a sentence. No language's name is a capitalised phrase. */
const CLOSING_BEFORE_PROSE = /^```(?=\**\p{Lu}[\p{L}'’]*[ ,.:])/u;

/** Markdown would read a document's frontmatter as a rule and a heading. */
function fenceFrontmatter(source: string): string {
  return source.replace(FRONTMATTER, (frontmatter) => `${fence(frontmatter.trimEnd(), 'yaml')}\n`);
}

/**
 * Thinking often lacks the line end between a sentence and a fence, and Markdown then takes the
 * code for prose and the prose for code. This only adds line ends, so a wrong guess loses nothing.
 */
function separateFences(source: string): string {
  if (!/[:.?!]```|^```[*\p{Lu}]/mu.test(source)) return source;
  const lines: string[] = [];
  let open: string | undefined;

  const addOutsideFence = (line: string): void => {
    open = OPENING.exec(line)?.[1];
    const at = open === undefined ? line.search(OPENING_AFTER_PROSE) : -1;
    if (at !== -1 && at === line.indexOf('```')) {
      lines.push(line.slice(0, at), line.slice(at));
      open = '```';
    } else {
      lines.push(line);
    }
  };

  for (const line of source.split('\n')) {
    if (open === undefined) {
      addOutsideFence(line);
    } else if (open === '```' && CLOSING_BEFORE_PROSE.test(line)) {
      lines.push(open);
      addOutsideFence(line.slice(open.length));
    } else {
      lines.push(line);
      if (CLOSING.exec(line)?.[1]?.startsWith(open)) open = undefined;
    }
  }
  return lines.join('\n');
}

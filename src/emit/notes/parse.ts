import { posix } from 'node:path';
import type { Nodes, Root } from 'hast';
import type { Nodes as MarkdownNodes } from 'mdast';
import { hastToHtml, markdownToHast, markdownToMdast } from 'satteri';
import type { Citation } from '../../archive/notes/citation.ts';
import { NOTE_EXTENSION, slugOf } from '../../archive/notes/names.ts';
import { routes } from '../../model/routes.ts';
import { errorMessage } from '../../util/errors.ts';
import { shorten } from '../../util/text.ts';
import { nodesOf, PROSE_FEATURES as features } from '../prose/nodes.ts';
import { readFrontmatter, type NoteFields } from './frontmatter.ts';
import { mdxTree, prepareMdx } from './mdx.ts';
import { withBlockIds, withHighlights, withInlineFootnotes, withMaths } from './obsidian.ts';
import { lineInFile, noteSource, type Source } from './source.ts';
import { arrangeHeadings, harmlessTree, headingsOf, shownText, SLOT, withSlots } from './tree.ts';

/** Something wrong in a note, which the note's author can mend. */
export interface Fault {
  line: number;
  message: string;
  near?: string[];
}

/** Formats a fault as a compiler would, so that an editor can jump to it. */
export function describeFault(file: string, { line, message, near = [] }: Fault): string {
  const candidates = near.map((candidate) => `\n    Did you mean ${candidate}`).join('');
  return `${file}:${line}: ${message}${candidates}`;
}

const OPTIONAL_END_TAGS = 'br col dd dt hr img input li link meta p source td th tr wbr'.split(' ');

/** A tag that is never closed is a word, as in `List<String>`, and must not swallow what follows. */
function keepStrayTags(tree: Nodes): void {
  const nodes = nodesOf(tree).filter((node) => node.type === 'raw');
  const ends = nodes.flatMap(({ value }) => value.toLowerCase().match(/(?<=<\/)[\w-]+/g) ?? []);
  const tags = new Set([...OPTIONAL_END_TAGS, ...ends]);
  for (const node of nodes) {
    const lastCommentEnd = node.value.lastIndexOf('-->');
    node.value = node.value.replace(/<(!--|[a-z][\w-]*)/gi, (whole, name: string, at: number) => {
      const isMarkup = name === '!--' ? at < lastCommentEnd : tags.has(name.toLowerCase());
      return isMarkup ? whole : `&lt;${name}`;
    });
  }
}

/** Markdown drops a footnote that nothing refers to, and exports list their sources that way. */
function withEveryFootnote(source: string): string {
  if (!source.includes('[^')) return source;
  const nodes = nodesOf<MarkdownNodes>(markdownToMdast(source, { features }));
  const used = new Set(nodes.map((node) => node.type === 'footnoteReference' && node.identifier));
  const unused = nodes.flatMap((node) =>
    node.type === 'footnoteDefinition' && !used.has(node.identifier) ? `[^${node.identifier}]` : [],
  );
  return unused.length === 0 ? source : `${source}\n\nFurther notes: ${unused.join(' ')}\n`;
}

function markdownTree(source: string): Root {
  const tree = markdownToHast(source, { features, position: false }) as Root;
  keepStrayTags(tree);
  return harmlessTree(hastToHtml(tree));
}

export interface Note extends NoteFields {
  /** The note is not published, for whatever reason. */
  draft?: boolean | undefined;
  /** The path from the notes folder, redacted. */
  path: string;
  route: string;
  title: string;
  /** The id of the first heading, when that heading is the title and so is not shown again. */
  titleId?: string;
  /** The note's body, with a slot in place of each citation. */
  source: Source;
  tree: Root;
  citations: Citation[];
  faults: Fault[];
  warnings: Fault[];
}

const LONGEST_TITLE = 160;

async function readBody(
  body: Source,
): Promise<Pick<Note, 'source' | 'citations' | 'faults' | 'tree'>> {
  const { isMdx } = body;
  let source = body;
  const parse = isMdx ? mdxTree : markdownTree;
  try {
    source = withInlineFootnotes(withMaths(source));
    const slotted = withSlots(isMdx ? source.text : withEveryFootnote(source.text), parse);
    const { citations } = slotted;
    source = withBlockIds(withHighlights({ ...source, text: slotted.source }));
    const { source: text, faults } = isMdx
      ? await prepareMdx(source.text, citations)
      : { source: source.text, faults: [] };
    return { source: { ...source, text }, citations, faults, tree: parse(text) };
  } catch (error) {
    if (!isMdx && !(error instanceof RangeError)) throw error;
    const [, line = 1, cause = ''] = /^(?:(\d+):\d+: )?(.*)/.exec(errorMessage(error)) ?? [];
    const message =
      error instanceof RangeError
        ? 'This note is nested too deeply to be shown.'
        : `This is not valid MDX: ${cause.replace(/\.$/, '')}. In a .md file, braces and tags need no care.`;
    const faults = [{ line: Number(line), message }];
    return { source: { ...source, text: '' }, citations: [], faults, tree: markdownTree('') };
  }
}

/**
 * Reads a note that is redacted and has no comments. Of a draft, only the frontmatter is read.
 * `lines` gives each line's number in the file, if comments were taken out.
 */
export async function parseNote(path: string, text: string, lines?: number[]): Promise<Note> {
  const { fields, body, faults } = readFrontmatter(text);
  const draft = fields.publish === false || fields.draft;
  const read = await readBody({ ...noteSource(path, draft ? '' : body), ...(lines && { lines }) });
  const inFile = <T extends { line: number }>(found: T): T => ({
    ...found,
    line: lineInFile(read.source, found.line),
  });

  const opening = read.tree.children.find((child) => shownText(child).trim() !== '');
  const [first, ...later] = headingsOf(read.tree);
  const written = first ? shownText(first).trim() : '';
  // In a vault, the file's name is the title, and `## Background` is only the first section.
  const headsAll =
    first === opening && later.every(({ tagName }) => tagName > (first?.tagName ?? ''));
  const heading = (first?.tagName === 'h1' || headsAll ? written : '').replace(
    SLOT,
    (_, index: string) => {
      const { label, typed = '' } = read.citations[Number(index)] ?? {};
      return label ?? typed.replace(/^!?\[\[|\]\]$/g, '');
    },
  );
  const name = posix.basename(path).replace(NOTE_EXTENSION, '');
  const title = fields.title ?? shorten(heading || name, LONGEST_TITLE);
  return {
    ...fields,
    ...read,
    ...arrangeHeadings(read.tree, opening === first && written === title),
    path,
    route: routes.note(slugOf(path)),
    title,
    draft,
    citations: read.citations.map(inFile),
    faults: [...faults, ...read.faults.map(inFile)],
    warnings: [],
  };
}

import { posix } from 'node:path';
import type { Root } from 'hast';
import type { Citation } from '../../archive/notes/citation.ts';
import { NOTE_EXTENSION, slugOf } from '../../archive/notes/names.ts';
import { routes } from '../../model/routes.ts';
import { errorMessage } from '../../util/errors.ts';
import { shorten } from '../../util/text.ts';
import type { Fault } from './fault.ts';
import { readFrontmatter, type NoteFields } from './frontmatter.ts';
import { markdownTree, withEveryFootnote } from './markdown.ts';
import { mdxTree, readyMdx } from './mdx.ts';
import { SLOT, withSlots } from './slots.ts';
import { arrangeHeadings, headingsOf, shownText } from './tree.ts';

export interface Note extends NoteFields {
  /** From the notes folder, redacted. */
  path: string;
  route: string;
  title: string;
  /** Its first heading is its title, and is not shown twice. This is that heading's id. */
  titleId?: string;
  /** With a slot for each citation. */
  source: string;
  isMdx: boolean;
  tree: Root;
  citations: Citation[];
  faults: Fault[];
}

const LONGEST_TITLE = 160;

async function readBody(body: string, isMdx: boolean) {
  const parse = isMdx ? mdxTree : markdownTree;
  try {
    const slotted = withSlots(isMdx ? body : withEveryFootnote(body), parse);
    const { citations } = slotted;
    const { source, faults } = isMdx
      ? await readyMdx(slotted.source, citations)
      : { source: slotted.source, faults: [] };
    return { source, citations, faults, tree: parse(source) };
  } catch (error) {
    if (!isMdx && !(error instanceof RangeError)) throw error;
    const [, line = 1, cause = ''] = /^(?:(\d+):\d+: )?(.*)/.exec(errorMessage(error)) ?? [];
    const message =
      error instanceof RangeError
        ? 'This note is nested too deeply to be shown.'
        : `This is not valid MDX: ${cause.replace(/\.$/, '')}. In a .md file, braces and tags need no care.`;
    const faults = [{ line: Number(line), message }];
    return { source: '', citations: [], faults, tree: markdownTree('') };
  }
}

/** Reads a note whose path and text are redacted. Of a draft, only the frontmatter is read. */
export async function parseNote(path: string, text: string): Promise<Note> {
  const { fields, body, faults } = readFrontmatter(text);
  const isMdx = /x$/i.test(path);
  const read = await readBody(fields.draft ? '' : body, isMdx);

  const [first] = headingsOf(read.tree);
  const written = first ? shownText(first).trim() : '';
  const heading = written.replace(SLOT, (_, index: string) => {
    const { label, typed = '' } = read.citations[Number(index)] ?? {};
    return label ?? typed.replace(/^!?\[\[|\]\]$/g, '');
  });
  const name = posix.basename(path).replace(NOTE_EXTENSION, '');
  const title = fields.title ?? shorten(heading || name, LONGEST_TITLE);
  const opening = read.tree.children.find((child) => shownText(child).trim() !== '');
  return {
    ...fields,
    ...read,
    ...arrangeHeadings(read.tree, opening === first && written === title),
    path,
    route: routes.note(slugOf(path)),
    title,
    isMdx,
    faults: [...faults, ...read.faults],
  };
}

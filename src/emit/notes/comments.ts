// Takes Obsidian's `%%private comments%%` out of a note, before anything else reads it.
import { lineBefore, mask, type Edit } from '../../util/edits.ts';
import { frontmatterLength } from './frontmatter.ts';
import type { Fault } from './parse.ts';
import { codeRanges, edited, linesAt, syntaxOf, type Source } from './source.ts';

/** Of three marks, as in `5%%%why%%`, the first is the text's. */
const OPENING = /(?<!\\)%%(?:(?=%%)|(?!%))/g;

/** A comment may hold a whole fence, or a span such as `%%time`, whose marks do not close it. */
const CODE_OR_CLOSING =
  /^[ \t>]*(`{3,}|~{3,}).*\n(?:(?![ \t>]*%%[ \t]*$).*\n)*?[ \t>]*\1[ \t]*$|`[^`\s]+`|(?<closing>%%(?:%(?!%))?)/gm;

function endOfComment(text: string, start: number): number | undefined {
  const pattern = new RegExp(CODE_OR_CLOSING);
  pattern.lastIndex = start + 2;
  for (let found; (found = pattern.exec(text));) {
    if (found.groups?.closing) return pattern.lastIndex;
  }
  return undefined;
}

/** A comment on lines of its own takes them along. A blank line would split a table or a list. */
function removal(text: string, start: number, end: number): Edit {
  const before = lineBefore(text, start);
  const after = /^[ \t]*\n/.exec(text.slice(end))?.[0];
  return after && /^[ \t>]*$/.test(before)
    ? { start: start - before.length, end: end + after.length, value: '' }
    : { start, end, value: '' };
}

/** The text with the marks in its frontmatter and its code hidden. */
function marksInProse(source: Source): string {
  const head = frontmatterLength(source.text);
  const text = '\n'.repeat(head) + source.text.slice(head);
  try {
    return mask(text, '%', codeRanges(source, syntaxOf({ ...source, text })));
  } catch (error) {
    // Such a note is nested too deeply, and is refused when it is parsed.
    if (error instanceof RangeError) return text;
    throw error;
  }
}

const UNCLOSED =
  'This %% is never closed, so the rest of the note is a private comment. Close it, or write \\%% to show it.';

export function withoutComments(original: Source): {
  source: Source;
  comments: string[];
  warnings: Fault[];
} {
  const [comments, warnings]: [string[], Fault[]] = [[], []];
  let source = original;
  // What a comment holds can change what is code after it, so the rest is parsed again without it.
  while (source.text.includes('%%')) {
    const { text } = source;
    const marks = marksInProse(source);
    const edits: Edit[] = [];
    const opening = new RegExp(OPENING);
    for (let found; (found = opening.exec(marks));) {
      const end = endOfComment(text, found.index);
      if (end === undefined)
        warnings.push({ line: linesAt(source, [found.index])[0] ?? 1, message: UNCLOSED });
      opening.lastIndex = end ?? text.length;
      comments.push(text.slice(found.index + 2, end && end - 2));
      edits.push(removal(text, found.index, opening.lastIndex));
      const endsInCode = marks[opening.lastIndex - 1] !== '%';
      if (endsInCode) break;
    }
    if (edits.length === 0) break;
    source = edited(source, edits);
  }
  return { source, comments, warnings };
}

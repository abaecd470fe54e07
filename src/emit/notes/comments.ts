// Takes Obsidian's `%%private comments%%` out of a note, before anything else reads it.
import { lineBefore, mask, type Edit, type Span } from '../../util/edits.ts';
import { formulasOf } from './formulas.ts';
import { frontmatterLength } from './frontmatter.ts';
import { markupOf } from './marks.ts';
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

/** What is known of a note's marks before any is paired. */
interface Marks {
  /** The text, with the marks in its frontmatter and its code hidden. */
  inProse: string;
  formulas: Span[];
  addresses: Span[];
}

function marksOf(source: Source): Marks {
  const head = frontmatterLength(source.text);
  const text = '\n'.repeat(head) + source.text.slice(head);
  const body = { ...source, text };
  try {
    const nodes = syntaxOf(body);
    return {
      inProse: mask(text, '%', codeRanges(body, nodes)),
      formulas: formulasOf(body),
      addresses: nodes.flatMap((node) => (node.type === 'link' ? markupOf(text, node) : [])),
    };
  } catch (error) {
    // Such a note is nested too deeply, and is refused when it is parsed.
    if (error instanceof RangeError) return { inProse: text, formulas: [], addresses: [] };
    throw error;
  }
}

const isInside = (at: number, { start, end }: Span) => start < at && at < end;

/**
 * A mark with no partner on its line may be TeX's comment, which runs to the line's end, or part of
 * an address. Gives where such a mark's comment ends, which for an address is where it starts.
 */
function endOfLoneMark({ inProse, formulas, addresses }: Marks, at: number, comments: Span[]) {
  const holds = (range: Span) =>
    isInside(at, range) && !comments.some((comment) => isInside(range.start, comment));
  const [formula, address] = [formulas.find(holds), addresses.find(holds)];
  if (!formula && !address) return undefined;
  const [rest = ''] = inProse.slice(at).split('\n', 1);
  const isLone = rest.split('%%').length % 2 === 0;
  if (!isLone || /^[\s>]*%%\s*$/.test(lineBefore(inProse, at) + rest)) return undefined;
  if (formula) {
    const signs = inProse.startsWith('$$', formula.start) ? 2 : 1;
    return Math.min(at + rest.length, formula.end - signs);
  }
  // A bare address runs on into a comment that follows it without a space.
  const isBracketed = address && inProse[address.start] === ']';
  return isBracketed || /^%%\d[\da-f]/i.test(rest) ? at : undefined;
}

const UNCLOSED =
  'A %% on this line or a later one is never closed, so the rest of the note is kept private. Close it, or write \\%% to show it.';

interface Uncommented {
  source: Source;
  comments: string[];
  warnings: Fault[];
}

/** A comment that its line does not close, with the removals of the same reading. */
interface OpenComment {
  source: Source;
  edits: Edit[];
  start: number;
}

/** Ends the note at the first mark of that line, even an escaped one. */
function withoutRest({ source, edits, start }: OpenComment, comments: string[]): Uncommented {
  const { text } = source;
  const cut = text.indexOf('%%', start - lineBefore(text, start).length);
  const earlier = edits.filter(({ end }) => end <= cut);
  return {
    source: edited(source, [...earlier, { start: cut, end: text.length, value: '' }]),
    comments: [...comments, text.slice(cut + 2)],
    warnings: [{ line: linesAt(source, [start])[0] ?? 1, message: UNCLOSED }],
  };
}

export function withoutComments(original: Source): Uncommented {
  const comments: string[] = [];
  let source = original;
  // One stray mark pairs the later ones wrongly, which would show what they hide. So if a mark is
  // left over, nothing is trusted from the first line that leaves a comment open.
  let doubt: OpenComment | undefined;
  // What a comment holds can change what is code after it, so the rest is parsed again without it.
  while (source.text.includes('%%')) {
    const { text } = source;
    const marks = marksOf(source);
    const edits: Edit[] = [];
    const opening = new RegExp(OPENING);
    for (let found; (found = opening.exec(marks.inProse));) {
      const start = found.index;
      const loneEnd = endOfLoneMark(marks, start, edits);
      const end = loneEnd ?? endOfComment(text, start);
      if (end === undefined) return withoutRest(doubt ?? { source, edits, start }, comments);
      if (loneEnd !== undefined || text.slice(start, end).includes('\n'))
        doubt ??= { source, edits, start };
      if (end === start) continue;
      opening.lastIndex = end;
      comments.push(text.slice(start + 2, end).replace(/%%$/, ''));
      // A space left before a formula's closing sign would make it text.
      const gap =
        loneEnd === undefined ? '' : (/(?<=\S) +$/.exec(lineBefore(text, start))?.[0] ?? '');
      edits.push(removal(text, Math.max(start - gap.length, edits.at(-1)?.end ?? 0), end));
      const endsInCode = loneEnd === undefined && marks.inProse[end - 1] !== '%';
      if (endsInCode) break;
    }
    if (edits.length === 0) break;
    source = edited(source, edits);
  }
  return { source, comments, warnings: [] };
}

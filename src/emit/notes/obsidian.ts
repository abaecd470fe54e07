// Rewrites Obsidian's own syntax as what Markdown and MDX both read. This is done to the source,
// since Astro compiles an `.mdx` note from that, and a formula is not valid MDX.
import { lineBefore, mask, matchesIn, type Edit } from '../../util/edits.ts';
import { withoutQuoteMarks } from '../prose/maths.ts';
import { spanOf } from '../prose/nodes.ts';
import { formulasOf } from './formulas.ts';
import { marksInProse } from './marks.ts';
import { codeRanges, edited, linesAt, syntaxOf, type Source } from './source.ts';
import { MATHS_CLASSES } from './tree.ts';

/** Makes each formula a `code` element, in which no character is Markdown's or MDX's. */
export function withMaths(source: Source): Source {
  const { text } = source;
  const edits = formulasOf(source).flatMap((range) => {
    const typed = text.slice(range.start, range.end);
    const isDisplay = typed.startsWith('$$');
    const inside = isDisplay ? typed.slice(2, -2) : typed.slice(1, -1);
    const tex = withoutQuoteMarks(inside, lineBefore(text, range.start)).trim();
    if (tex === '') return [];
    const literal = tex.replace(/[\n\t!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const name = MATHS_CLASSES[isDisplay ? 'display' : 'inline'];
    return { ...range, value: `<code class="${name}">${literal}</code>` };
  });
  return edited(source, edits);
}

/** The offset after the bracket that closes the one at `start`, if its paragraph has one. */
function afterClosingBracket(marks: string, start: number): number | undefined {
  const pattern = /\\.|[[\]]|\n[ \t>]*\n/g;
  pattern.lastIndex = start;
  for (let found, depth = 0; (found = pattern.exec(marks)) && !found[0].startsWith('\n');) {
    if (found[0] === '[') depth += 1;
    else if (found[0] === ']' && --depth === 0) return pattern.lastIndex;
  }
  return undefined;
}

/** Not a caret before a wikilink, nor the start of `[^label]`. */
const INLINE_FOOTNOTE = /(?<![\\[])\^\[(?!\]|\[(?!\[)[^\]\n]*\]\])/g;

/** Makes each `^[inline footnote]` an ordinary one, defined at the end. */
export function withInlineFootnotes(source: Source): Source {
  const { text } = source;
  if (!text.includes('^[')) return source;
  const code = codeRanges(source, syntaxOf(source));
  const marks = mask(mask(marksInProse(source, '^'), '[', code), ']', code);
  const notes: (Edit & { words: string })[] = [];
  for (const { index: start } of marks.matchAll(INLINE_FOOTNOTE)) {
    const end = start < (notes.at(-1)?.end ?? 0) ? undefined : afterClosingBracket(marks, start);
    if (end === undefined || text[end] === '(') continue;
    const words = text.slice(start + 2, end - 1).replace(/\n[ \t>]*/g, ' ');
    notes.push({ start, end, words, value: `[^inline-note-${notes.length + 1}]` });
  }
  const starts = notes.map(({ start }) => start);
  const body = edited(source, notes);
  return {
    ...body,
    text: body.text + notes.map(({ value, words }) => `\n\n${value}: ${words}`).join(''),
    lines: body.lines.concat(linesAt(source, starts).flatMap((line) => [line, line])),
  };
}

/** Two signs exactly, which are neither a heading's underline nor a comparison such as `x==1`. */
const HIGHLIGHT_MARK = /(?<![=\\~])==(?![=~])(?<!\w==(?=\w))(?<!^[ \t>]*==(?=[ \t]*$))/gm;

/** `==` pairs up as `~~` does, so the parser is shown that in its place and finds the pairs. */
export function withHighlights(source: Source): Source {
  const { text } = source;
  const trial = { ...source, text: text.replace(HIGHLIGHT_MARK, '~~') };
  if (trial.text === text) return source;
  const nodes = syntaxOf(trial);
  const marks = mask(text, '=', codeRanges(trial, nodes));
  const edits = nodes.flatMap((node) => {
    const { start, end } = spanOf(node);
    const isPair = marks.startsWith('==', start) && marks.endsWith('==', end);
    if (node.type !== 'delete' || !isPair) return [];
    return [
      { start, end: start + 2, value: '<mark>' },
      { start: end - 2, end, value: '</mark>' },
    ];
  });
  edits.sort((a, b) => a.start - b.start);
  return edited(source, edits);
}

const BLOCK_ID = /(?<!\S)\^[A-Za-z\d-]+(?=[ \t]*$)/;

/** Makes each `^block-id` at the end of a block an anchor, which `placeBlockIds` moves. */
export function withBlockIds(source: Source): Source {
  const { text } = source;
  if (!new RegExp(BLOCK_ID, 'm').test(text)) return source;
  const edits = syntaxOf(source).flatMap((node) => {
    const last = node.type === 'paragraph' || node.type === 'heading' ? node.children.at(-1) : null;
    if (last?.type !== 'text') return [];
    return matchesIn(text, spanOf(last), new RegExp(BLOCK_ID, 'g'))
      .filter(({ start }) => !/[^\s>]/.test(text.charAt(start - 1)))
      .map((id) => ({ ...id, value: `<span id="${text.slice(id.start, id.end)}"></span>` }));
  });
  return edited(source, edits);
}

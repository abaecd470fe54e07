// A note's text while it is rewritten, and what the parser sees in it.
import type { Nodes } from 'mdast';
import { markdownToMdast, mdxToMdast } from 'satteri';
import { applyEdits, matchesIn, type Edit, type Span } from '../../util/edits.ts';
import { nodesOf, PROSE_FEATURES as features, spanOf } from '../prose/nodes.ts';

export interface Source {
  text: string;
  isMdx: boolean;
  /** Each line's number in the note's file, by which faults are reported. */
  lines: number[];
}

export function noteSource(path: string, text: string): Source {
  return { text, isMdx: /x$/i.test(path), lines: text.split('\n').map((_, at) => at + 1) };
}

export function lineInFile({ lines }: Source, line: number): number {
  return lines[line - 1] ?? lines.at(-1) ?? line;
}

/** The line in the file of each offset. The offsets are in order. */
export function linesAt(source: Source, offsets: number[]): number[] {
  let line = 1;
  return offsets.map((offset, at) => {
    line += source.text.slice(offsets[at - 1], offset).split('\n').length - 1;
    return lineInFile(source, line);
  });
}

/** An edit may take line ends away, but adds none. */
export function edited(source: Source, edits: Edit[]): Source {
  const { text } = source;
  const lines: number[] = [];
  let [line, done] = [0, 0];
  for (const { start, end } of edits) {
    const kept = text.slice(done, start).split('\n').length - 1;
    const lost = text.slice(start, end).split('\n').length - 1;
    // When whole lines go, the next one takes their place. Otherwise the first one goes on.
    const isWhole = lost > 0 && text[end - 1] === '\n';
    for (let at = lines.length === 0 ? 0 : 1; at <= kept; at += 1)
      lines.push(lineInFile(source, line + at + 1));
    line += kept + lost;
    if (isWhole) lines[lines.length - 1] = lineInFile(source, line + 1);
    done = end;
  }
  const rest = source.lines.slice(lines.length === 0 ? 0 : line + 1);
  return { ...source, text: applyEdits(text, edits), lines: lines.concat(rest) };
}

/** Every node of the note's syntax tree, in order. */
export function syntaxOf({ text, isMdx }: Pick<Source, 'text' | 'isMdx'>): Nodes[] {
  try {
    if (isMdx) return nodesOf<Nodes>(mdxToMdast(text, { features }));
  } catch {
    // A comment or a formula need not be valid MDX. Markdown's reading is near enough to find it.
  }
  return nodesOf<Nodes>(markdownToMdast(text, { features }));
}

const BACKTICKS = /(?<!`)(`+)(?!`)[^]*?(?<!`)\1(?!`)/g;

function htmlCode(text: string, html: Span): Span[] {
  return matchesIn(text, html, /<(?:code|pre)\b/gi).flatMap(({ start }) => {
    const element = /<pre[^]*?<\/pre>|<code(?:(?!\n\n)[^])*?<\/code>/iy;
    element.lastIndex = start;
    return element.test(text) ? { start, end: element.lastIndex } : [];
  });
}

/** Where the note has code of any kind, in which Obsidian's marks mean nothing. */
export function codeRanges({ text, isMdx }: Source, nodes: Nodes[]): Span[] {
  return nodes.flatMap((node): Span | Span[] => {
    const range = spanOf(node);
    const opening = text.slice(range.start, range.start + 7);
    switch (node.type) {
      case 'inlineCode':
      case 'mdxFlowExpression':
      case 'mdxTextExpression':
      case 'mdxjsEsm':
        return range;
      case 'mdxJsxFlowElement':
      case 'mdxJsxTextElement':
        return node.name === 'code' || node.name === 'pre' ? range : [];
      // The rest allow for MDX that was read as Markdown. It has no indented code or HTML blocks.
      case 'code':
        return !isMdx || /^(?:```|~~~)/.test(opening) ? range : matchesIn(text, range, BACKTICKS);
      case 'html':
        return [...htmlCode(text, range), ...(isMdx ? matchesIn(text, range, BACKTICKS) : [])];
      case 'paragraph':
        return isMdx && opening === 'export ' ? range : [];
      default:
        return [];
    }
  });
}

import { isMarkdown, splitHeading } from '../../archive/artefacts/summary.ts';
import { extensionOf } from '../../util/paths.ts';
import { cleanText, unixLines, withoutMarks } from '../../util/text.ts';
import { element } from '../mdx/element.ts';
import { fence } from '../prose/literal.ts';
import { inertProse } from '../prose/prose.ts';

export interface Body {
  mdx: string;
  /** Only its start is shown. */
  isCut: boolean;
}

const SHOWN_CHARACTERS = 150_000;

function mdxOf(path: string, text: string, title: string): string {
  const extension = extensionOf(path);
  if (extension === 'mmd' || extension === 'mermaid') return fence(text.trimEnd(), 'mermaid');
  if (!isMarkdown(path))
    return element('Code', {}, fence(text.trimEnd(), /^\w+$/.test(extension) ? extension : ''));
  // The page's own heading stands for the document's, unless that would lose a word or a link.
  const { front, heading, rest } = splitHeading(text);
  const isTitle = heading !== undefined && withoutMarks(heading).trim() === title;
  return inertProse(isTitle ? `${front}\n${rest}` : text, { topHeading: 2 }).mdx;
}

/** Markdown is rendered and Mermaid is drawn. Anything else, HTML and SVG too, is shown as source. */
export function bodyOf(path: string, text: string, title: string): Body {
  const shown = unixLines(cleanText(text.slice(0, SHOWN_CHARACTERS)));
  return { mdx: mdxOf(path, shown, title), isCut: text.length > SHOWN_CHARACTERS };
}

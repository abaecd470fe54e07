import { handsOverPlan } from '../model/records.ts';
import { shorten, withoutAddresses, withoutMarks } from '../util/text.ts';
import { promptText, promptTitle } from './title.ts';
import type { Item } from './types.ts';

const EXCERPT_LENGTH = 280;

/** The start of some Markdown as one line of plain words. */
export function proseExcerpt(markdown: string): string {
  const start = markdown
    .slice(0, 4000)
    .replace(/^```mermaid\n[^]*?(?:^```|$(?![^]))/gm, '… ')
    .replace(/^ *(?:```.*|[-:| ]{3,}$|> )/gm, '');
  const unmarked = withoutAddresses(withoutMarks(start))
    // Headings and list items would run into what follows them.
    .replace(/^ *(?:#+|[-*]|\d+\.) +(?:\[.\] )?(.*)/gm, (_, line: string) =>
      /[.:!?…]\s*$/.test(line) ? line : `${line} ·`,
    );
  // A table cannot be read in one line, so it is left out unless it is all there is.
  const prose = unmarked.replace(/^(?:\|.*\n*)+/gm, '… ');
  return shorten((prose.trim() === '…' ? unmarked : prose).replace(/·\s*$/, ''), EXCERPT_LENGTH);
}

export function excerptOf(item: Item): string {
  if (item.kind === 'call') return item.name;
  if (item.kind === 'notice') return item.label;
  // A prompt with a heading is a plan that was handed over, or other pasted Markdown.
  if (
    item.kind !== 'prompt' ||
    handsOverPlan(item.text) ||
    (!item.command && /^#{1,3} \S/m.test(item.text))
  )
    return proseExcerpt(item.text);
  return shorten(promptText(item), EXCERPT_LENGTH) || promptTitle(item);
}

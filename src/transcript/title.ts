import type { Agent } from '../agents/agent.ts';
import type { StoredRecord } from '../model/records.ts';
import type { Item, Prompt } from '../model/transcript.ts';
import { shorten, withoutAddresses, withoutMarks } from '../util/text.ts';

const TITLE_LENGTH = 90;

export function givenTitle(agent: Agent, main: StoredRecord[]): string | null {
  return shorten(agent.titleOf(main) ?? '', TITLE_LENGTH) || null;
}

export function promptText({ command, text }: Prompt): string {
  return command ? `${command} ${text}`.trimEnd() : text;
}

/** A prompt in one line: a plan by its heading, and a slash command with its arguments. */
export function promptTitle(prompt: Prompt, length = TITLE_LENGTH): string {
  const heading = prompt.isPlan ? /^#+ (.+)/m.exec(prompt.text)?.[1] : undefined;
  const text = heading ?? promptText(prompt).replace(/^\s*#+ /, '');
  return shorten(text, length) || (prompt.images.length > 0 ? 'An image' : 'An attachment');
}

export function tagsOf(records: StoredRecord[]): string[] {
  const tag = records.findLast((record) => record.type === 'tag')?.tag?.trim();
  return tag ? [tag] : [];
}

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
  if (item.kind !== 'prompt' || item.isPlan || (!item.command && /^#{1,3} \S/m.test(item.text)))
    return proseExcerpt(item.text);
  return shorten(promptText(item), EXCERPT_LENGTH) || promptTitle(item);
}

import { fence } from './literal.ts';

const FRONTMATTER = /^---\n[\w-]+:.*\n(?:.*\n){0,200}?---(?:\n|$)/;

const OPENING = /^[ \t]*(?:(?:[-+*]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const OPENING_AFTER_PROSE = /(?<=[:.?!])```[a-z]*$/;
const CLOSING = /^[ \t]*(`{3,}|~{3,})[ \t]*$/;
/** A capital and then more than one word, which no language's name is. */
const CLOSING_BEFORE_PROSE = /^```(?=\**\p{Lu}[\p{L}'’]*[ ,.:])/u;

/** Markdown would read a document's frontmatter as a rule and a heading. */
export function fenceFrontmatter(source: string): string {
  return source.replace(FRONTMATTER, (frontmatter) => `${fence(frontmatter.trimEnd(), 'yaml')}\n`);
}

/**
 * Thinking often lacks the line end between a sentence and a fence, and Markdown then takes the
 * code for prose and the prose for code. This only adds line ends, so a wrong guess loses nothing.
 */
export function separateFences(source: string): string {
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

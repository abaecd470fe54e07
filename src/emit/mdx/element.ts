import { attribute } from '../prose/literal.ts';

/** Every element that generated MDX may hold. The site has a component for each. */
export type ElementName =
  | 'Prompt'
  | 'Typed'
  | 'Alias'
  | 'Paste'
  | 'Message'
  | 'Reply'
  | 'Thinking'
  | 'Notice'
  | 'Steps'
  | 'Call'
  | 'Fold'
  | 'Departure'
  | 'Backlinks'
  | 'Subagent'
  | 'Output'
  | 'Code'
  | 'Diff'
  | 'Document'
  | 'Fields'
  | 'List'
  | 'Checklist'
  | 'Question'
  | 'Entry'
  | 'Image'
  | 'Omitted'
  | 'Sessions'
  | 'Session';

export type Attributes = Record<string, string | number | boolean | null | undefined>;

/** Joins the blocks that are not empty, with a blank line between them. */
export function joinBlocks(blocks: (string | false | undefined)[]): string {
  // Unlike `join`, this copies no text, which matters when blocks nest.
  return blocks.reduce<string>(
    (text, block) => (block ? (text ? `${text}\n\n${block}` : block) : text),
    '',
  );
}

/** Attributes are always plain strings. One that is empty, false or missing is left out. */
export function element(name: ElementName, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value || value === 0)
    .map(([key, value]) => ` ${key}=${attribute(String(value))}`)
    .join('');
  const body = joinBlocks(children);
  return body === '' ? `<${name}${written} />` : `<${name}${written}>\n\n${body}\n\n</${name}>`;
}

// A message as plain text, for search and for the SQLite export.
import { commandOf, pathsOf, planOf, type Block } from '../model/actions.ts';
import type { Item, ToolCall } from '../model/transcript.ts';
import { promptText } from '../transcript/title.ts';
import { distinct } from '../util/collections.ts';
import { pathFrom } from '../util/paths.ts';
import { withoutMarks } from '../util/text.ts';
import type { CallView } from './calls/present.ts';
import { Views } from './views.ts';

export interface MessageText {
  /** The message's main text, as it was written: a prompt, a reply, a command or a plan. */
  main: string;
  /** The parts that people are likely to search for, without Markdown's marks. */
  words: string[];
  /** The start and the end of what a failed call printed. */
  failure?: string[];
  /** What a tool read, wrote or printed. It is large, so it is only made when asked for. */
  toolOutput?: () => string;
}

const OUTPUT_CHARACTERS = 50_000;

/** A compiler's first error is at the start, and a test run's summary or a traceback's at the end. */
const FAILURE_END = 1000;

function endsOf(text: string): string[] {
  const isShort = text.length <= 2 * FAILURE_END;
  return isShort
    ? [text]
    : [text.slice(0, FAILURE_END).toWellFormed(), text.slice(-FAILURE_END).toWellFormed()];
}

/** Markdown nearly as it reads on the page, for a fraction of the cost of parsing it. */
export function plainText(markdown: string): string {
  const addresses: string[] = [];
  const text = withoutMarks(markdown.replace(/^ {0,8}(?:#{1,6} |`{3,9}\w*$|[-:| ]{3,}$)/gm, ''))
    .replace(/^\|.*/gm, (row) => row.replace(/^\||\|$/g, '').replaceAll('|', '·'))
    .replace(
      /\[([^[\]\n]{1,200})\]\((https?:[^\s()]{1,500})\)/g,
      (_, name: string, address: string) => {
        addresses.push(address);
        return name;
      },
    );
  // Addresses move to the end, where they can be found but do not break up a phrase.
  return [text, ...addresses].join('\n');
}

function blockText(block: Block): string[] {
  switch (block.type) {
    case 'prose':
      return [plainText(block.markdown)];
    case 'question':
      return [block.question, ...block.choices.map(({ label }) => label), block.answer ?? ''];
    case 'fields':
      return block.fields.map(([, value]) => value);
    case 'list':
      return block.items;
    case 'checklist':
      return block.items.map(({ text }) => text);
    case 'links':
      return block.links.map(({ title, url }) => `${title} ${url}`);
    case 'image':
      return [];
    default:
      return [block.text];
  }
}

function callText(
  { action }: ToolCall,
  { subject, prominent, blocks }: CallView,
  directory: string | null,
): MessageText {
  const isProminent = ({ type }: Block) => prominent && (type === 'prose' || type === 'question');
  const paths = pathsOf(action).map((path) => pathFrom(directory, path));
  const named = [commandOf(action) ?? '', paths.join('\n')];
  return {
    main: planOf(action) ?? commandOf(action) ?? subject,
    words: [
      ...named,
      ...distinct([action.refusalReason]),
      ...blocks.filter(isProminent).flatMap(blockText),
    ],
    failure: action.status === 'failed' ? endsOf(action.output.flatMap(blockText).join('\n')) : [],
    toolOutput: () =>
      blocks
        .flatMap((block) => (isProminent(block) ? [] : blockText(block)))
        .filter((text) => !named.includes(text))
        .join('\n')
        .slice(0, OUTPUT_CHARACTERS),
  };
}

export function messageText(item: Item, views: Views): MessageText {
  if (item.kind === 'call') return callText(item, views.call(item), views.directory);
  if (item.kind === 'prompt') {
    const main = promptText(item);
    return { main, words: [item.isPlan ? plainText(main) : main] };
  }
  if (item.kind !== 'notice') return { main: item.text, words: [plainText(item.text)] };
  const start = item.text.slice(0, OUTPUT_CHARACTERS);
  return {
    main: [item.label, item.text].filter(Boolean).join('\n'),
    words: item.shownAt
      ? [plainText(item.text)]
      : item.notice === 'shell' || item.notice === 'command'
        ? [start]
        : [],
    toolOutput: () => (item.notice === 'output' ? start : ''),
  };
}

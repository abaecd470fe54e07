import type { Session } from '../../archive/archive.ts';
import type { Block, Image } from '../../model/actions.ts';
import { anchorOf } from '../../model/routes.ts';
import type { Item, Prompt, ToolCall } from '../../model/transcript.ts';
import { hasLongResult, MAX_RESULT_BYTES } from '../../transcript/pages.ts';
import { formatBytes, plural } from '../../util/format.ts';
import { countLines, shorten, unixLines } from '../../util/text.ts';
import { linkList } from '../markdown/items.ts';
import { fence } from '../prose/literal.ts';
import { speakerOf, type Views } from '../views.ts';
import { element, joinBlocks } from './element.ts';
import type { Links } from './links.ts';

export interface ItemContext {
  session: Pick<Session, 'author' | 'assistant'>;
  /** The subagent whose thread this is. */
  agent: string | undefined;
  views: Views;
  links: Links;
  /** On a page that would be too heavy, a text with more characters shows only its start and end. */
  longest?: number;
}

const EDGE_CHARACTERS = 3_000;

function imageElement({ file, width, height }: Image, { links }: ItemContext): string {
  return element('Image', { src: file && links.image(file), width, height });
}

function blockElement(block: Block, context: ItemContext): string {
  const { label } = block;
  switch (block.type) {
    case 'text':
      return element('Output', { label }, fence(block.text));
    case 'prose':
      return element('Document', { label }, context.views.prose(block.markdown).mdx);
    case 'code':
      return element(
        'Code',
        { label, firstLine: block.firstLine },
        fence(block.text, block.language),
      );
    case 'diff':
      return element('Diff', { label }, fence(block.text, 'diff'));
    case 'list':
      return element('List', { label }, fence(block.items.join('\n')));
    case 'links':
      return element('Document', { label }, linkList(block.links));
    case 'image':
      return imageElement(block.image, context);
    case 'fields': {
      const entries = block.fields.map(([name, text]) =>
        element('Entry', { name, text: unixLines(text) }),
      );
      return element('Fields', { label }, entries.join('\n'));
    }
    case 'checklist': {
      const entries = block.items.map((item) => element('Entry', item));
      return element('Checklist', { label }, entries.join('\n'));
    }
    case 'question': {
      const entries = block.choices.map(({ label: name, description: text, chosen }) =>
        element('Entry', { name, text, chosen }),
      );
      return element(
        'Question',
        { label, text: block.question, answer: block.answer },
        entries.join('\n'),
      );
    }
  }
}

/** A text's start and end, cut at line ends if possible, around a link to the whole. */
function excerpt(
  text: string,
  noun: 'result' | 'text',
  { links, longest = Infinity }: ItemContext,
  show: (part: string, linesBefore: number) => string,
): string {
  const edge = Math.min(EDGE_CHARACTERS, longest / 4);
  const href = text.length < edge * 4 ? undefined : links.longResult?.(text);
  if (href === undefined) return show(text, 0);
  const start = text.slice(0, edge).replace(/\n[^\n]*$/, '');
  const end = text.slice(-edge).replace(/^[^\n]*\n(?=.)/s, '');
  const [lines, size] = [countLines(text), formatBytes(Buffer.byteLength(text))];
  return joinBlocks([
    show(start.toWellFormed(), 0),
    element('Omitted', { href, lines, size, noun: noun === 'text' && noun }),
    show(end.toWellFormed(), lines - countLines(end)),
  ]);
}

function wholeTextOf(block: Block): string {
  switch (block.type) {
    case 'list':
      return block.items.join('\n');
    case 'prose':
      return block.markdown;
    case 'fields':
      return block.fields.map((field) => field.join(': ')).join('\n');
    case 'links':
      return block.links.map(({ title, url }) => `${title} ${url}`).join('\n');
    case 'checklist':
      return block.items.map(({ text, status }) => `${status}: ${text}`).join('\n');
    case 'question': {
      const choices = block.choices.map(({ label, description }) => [label, description].join(' '));
      return [block.question, ...choices, block.answer].join('\n');
    }
    case 'image':
      return '';
    default:
      return block.text;
  }
}

function isTooLong({ length }: string, { longest = Infinity }: ItemContext): boolean {
  return length > longest;
}

/** Whether a block is cut where a result is long. Prose is worth rendering up to a point. */
function isCutInResult(block: Block, text: string): boolean {
  if (block.type === 'prose') return Buffer.byteLength(text) > MAX_RESULT_BYTES;
  return ['text', 'code', 'list'].includes(block.type) && text.length >= EDGE_CHARACTERS * 4;
}

function fittedBlock(block: Block, context: ItemContext, isLongResult = false): string {
  if (!isLongResult && context.longest === undefined) return blockElement(block, context);
  const text = wholeTextOf(block);
  const isResult = isLongResult && isCutInResult(block, text);
  if (!isResult && !isTooLong(text, context)) return blockElement(block, context);
  let { label } = block;
  return excerpt(text, isResult ? 'result' : 'text', context, (part, linesBefore) => {
    const kept: Block =
      block.type === 'code'
        ? { ...block, text: part, firstLine: block.firstLine && block.firstLine + linesBefore }
        : { type: block.type === 'diff' ? 'diff' : 'text', text: part };
    const shown = blockElement({ ...kept, label }, context);
    label = undefined;
    return shown;
  });
}

function fittedProse(text: string, context: ItemContext): string {
  return isTooLong(text, context)
    ? fittedBlock({ type: 'text', text }, context)
    : context.views.prose(text).mdx;
}

const PREVIEW_LENGTH = 90;

function callElement(call: ToolCall, context: ItemContext): string {
  const { label, subject, outcome, status, prominent, blocks } = context.views.call(call);
  const isLong = hasLongResult(call);
  const agents = call.subagents.flatMap((agent) => context.links.subagent(agent) ?? []);
  return element(
    'Call',
    {
      id: call.anchor,
      alias: call.alias && anchorOf(call.alias),
      name: label,
      subject,
      outcome,
      status: status !== 'ok' && status,
      prominent,
      open: prominent && call.action.kind !== 'delegate',
    },
    ...agents.map((link) => element('Subagent', link)),
    ...blocks.map((block) => fittedBlock(block, context, isLong)),
  );
}

function typedElements({ text, pieces, isPlan }: Prompt, context: ItemContext): string[] {
  const isLong = (some: string) => some.length > 1600 || countLines(some) > 20;
  if (isPlan && !isTooLong(text, context))
    return [element('Typed', { prose: true, long: isLong(text) }, context.views.prose(text).mdx)];
  const typed = (part: string) => element('Typed', { long: isLong(part) }, fence(part));
  const pasted = (part: string) => {
    const [size, preview] = [plural(countLines(part), 'line'), shorten(part, PREVIEW_LENGTH)];
    return element('Paste', { size, preview }, fence(part));
  };
  return (pieces ?? (text ? [{ text, isPasted: false }] : [])).map((piece) => {
    const show = piece.isPasted ? pasted : typed;
    return isTooLong(piece.text, context)
      ? excerpt(piece.text, 'text', context, show)
      : show(piece.text);
  });
}

/** `isNamed` is false for a reply that follows another reply from the same speaker. */
export function itemElement(item: Item, context: ItemContext, isNamed: boolean): string {
  if (item.kind === 'call') return callElement(item, context);
  const { anchor: id, time, text } = item;
  const prose = () => fittedProse(text, context);
  if (item.kind === 'thinking') return element('Thinking', { id }, prose());
  const speaker = speakerOf(item, context.session, context.agent);
  if (item.kind === 'message')
    return element('Message', { id, speaker, time, note: item.note }, prose());
  if (item.kind === 'reply')
    return element('Reply', { id, speaker: isNamed && speaker, time }, prose());

  const images = item.images.map((image) => imageElement(image, context));
  if (item.kind === 'prompt') {
    const during = item.midTurn && context.session.assistant;
    return element(
      'Prompt',
      { id, speaker, time, command: item.command, during },
      ...typedElements(item, context),
      ...images,
    );
  }
  const there = item.shownAt && context.links.message(item.shownAt.item);
  if (there) {
    const link = { href: there, text: item.shownAt?.linkText };
    return element('Notice', { id, kind: item.notice, label: item.label, ...link });
  }
  const body = item.isProse
    ? { type: 'prose' as const, markdown: text }
    : { type: 'text' as const, text };
  const shown = text.trim() && fittedBlock(body, context, hasLongResult(item));
  const preview = shorten(item.preview ?? (item.isProse ? '' : text), PREVIEW_LENGTH);
  return element('Notice', { id, kind: item.notice, label: item.label, preview }, shown, ...images);
}

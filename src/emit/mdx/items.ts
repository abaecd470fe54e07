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

/** A list, or prose that is too long to render, as plain text that can be cut. */
function asText(block: Block): Block {
  const { label } = block;
  if (block.type === 'list') return { label, type: 'text', text: block.items.join('\n') };
  const isLong = block.type === 'prose' && Buffer.byteLength(block.markdown) > MAX_RESULT_BYTES;
  return isLong ? { label, type: 'text', text: block.markdown } : block;
}

/** Shows a long block's start and end, cut at line ends if possible, around a link to the whole. */
function excerptElements(whole: Block, context: ItemContext): string {
  const block = asText(whole);
  if ((block.type !== 'text' && block.type !== 'code') || block.text.length < EDGE_CHARACTERS * 4) {
    return blockElement(whole, context);
  }
  const { text } = block;
  const href = context.links.longResult?.(text);
  if (href === undefined) return blockElement(block, context);
  const start = text.slice(0, EDGE_CHARACTERS).replace(/\n[^\n]*$/, '');
  const end = text.slice(-EDGE_CHARACTERS).replace(/^[^\n]*\n(?=.)/s, '');
  const firstLine = block.type === 'code' ? block.firstLine : undefined;
  const endLine = firstLine && firstLine + countLines(text) - countLines(end);
  const continued = { ...block, label: undefined, ...(endLine && { firstLine: endLine }) };
  return joinBlocks([
    blockElement({ ...block, text: start.toWellFormed() }, context),
    element('Omitted', {
      href,
      lines: countLines(text),
      size: formatBytes(Buffer.byteLength(text)),
    }),
    blockElement({ ...continued, text: end.toWellFormed() }, context),
  ]);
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
    ...blocks.map((block) => (isLong ? excerptElements : blockElement)(block, context)),
  );
}

function typedElements({ text, pieces, isPlan }: Prompt, { views }: ItemContext): string[] {
  const isLong = (some: string) => some.length > 1600 || countLines(some) > 20;
  if (isPlan) return [element('Typed', { prose: true, long: isLong(text) }, views.prose(text).mdx)];
  return (pieces ?? (text ? [{ text, isPasted: false }] : [])).map((piece) =>
    piece.isPasted
      ? element(
          'Paste',
          {
            size: plural(countLines(piece.text), 'line'),
            preview: shorten(piece.text, PREVIEW_LENGTH),
          },
          fence(piece.text),
        )
      : element('Typed', { long: isLong(piece.text) }, fence(piece.text)),
  );
}

/** `isNamed` is false for a reply that follows another reply from the same speaker. */
export function itemElement(item: Item, context: ItemContext, isNamed: boolean): string {
  if (item.kind === 'call') return callElement(item, context);
  const { anchor: id, time, text } = item;
  const prose = () => context.views.prose(text).mdx;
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
  const shown =
    text.trim() && (hasLongResult(item) ? excerptElements : blockElement)(body, context);
  const preview = shorten(item.preview ?? (item.isProse ? '' : text), PREVIEW_LENGTH);
  return element('Notice', { id, kind: item.notice, label: item.label, preview }, shown, ...images);
}

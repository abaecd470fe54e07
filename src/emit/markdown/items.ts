import type { Item, ToolCall } from '../../model/transcript.ts';
import { formatDateTime } from '../../util/format.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline, fence, inlineCode, quoteLiteral } from '../prose/literal.ts';
import type { Views } from '../views.ts';
import { blockMarkdown, imageLink } from './blocks.ts';

export function speakerHeading(item: Item, speaker: string): string {
  const midTurn = item.kind === 'prompt' && item.midTurn && 'typed mid-turn';
  const details = [item.time && formatDateTime(item.time), midTurn].filter(Boolean).join(', ');
  return `## ${escapeInline(speaker)}${details && ` (${details})`}`;
}

function callMarkdown(call: ToolCall, session: string, views: Views): string {
  const { label, subject, outcome, status, blocks } = views.call(call);
  const result = [outcome && escapeInline(outcome), status !== 'ok' && status]
    .filter(Boolean)
    .join(', ');
  const line = [
    `**${escapeInline(label.trim() || 'Tool')}**`,
    inlineCode(subject),
    result && `(${result})`,
  ];
  return joinBlocks([
    line.filter(Boolean).join(' '),
    ...blocks.map((block) => blockMarkdown(block, session, views)),
  ]);
}

export function itemMarkdown(item: Item, session: string, views: Views): string {
  if (item.kind === 'call') return callMarkdown(item, session, views);
  if (item.kind === 'reply') return views.prose(item.text).markdown;
  if (item.kind === 'thinking') {
    const lines = `*Thinking*\n\n${views.prose(item.text).markdown}`.split('\n');
    return lines.map((line) => (line === '' ? '>' : `> ${line}`)).join('\n');
  }
  const images = item.images.map((image) => imageLink(image, session));
  if (item.kind === 'prompt') {
    return joinBlocks([
      item.command && inlineCode(item.command),
      item.text && quoteLiteral(item.text),
      ...images,
    ]);
  }
  const text =
    item.text.trim() && (item.isProse ? views.prose(item.text).markdown : fence(item.text));
  return joinBlocks([`*${escapeInline(item.label.trim())}*`, text, ...images]);
}

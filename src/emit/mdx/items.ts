import { homeOfSubagent, type OpenSession } from '../../archive/open.ts';
import { anchorOf, routes } from '../../model/routes.ts';
import type { Item, Thread, ToolCall } from '../../model/transcript.ts';
import { hasLongResult } from '../../transcript/pages.ts';
import { shorten } from '../../util/text.ts';
import { fence } from '../prose/literal.ts';
import { speakerOf } from '../views.ts';
import { blockElement, excerptElements, imageElement, type BlockContext } from './blocks.ts';
import { element } from './element.ts';

export interface ItemContext extends BlockContext {
  open: OpenSession;
  thread: Thread;
}

const PREVIEW_LENGTH = 90;

function callElement(call: ToolCall, context: ItemContext): string {
  const { label, subject, outcome, status, prominent, blocks } = context.views.call(call);
  const isLong = hasLongResult(call);
  const agents = call.subagents.flatMap((agent) => homeOfSubagent(context.open, agent) ?? []);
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
    ...agents.map((home) => element('Subagent', { href: routes.thread(home), title: home.title })),
    ...blocks.map((block) => (isLong ? excerptElements : blockElement)(block, context)),
  );
}

/** `isNamed` is false for a reply that goes on from the same speaker's last. */
export function itemElement(item: Item, context: ItemContext, isNamed: boolean): string {
  if (item.kind === 'call') return callElement(item, context);
  const { anchor: id, time, text } = item;
  if (item.kind === 'thinking') return element('Thinking', { id }, context.views.prose(text).mdx);
  const speaker = speakerOf(item, context.open.session, context.thread.agent);
  if (item.kind === 'reply')
    return element(
      'Reply',
      { id, speaker: isNamed && speaker, time },
      context.views.prose(text).mdx,
    );

  const images = item.images.map((image) => imageElement(image, context.session));
  if (item.kind === 'prompt') {
    const during = item.midTurn && context.open.session.assistant;
    return element(
      'Prompt',
      { id, speaker, time, command: item.command, during },
      text && fence(text),
      ...images,
    );
  }
  const body = item.isProse
    ? { type: 'prose' as const, markdown: text }
    : { type: 'text' as const, text };
  const shown =
    text.trim() && (hasLongResult(item) ? excerptElements : blockElement)(body, context);
  const preview = shorten(item.preview ?? (item.isProse ? '' : text), PREVIEW_LENGTH);
  return element('Notice', { id, kind: item.notice, label: item.label, preview }, shown, ...images);
}

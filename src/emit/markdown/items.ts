import type { Block, Image, Link } from '../../model/actions.ts';
import type { Item, ToolCall } from '../../model/transcript.ts';
import { formatDateTime } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline, fence, inlineCode, quoteLiteral, safeUrl } from '../prose/literal.ts';
import { withFewestEscapes } from '../prose/unescape.ts';
import type { Views } from '../views.ts';
import type { Addresses } from './addresses.ts';

export interface ItemSetting {
  /** The session whose folder holds the item's images. */
  session: string;
  views: Views;
  addresses: Addresses;
  /** In a subagent's thread, the texts that the document gave at the call that started it. */
  given?: ReadonlySet<string> | undefined;
}

/** Fit for MDX too. */
export function linkList(links: Link[]): string {
  return links
    .map(({ title, url }) => {
      const [text, address] = [escapeInline(title || url), safeUrl(url)];
      return address ? `- [${text}](${address})` : `- ${text} ${inlineCode(url)}`;
    })
    .join('\n');
}

function imageLink({ file }: Image, { session, addresses }: ItemSetting): string {
  return file ? addresses.image(session, file) : '*An image that was not kept.*';
}

function proseOnce(text: string, { views, given }: ItemSetting): string {
  return given?.has(text.trim())
    ? '*Its report is given above, at the call that started it.*'
    : views.prose(text).markdown;
}

function field([name, value]: [string, string]): string {
  const label = `${inlineCode(name)}:`;
  return shorten(value, 200) === value
    ? `${label} ${inlineCode(value)}`
    : `${label}\n\n${fence(value)}`;
}

function checkbox(done: boolean, text: string): string {
  return `- [${done ? 'x' : ' '}] ${escapeInline(text)}`;
}

function captionOf({ label }: Block): string {
  return label ? `${withFewestEscapes(`${escapeInline(label)}:`)}\n\n` : '';
}

function blockMarkdown(block: Block, setting: ItemSetting): string {
  switch (block.type) {
    case 'text':
      return fence(block.text);
    case 'prose':
      return proseOnce(block.markdown, setting);
    case 'code':
      return fence(block.text, block.language);
    case 'diff':
      return fence(block.text, 'diff');
    case 'list':
      return fence(block.items.join('\n'));
    case 'links':
      return withFewestEscapes(linkList(block.links));
    case 'image':
      return imageLink(block.image, setting);
    case 'fields':
      return block.fields.map(field).join('\n\n');
    case 'checklist': {
      const rows = block.items.map(({ text, status }) =>
        checkbox(status === 'done', status === 'active' ? `${text} (in progress)` : text),
      );
      return withFewestEscapes(rows.join('\n'));
    }
    case 'question': {
      const choices = block.choices.map(({ label, description, chosen }) =>
        checkbox(chosen, description ? `${label}: ${description}` : label),
      );
      const answer = block.answer && `Answer: ${escapeInline(block.answer)}`;
      return withFewestEscapes(
        joinBlocks([escapeInline(block.question), choices.join('\n'), answer]),
      );
    }
  }
}

export function speakerHeading(item: Item, speaker: string): string {
  const midTurn = item.kind === 'prompt' && item.midTurn && 'typed mid-turn';
  const sender = item.kind === 'message' && (item.note ?? 'another agent');
  const details = [sender && escapeInline(sender), item.time && formatDateTime(item.time), midTurn]
    .filter(Boolean)
    .join(', ');
  return withFewestEscapes(`## ${escapeInline(speaker)}${details && ` (${details})`}`);
}

function callMarkdown(call: ToolCall, setting: ItemSetting): string {
  const { label, subject, outcome, status, blocks } = setting.views.call(call);
  const details = [outcome, status !== 'ok' && status].filter(Boolean).join(', ');
  const name = escapeInline(label.trim() || 'Tool');
  const result = details && escapeInline(`(${details})`);
  const line = [`**${name}**`, inlineCode(subject), result].filter(Boolean).join(' ');
  return joinBlocks([
    // Commands are full of backslashes of their own, which are not worth a parse.
    /[\\&]/.test(name + result) ? withFewestEscapes(line) : line,
    ...blocks.map((block) => captionOf(block) + blockMarkdown(block, setting)),
  ]);
}

function blockquote(markdown: string): string {
  return markdown
    .split('\n')
    .map((line) => (line === '' ? '>' : `> ${line}`))
    .join('\n');
}

export function itemMarkdown(item: Item, setting: ItemSetting): string {
  const { views } = setting;
  if (item.kind === 'call') return callMarkdown(item, setting);
  if (item.kind === 'reply') return proseOnce(item.text, setting);
  if (item.kind === 'message') return views.prose(item.text).markdown;
  if (item.kind === 'thinking')
    return blockquote(`*Thinking*\n\n${views.prose(item.text).markdown}`);
  const images = item.images.map((image) => imageLink(image, setting));
  if (item.kind === 'prompt') {
    return joinBlocks([
      item.command && inlineCode(item.command),
      item.isPlan
        ? blockquote(views.prose(item.text).markdown)
        : joinBlocks(
            (item.pieces ?? [{ text: item.text, isPasted: false }]).map(
              ({ text, isPasted }) => text && (isPasted ? fence(text, 'text') : quoteLiteral(text)),
            ),
          ),
      ...images,
    ]);
  }
  const text = item.shownAt
    ? 'It is given above.'
    : item.text.trim() && (item.isProse ? views.prose(item.text).markdown : fence(item.text));
  return joinBlocks([withFewestEscapes(`*${escapeInline(item.label.trim())}*`), text, ...images]);
}

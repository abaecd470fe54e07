import type { Block, Image, Link } from '../../model/actions.ts';
import { shorten } from '../../util/text.ts';
import { escapeInline, fence, inlineCode, safeUrl } from '../prose/literal.ts';
import type { Views } from '../views.ts';

export function linkList(links: Link[]): string {
  return links
    .map(({ title, url }) => {
      const [text, address] = [escapeInline(title || url), safeUrl(url)];
      return address ? `- [${text}](${address})` : `- ${text} ${inlineCode(url)}`;
    })
    .join('\n');
}

/** The export lies beside its session's folder, which holds the images. */
export function imageLink({ file }: Image, session: string): string {
  return file ? `![Image](${session}/files/${file})` : '*An image that was not kept.*';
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

function body(block: Block, session: string, views: Views): string {
  switch (block.type) {
    case 'text':
      return fence(block.text);
    case 'prose':
      return views.prose(block.markdown).markdown;
    case 'code':
      return fence(block.text, block.language);
    case 'diff':
      return fence(block.text, 'diff');
    case 'list':
      return fence(block.items.join('\n'));
    case 'links':
      return linkList(block.links);
    case 'image':
      return imageLink(block.image, session);
    case 'fields':
      return block.fields.map(field).join('\n\n');
    case 'checklist':
      return block.items
        .map(({ text, status }) =>
          checkbox(status === 'done', status === 'active' ? `${text} (in progress)` : text),
        )
        .join('\n');
    case 'question':
      return [
        escapeInline(block.question),
        block.choices
          .map(({ label, description, chosen }) =>
            checkbox(chosen, description ? `${label}: ${description}` : label),
          )
          .join('\n'),
        block.answer && `Answer: ${escapeInline(block.answer)}`,
      ]
        .filter(Boolean)
        .join('\n\n');
  }
}

export function blockMarkdown(block: Block, session: string, views: Views): string {
  const text = body(block, session, views);
  return block.label ? `${escapeInline(block.label)}:\n\n${text}` : text;
}

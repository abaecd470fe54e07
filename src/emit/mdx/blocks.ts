import type { Block, Image } from '../../model/actions.ts';
import { routes } from '../../model/routes.ts';
import { MAX_RESULT_BYTES } from '../../transcript/pages.ts';
import { formatBytes } from '../../util/format.ts';
import { hash } from '../../util/ids.ts';
import { countLines, unixLines } from '../../util/text.ts';
import { linkList } from '../markdown/blocks.ts';
import { fence } from '../prose/literal.ts';
import type { Views } from '../views.ts';
import { element, joinBlocks } from './element.ts';

export interface BlockContext {
  session: string;
  views: Views;
  /** Collects the results that are too long for their page, by file name. */
  files: Map<string, string>;
}

const EDGE_CHARACTERS = 3_000;

export function imageElement({ file, width, height }: Image, session: string): string {
  return element('Image', { src: file && routes.sessionFile(session, file), width, height });
}

export function blockElement(block: Block, context: BlockContext): string {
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
      return imageElement(block.image, context.session);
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

function asText(block: Block): Block {
  const { label } = block;
  if (block.type === 'list') return { label, type: 'text', text: block.items.join('\n') };
  const isLong = block.type === 'prose' && Buffer.byteLength(block.markdown) > MAX_RESULT_BYTES;
  return isLong ? { label, type: 'text', text: block.markdown } : block;
}

/** A long block as its start and its end, cut at line ends where there are any, around a link. */
export function excerptElements(whole: Block, context: BlockContext): string {
  const block = asText(whole);
  if ((block.type !== 'text' && block.type !== 'code') || block.text.length < EDGE_CHARACTERS * 4) {
    return blockElement(whole, context);
  }
  const { text } = block;
  const name = `${hash(text, 16)}.txt`;
  context.files.set(name, text);
  const start = text.slice(0, EDGE_CHARACTERS).replace(/\n[^\n]*$/, '');
  const end = text.slice(-EDGE_CHARACTERS).replace(/^[^\n]*\n(?=.)/s, '');
  const firstLine = block.type === 'code' ? block.firstLine : undefined;
  const endLine = firstLine && firstLine + countLines(text) - countLines(end);
  return joinBlocks([
    blockElement({ ...block, text: start.toWellFormed() }, context),
    element('Omitted', {
      href: routes.sessionFile(context.session, name),
      lines: countLines(text),
      size: formatBytes(Buffer.byteLength(text)),
    }),
    blockElement(
      {
        ...block,
        label: undefined,
        text: end.toWellFormed(),
        ...(endLine && { firstLine: endLine }),
      },
      context,
    ),
  ]);
}

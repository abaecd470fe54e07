import type { SessionContext } from '../../archive/context.ts';
import type { FoundMessage, MessageRange, Unresolved } from '../../archive/messages.ts';
import { messageFinder } from '../../archive/notes/citation.ts';
import { openSession } from '../../archive/open.ts';
import type { Image } from '../../model/actions.ts';
import { routes } from '../../model/routes.ts';
import type { Item } from '../../model/transcript.ts';
import { excerptOf, promptText } from '../../transcript/title.ts';
import { IN_FOLDER } from '../markdown/addresses.ts';
import { itemMarkdown } from '../markdown/items.ts';
import { element, joinBlocks } from '../mdx/element.ts';
import { speakerOf, Views } from '../views.ts';

export interface QuotedMessage {
  uuid: string;
  route: string;
  speaker: string;
  time: string | undefined;
  /** Labels that qualify the message: "thinking", "abandoned branch". */
  marks: string[];
  excerpt: string;
  /** A prompt's text as typed, and all else as inert MDX. Absent unless it is embedded. */
  body?: { typed?: string; mdx: string };
}

export interface Quote {
  messages: QuotedMessage[];
  /** How many tool calls lie between the messages. They are not shown. */
  calls: number;
}

function imagesOf(item: Item, views: Views): Image[] {
  if (item.kind !== 'call') return 'images' in item ? item.images : [];
  return views.call(item).blocks.flatMap((block) => (block.type === 'image' ? block.image : []));
}

export function readQuotes(
  store: string,
  context: SessionContext,
  requests: (MessageRange & { embedded: boolean })[],
): (Quote | Unresolved)[] {
  const open = openSession(store, context);
  const { id, directory } = open.session;
  const find = messageFinder(open.transcript);
  const views = new Views(directory);
  // Prose may load nothing, so a message's images follow it as elements.
  const setting = { session: id, views, addresses: { ...IN_FOLDER, image: () => '' } };

  const bodyOf = ({ item }: FoundMessage): QuotedMessage['body'] => {
    const images = imagesOf(item, views).map(({ file, width, height }) =>
      file ? element('Image', { src: routes.sessionFile(id, file), width, height }) : '',
    );
    if (item.kind === 'prompt')
      return { typed: promptText(item) || excerptOf(item), mdx: joinBlocks(images) };
    const isProse = item.kind === 'reply' || item.kind === 'message' || item.kind === 'thinking';
    const { mdx } = views.prose(isProse ? item.text : itemMarkdown(item, setting));
    return { mdx: joinBlocks([mdx, ...images]) };
  };
  const quoted = (message: FoundMessage, embedded: boolean): QuotedMessage => {
    const { item, agent, branch } = message;
    const address = open.addresses.get(item);
    return {
      uuid: item.uuid,
      route: address ? routes.message(address) : routes.session(id),
      speaker: item.kind === 'notice' ? 'Notice' : speakerOf(item, open.session, agent),
      time: item.time,
      marks: [item.kind === 'thinking' && 'thinking', branch && 'abandoned branch'].filter(
        (mark) => typeof mark === 'string',
      ),
      excerpt: excerptOf(item),
      body: embedded ? bodyOf(message) : undefined,
    };
  };

  return requests.map((request) => {
    const found = find(request);
    if ('fault' in found) return found;
    return { ...found, messages: found.messages.map((one) => quoted(one, request.embedded)) };
  });
}

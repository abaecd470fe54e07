import type { SessionContext } from '../../archive/context.ts';
import type { FoundMessage, MessageRange, Unresolved } from '../../archive/messages.ts';
import { messageFinder } from '../../archive/notes/citation.ts';
import { openSession } from '../../archive/open.ts';
import { routes } from '../../model/routes.ts';
import { excerptOf, promptText } from '../../transcript/title.ts';
import { IN_FOLDER } from '../markdown/addresses.ts';
import { itemMarkdown } from '../markdown/items.ts';
import { speakerOf, Views } from '../views.ts';

export interface QuotedMessage {
  uuid: string;
  route: string;
  speaker: string;
  time: string | undefined;
  /** Labels that qualify the message: "thinking", "abandoned branch". */
  marks: string[];
  excerpt: string;
  /** A prompt as typed, or any other message as inert MDX. Absent unless it is embedded. */
  body?: { typed: string } | { mdx: string };
}

export interface Quote {
  messages: QuotedMessage[];
  /** How many tool calls lie between the messages. They are not shown. */
  calls: number;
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
  const setting = { session: id, views, addresses: IN_FOLDER };

  const bodyOf = ({ item }: FoundMessage): QuotedMessage['body'] => {
    if (item.kind === 'prompt') return { typed: promptText(item) || excerptOf(item) };
    const isProse = item.kind === 'reply' || item.kind === 'message' || item.kind === 'thinking';
    return { mdx: views.prose(isProse ? item.text : itemMarkdown(item, setting)).mdx };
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

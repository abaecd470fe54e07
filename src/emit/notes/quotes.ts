import type { SessionContext } from '../../archive/context.ts';
import {
  messageFinder,
  type FoundMessage,
  type MessageRange,
  type Unresolved,
} from '../../archive/notes/citation.ts';
import { openSession, type OpenSession } from '../../archive/open.ts';
import { routes } from '../../model/routes.ts';
import { excerptOf, promptText } from '../../transcript/title.ts';
import { itemMarkdown } from '../markdown/items.ts';
import { speakerOf, Views } from '../views.ts';

export interface QuotedMessage {
  uuid: string;
  route: string;
  speaker: string;
  time: string | undefined;
  /** What a reader should know of its standing: "thinking", "abandoned branch". */
  marks: string[];
  excerpt: string;
  /** A prompt as it was typed, or anything else as inert MDX. Absent where it is only linked to. */
  body?: { typed: string } | { mdx: string };
}

export interface Quote {
  messages: QuotedMessage[];
  /** Tool calls between them, which are not shown. */
  calls: number;
}

export type QuoteRequest = MessageRange & { embedded: boolean };

export function quotesFrom(open: OpenSession, requests: QuoteRequest[]): (Quote | Unresolved)[] {
  const { id, directory } = open.session;
  const find = messageFinder(open.transcript);
  const views = new Views(directory);

  const bodyOf = ({ item }: FoundMessage): QuotedMessage['body'] => {
    if (item.kind === 'prompt') return { typed: promptText(item) || excerptOf(item) };
    const isProse = item.kind === 'reply' || item.kind === 'thinking';
    return { mdx: views.prose(isProse ? item.text : itemMarkdown(item, id, views)).mdx };
  };
  const quoted = (spoken: FoundMessage, embedded: boolean): QuotedMessage => {
    const { item, agent, branch } = spoken;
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
      body: embedded ? bodyOf(spoken) : undefined,
    };
  };

  return requests.map((request) => {
    const found = find(request);
    if ('fault' in found) return found;
    return { ...found, messages: found.messages.map((one) => quoted(one, request.embedded)) };
  });
}

export function readQuotes(
  store: string,
  context: SessionContext,
  requests: QuoteRequest[],
): (Quote | Unresolved)[] {
  return quotesFrom(openSession(store, context), requests);
}

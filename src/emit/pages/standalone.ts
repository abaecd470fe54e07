// An extract as one page that refers to nothing outside itself.
import {
  isChosen,
  isInherited,
  type Extract,
  type ExtractedThread,
} from '../../archive/extract.ts';
import type { OpenSession } from '../../archive/open.ts';
import type { Item } from '../../model/transcript.ts';
import { promptTitle } from '../../transcript/title.ts';
import { formatDateTime, promptCount } from '../../util/format.ts';
import type { Links } from '../mdx/links.ts';
import { ThreadWriter } from '../mdx/thread.ts';
import { Views } from '../views.ts';
import type { OutlineEntry } from './session.ts';

export interface StandalonePage {
  title: string;
  facts: string[];
  /** Says what the file lacks, if anything. */
  caveat: string;
  outline: OutlineEntry[];
  /** Each thread's MDX. The first is the conversation, and the others are its subagents. */
  threads: { title: string; text: string }[];
}

function caveatOf({ part, tools, thinking }: Extract): string {
  const lacking = [!tools && 'tool calls', !thinking && 'thinking'].filter(Boolean).join(' or ');
  if (part) return `This is part of a conversation${lacking && `, without ${lacking}`}.`;
  return lacking && `This is the conversation without ${lacking}.`;
}

function linksWithin(threads: ExtractedThread[], image: Links['image']): Links {
  const anchors = new Set(threads.flatMap(({ entries }) => entries.map(({ item }) => item.anchor)));
  const subagents = new Map(threads.map((thread) => [thread.agent, thread]));
  return {
    image,
    message: ({ anchor }) => (anchors.has(anchor) ? `#${anchor}` : undefined),
    subagent(id) {
      const { title = '', entries: [first] = [] } = subagents.get(id) ?? {};
      return first && { href: `#${first.item.anchor}`, title };
    },
  };
}

/** `image` gives a stored image as a `data:` address. */
export function standalonePage(
  open: OpenSession,
  extract: Extract,
  image: Links['image'],
): StandalonePage {
  const { author, assistant, directory, models } = open.session;
  const threads = extract.threads.map((thread) => ({
    ...thread,
    entries: thread.entries.filter(({ item }) => isChosen(item, extract)),
  }));
  const entries = threads[0]?.entries ?? [];
  // A part is all that the reader was sent, so none of it is folded away as history.
  const inherited = new Set(
    entries.flatMap((entry) => (!extract.part && isInherited(open, entry) ? entry.item : [])),
  );
  const outline = entries.flatMap(({ item, abandoned }) =>
    item.kind === 'prompt' && !item.midTurn
      ? {
          href: `#${item.anchor}`,
          text: promptTitle(item, 70),
          folded: inherited.has(item) || abandoned !== undefined,
        }
      : [],
  );
  const startedAt = extract.part ? entries[0]?.item.time : open.session.startedAt;
  const context = {
    session: { author, assistant },
    views: new Views(directory),
    links: linksWithin(threads, image),
  };
  const around = { isInherited: (item: Item) => inherited.has(item) };
  return {
    title: extract.threads[0].title,
    facts: [
      author,
      startedAt && formatDateTime(startedAt),
      promptCount(extract.part ? outline.length : open.session.prompts),
      directory,
      ...(extract.part ? [] : models),
    ].flatMap((fact) => fact ?? []),
    caveat: caveatOf(extract),
    outline,
    threads: threads.map(({ agent, title, entries: own }) => ({
      title,
      text: new ThreadWriter({ ...context, agent }, around).page(own),
    })),
  };
}

// What of a session can be found.
import type { SessionContext } from '../archive/context.ts';
import { pathAndAbove } from '../archive/directories.ts';
import type { OpenSession } from '../archive/open.ts';
import type { SearchOptions } from '../config/schema.ts';
import { routes } from '../model/routes.ts';
import type { Facets, Passage, Subject } from '../search/entry.ts';
import { searchRecords, type SearchRecord } from '../search/pagefind/records.ts';
import { promptText } from '../transcript/title.ts';
import { everyThread, itemsOf } from '../transcript/transcript.ts';
import type { Item, ToolCall } from '../transcript/types.ts';
import { distinct } from '../util/collections.ts';
import { asString } from '../util/json.ts';
import { pathFrom } from '../util/paths.ts';
import { withoutMarks } from '../util/text.ts';
import { presentTool } from './tools/present.ts';
import type { Block, ToolView } from './tools/view.ts';
import { speakerOf } from './views.ts';

/** Of a call's bulk, when that is indexed. */
const BULK_CHARACTERS = 50_000;

export interface SessionPassages {
  session: Passage[];
  subagent: Passage[];
}

/** Markdown nearly as it reads on the page, for a fraction of the cost of parsing it. */
function unmarked(markdown: string): string {
  const addresses: string[] = [];
  const text = withoutMarks(markdown.replace(/^ {0,8}(?:#{1,6} |`{3,9}\w*$|[-:| ]{3,}$)/gm, ''))
    .replace(/^\|.*/gm, (row) => row.replace(/^\||\|$/g, '').replaceAll('|', '·'))
    .replace(
      /\[([^[\]\n]{1,200})\]\((https?:[^\s()]{1,500})\)/g,
      (_, name: string, address: string) => {
        addresses.push(address);
        return name;
      },
    );
  // At the end, a link's address can be found and does not break up its sentence.
  return [text, ...addresses].join('\n');
}

function textOf(block: Block): string[] {
  switch (block.type) {
    case 'prose':
      return [unmarked(block.markdown)];
    case 'question':
      return [block.question, ...block.choices.map(({ label }) => label), block.answer ?? ''];
    case 'fields':
      return block.fields.map(([, value]) => value);
    case 'list':
      return block.items;
    case 'checklist':
      return block.items.map(({ text }) => text);
    case 'links':
      return block.links.map(({ title, url }) => `${title} ${url}`);
    case 'image':
      return [];
    default:
      return [block.text];
  }
}

export function passagesOf(
  open: OpenSession,
  options: SearchOptions,
  viewOf = (call: ToolCall): ToolView => presentTool(call, open.session),
): SessionPassages {
  const { session, transcript } = open;
  // A task and its report are in the subagent's thread as well as in the call that started it.
  const saidByAgents = new Set(
    transcript.agents
      .flatMap(itemsOf)
      .flatMap((item) => (item.kind === 'prompt' || item.kind === 'reply' ? item.text.trim() : [])),
  );

  const callText = (call: ToolCall): string => {
    const { subject, prominent, blocks } = viewOf(call);
    const isStory = ({ type }: Block) => prominent && (type === 'prose' || type === 'question');
    const story = blocks
      .filter(isStory)
      .filter((block) => block.type !== 'prose' || !saidByAgents.has(block.markdown.trim()));
    const path = asString(call.input.file_path ?? call.input.notebook_path);
    const named = [asString(call.input.command) ?? '', pathFrom(session.directory, path ?? '')];
    const bulk = options.toolOutput
      ? blocks.filter((block) => !isStory(block)).flatMap(textOf)
      : [];
    const parts = [
      ...named,
      ...story.flatMap(textOf),
      bulk
        .filter((text) => !named.includes(text))
        .join('\n')
        .slice(0, BULK_CHARACTERS),
    ];
    // A subject is mostly the start of one of the others.
    const start = subject.replace(/…$/, '').trim();
    const isRepeated = parts.some((part) => part.replace(/\s+/g, ' ').includes(start));
    return distinct(isRepeated ? parts : [subject, ...parts]).join('\n');
  };

  const describe = (item: Item, agent: string | undefined): [label: string, text: string] => {
    const speaker = speakerOf(item, session.author, agent);
    switch (item.kind) {
      case 'prompt':
        return [speaker, promptText(item)];
      case 'reply':
        return [speaker, unmarked(item.text)];
      case 'thinking':
        return ['Thinking', options.thinking ? unmarked(item.text) : ''];
      case 'call':
        return [viewOf(item).name, callText(item)];
      case 'notice': {
        const isTyped = item.notice === 'shell' || item.notice === 'command';
        const isWanted = isTyped || (options.toolOutput && item.notice === 'output');
        return [item.label, isWanted ? item.text.slice(0, BULK_CHARACTERS) : ''];
      }
    }
  };

  const [main = [], ...agents] = everyThread(transcript).map((thread) =>
    itemsOf(thread).flatMap((item): Passage[] => {
      const address = open.addresses.get(item);
      if (!address || open.isBorrowed(item, thread)) return [];
      const [label, text] = describe(item, thread.agent);
      const passage = { href: routes.message(address), label, time: item.time, text: text.trim() };
      return passage.text ? [passage] : [];
    }),
  );
  // A title that was made from the first prompt is found as that prompt.
  const titles = session.givenTitle === null ? [] : [session.givenTitle];
  const time = session.startedAt ?? undefined;
  const href = routes.session(session.id);
  return {
    session: [...titles.map((text) => ({ href, label: 'Title', time, text })), ...main],
    subagent: agents.flat(),
  };
}

type Described = SessionContext['session'];

/** For a session's own records, and for those of pages that belong to it. */
export function sessionFacets(session: Described): Facets {
  return {
    directory: session.place === null ? [] : pathAndAbove(session.place),
    author: [session.author],
    model: session.models,
    branch: session.branches,
    tag: session.tags,
  };
}

export function subjectOf({ id, title, directory, author }: Described): Subject {
  return { href: routes.session(id), title, directory, author };
}

export function sessionRecords(session: Described, found: SessionPassages): SearchRecord[] {
  const subject = subjectOf(session);
  return (['session', 'subagent'] as const).flatMap((kind) =>
    searchRecords({ subject, passages: found[kind] }, { ...sessionFacets(session), kind: [kind] }),
  );
}

import { citationOf, type FoundMessage } from '../../archive/notes/citation.ts';
import {
  homeOfSubagent,
  wholeConversation,
  type HistoryEntry,
  type OpenSession,
} from '../../archive/open.ts';
import type { Parent } from '../../model/catalogue.ts';
import type { Item, Subagent } from '../../model/transcript.ts';
import { everyThread, itemsOf } from '../../transcript/transcript.ts';
import { runsOf } from '../../util/collections.ts';
import { frontmatter, sessionEntry } from '../catalogue.ts';
import { edgeWords } from '../lineage/words.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline } from '../prose/literal.ts';
import { speakerOf, Views } from '../views.ts';
import { itemMarkdown, speakerHeading } from './items.ts';

export interface MarkdownOptions {
  tools: boolean;
  thinking: boolean;
  /** Puts its citation before each message. */
  cited?: boolean;
  /** Gives the title as an alias, by which Obsidian finds a note. */
  aliased?: boolean;
}

const BRANCH_OPENINGS = {
  rewind: '**Abandoned branch.** The conversation was later rewound to this point.',
  resubmit: '**Abandoned branch.** This prompt was cancelled and sent again.',
};

/** `known` is the parent, if it is in the archive. */
export function originLine(parent: Parent | null, known?: { id: string; title: string }): string {
  if (!parent) return '';
  const name = known
    ? `[${escapeInline(known.title)}](${known.id}.md)`
    : `session ${parent.id}, which is not in the archive`;
  return `${edgeWords(parent).origin} ${name}.`;
}

class DocumentWriter {
  /** The subagents that the document mentions, by id, with the session that holds each. */
  private readonly agents = new Map<string, { agent: Subagent; session: string }>();
  /** The anchor of the message that a part is written around. */
  private focus: string | undefined;

  constructor(
    private readonly open: OpenSession,
    private readonly options: MarkdownOptions,
    private readonly views: Views,
  ) {}

  write(): string {
    const { session, transcript } = this.open;
    const blocks = [
      frontmatter({
        ...sessionEntry(session),
        ...(this.options.aliased && { aliases: [session.title] }),
      }),
      `# ${escapeInline(session.title)}`,
      originLine(session.descent.parent, this.open.ancestors[0]),
      this.thread(wholeConversation(this.open), undefined),
    ];
    if (this.options.tools || session.lacksMain) {
      for (const agent of transcript.subagents)
        this.agents.set(agent.agent, { agent, session: session.id });
    }
    // Writing one agent can add the agents that it started.
    for (const { agent, session: home } of this.agents.values()) {
      const said = itemsOf(agent).map((item) => ({
        item,
        abandoned: undefined,
        session: home,
        departures: [],
      }));
      blocks.push(
        `# Subagent ${escapeInline(`${agent.agent}: ${agent.title}`)}`,
        this.thread(said, agent.agent),
      );
    }
    return `${joinBlocks(blocks)}\n`;
  }

  /** One message, at any depth, and its neighbours in its thread. */
  around({ item: { anchor }, agent }: FoundMessage, reach: number): string {
    const { session, transcript } = this.open;
    const thread = everyThread(transcript).find((one) => one.agent === agent);
    const said = (thread?.turns ?? [])
      .flatMap(({ items, abandoned }) =>
        items.map((item): HistoryEntry => ({
          item,
          abandoned,
          session: session.id,
          departures: [],
        })),
      )
      .filter(({ item }) => item.anchor === anchor || this.isShown(item));
    const at = said.findIndex(({ item }) => item.anchor === anchor);
    const [start, end] = [Math.max(0, at - reach), Math.min(said.length, at + reach + 1)];
    this.focus = anchor;
    const where = agent === undefined ? '' : ` in subagent ${escapeInline(agent)}`;
    return `${joinBlocks([
      `# ${escapeInline(session.title)}`,
      `Messages ${start + 1} to ${end} of ${said.length}${where}, at this depth.`,
      this.thread(said.slice(start, end), agent),
    ])}\n`;
  }

  private isShown(item: Item): boolean {
    if (item.anchor === this.focus) return true;
    if (item.kind === 'thinking') return this.options.thinking;
    return item.kind !== 'call' || this.options.tools;
  }

  private thread(said: HistoryEntry[], agent: string | undefined): string {
    return joinBlocks(
      runsOf(said, ({ abandoned }) => abandoned?.branch).flatMap((run) => {
        const [{ abandoned }] = run;
        const body = this.messages(run, agent);
        return abandoned
          ? [
              '---',
              BRANCH_OPENINGS[abandoned.kind],
              body,
              '**End of the abandoned branch.**',
              '---',
            ]
          : body;
      }),
    );
  }

  private messages(said: HistoryEntry[], agent: string | undefined): string {
    let latestSpeaker: string | undefined;
    const blocks: string[] = [];
    for (const { item, session, departures } of said) {
      if (this.isShown(item)) {
        const speaker =
          item.kind === 'notice' ? latestSpeaker : speakerOf(item, this.open.session, agent);
        if (speaker && (item.kind === 'prompt' || speaker !== latestSpeaker))
          blocks.push(speakerHeading(item, speaker));
        latestSpeaker = speaker;
        if (this.options.cited) blocks.push(citationOf(session, item.anchor));
        blocks.push(itemMarkdown(item, session, this.views));
        if (this.focus === undefined) blocks.push(...this.agentsOf(item));
      }
      for (const { id, title, parent } of departures) {
        blocks.push(
          '---',
          `**${edgeWords(parent).point}.** From here on, this is [${escapeInline(title)}](${id}.md).`,
          '---',
        );
      }
    }
    return joinBlocks(blocks);
  }

  private agentsOf(item: Item): string[] {
    return (item.kind === 'call' ? item.subagents : []).flatMap((id) => {
      const home = homeOfSubagent(this.open, id);
      const agent =
        home && this.open.transcriptOf(home.session).subagents.find((one) => one.agent === id);
      if (!agent) return [];
      this.agents.set(id, { agent, session: home.session });
      return `*Its work is below, under "Subagent ${escapeInline(id)}".*`;
    });
  }
}

/** The whole conversation, with inherited history and subagents. */
export function sessionMarkdown(
  open: OpenSession,
  options: MarkdownOptions = { tools: true, thinking: true },
  views = new Views(open.session.directory),
): string {
  return new DocumentWriter(open, options, views).write();
}

export function markdownAround(
  open: OpenSession,
  message: FoundMessage,
  reach: number,
  options: MarkdownOptions,
): string {
  return new DocumentWriter(open, options, new Views(open.session.directory)).around(
    message,
    reach,
  );
}

import { wholeConversation, type Said } from '../../archive/conversation.ts';
import { homeOfAgent, type OpenSession } from '../../archive/open.ts';
import { runsOf } from '../../model/collections.ts';
import { itemsOf } from '../../transcript/transcript.ts';
import type { Agent, Item } from '../../transcript/types.ts';
import { frontmatter, sessionEntry } from '../frontmatter.ts';
import { departureLabel, originPhrase } from '../origin.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline } from '../prose/literal.ts';
import { speakerOf, Views } from '../views.ts';
import { itemMarkdown, speakerHeading } from './items.ts';

export interface MarkdownOptions {
  tools: boolean;
  thinking: boolean;
}

const BRANCH_OPENINGS = {
  rewind: '**Abandoned branch.** The conversation was later rewound to this point.',
  resubmit: '**Abandoned branch.** This prompt was cancelled and sent again.',
};

class DocumentWriter {
  /** The subagents that the document mentions, by id, with the session that holds each. */
  private readonly agents = new Map<string, { agent: Agent; session: string }>();

  constructor(
    private readonly open: OpenSession,
    private readonly options: MarkdownOptions,
    private readonly views: Views,
  ) {}

  write(): string {
    const { session, transcript } = this.open;
    const blocks = [
      frontmatter(sessionEntry(session)),
      `# ${escapeInline(session.title)}`,
      this.origin(),
      this.thread(wholeConversation(this.open), undefined),
    ];
    if (this.options.tools || session.lacksMain) {
      for (const agent of transcript.agents)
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

  private origin(): string {
    const { parent } = this.open.session.descent;
    if (!parent) return '';
    const [known] = this.open.ancestors;
    const name = known
      ? `[${escapeInline(known.title)}](${known.id}.md)`
      : `session ${parent.id}, which is not in the archive`;
    return `${originPhrase(parent)} ${name}.`;
  }

  private isShown(item: Item): boolean {
    if (item.kind === 'thinking') return this.options.thinking;
    return item.kind !== 'call' || this.options.tools;
  }

  private thread(said: Said[], agent: string | undefined): string {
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

  private messages(said: Said[], agent: string | undefined): string {
    let latestSpeaker: string | undefined;
    const blocks: string[] = [];
    for (const { item, session, departures } of said) {
      if (this.isShown(item)) {
        const speaker =
          item.kind === 'notice' ? latestSpeaker : speakerOf(item, this.open.session.author, agent);
        if (speaker && (item.kind === 'prompt' || speaker !== latestSpeaker))
          blocks.push(speakerHeading(item, speaker));
        latestSpeaker = speaker;
        blocks.push(itemMarkdown(item, session, this.views), ...this.agentsOf(item));
      }
      for (const { id, title, parent } of departures) {
        blocks.push(
          '---',
          `**${departureLabel(parent)}.** From here on, this is [${escapeInline(title)}](${id}.md).`,
          '---',
        );
      }
    }
    return joinBlocks(blocks);
  }

  private agentsOf(item: Item): string[] {
    return (item.kind === 'call' ? item.agents : []).flatMap((id) => {
      const home = homeOfAgent(this.open, id);
      const agent =
        home && this.open.transcriptOf(home.session).agents.find((one) => one.agent === id);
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

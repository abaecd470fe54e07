import type { Session } from '../../archive/archive.ts';
import { extractOf, isChosen, type Choice, type ExtractedThread } from '../../archive/extract.ts';
import type { FoundMessage } from '../../archive/messages.ts';
import type { HistoryEntry, OpenSession } from '../../archive/open.ts';
import type { Parent } from '../../model/catalogue.ts';
import { citationOf } from '../../model/routes.ts';
import type { Item } from '../../model/transcript.ts';
import { everyThread } from '../../transcript/transcript.ts';
import { compare, groupBy, runsOf } from '../../util/collections.ts';
import { formatDate } from '../../util/format.ts';
import { frontmatter, sessionEntry } from '../catalogue.ts';
import { edgeWords } from '../lineage/words.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline } from '../prose/literal.ts';
import { withFewestEscapes } from '../prose/unescape.ts';
import { speakerOf, turnItems, Views, type TurnItem } from '../views.ts';
import { IN_FOLDER, type Addresses } from './addresses.ts';
import { blockIdOf, withBlockId } from './block-ids.ts';
import { itemMarkdown, speakerHeading } from './items.ts';

export interface MarkdownOptions extends Choice {
  /** Puts a citation before each message. */
  cited?: boolean;
  /** Gives the title as an alias, by which Obsidian finds a note, and each message a block id. */
  inVault?: boolean;
}

interface DocumentOptions extends MarkdownOptions {
  addresses: Addresses;
}

const BRANCH_OPENINGS = {
  rewind: '**Abandoned branch.** The conversation was later rewound to this point.',
  resubmit: '**Abandoned branch.** This prompt was cancelled and sent again.',
};

function heading(title: string): string {
  return withFewestEscapes(`# ${escapeInline(title)}`);
}

/** The line that says where a session came from. `known` is the parent, if the archive has it. */
function originLine(
  parent: Parent | null,
  known: { id: string; title: string } | undefined,
  addresses: Addresses,
): string {
  if (!parent) return '';
  const name = known
    ? addresses.session(known.id, known.title)
    : `session ${parent.id}, which is not in the archive`;
  return withFewestEscapes(`${edgeWords(parent).origin} ${name}.`);
}

function entryOf(item: TurnItem, session: string): HistoryEntry {
  return { ...item, session, departures: [] };
}

class DocumentWriter {
  /** The ids of the subagents that the document holds. */
  private readonly subagents = new Set<string | undefined>();
  /** The anchors of the items that it has given so far. */
  private readonly written = new Set<string>();
  /** By a subagent's id, the prose that was written at its call, which includes its report. */
  private readonly given = new Map<string | undefined, Set<string>>();
  /** The anchor of the message that `around` was asked for, which is shown whatever its kind. */
  private focus: string | undefined;

  constructor(
    private readonly open: OpenSession,
    private readonly options: DocumentOptions,
    private readonly views = new Views(open.session.directory),
  ) {}

  write(): string {
    const [first, ...subagents] = extractOf(this.open, this.options).threads;
    for (const { agent } of subagents) this.subagents.add(agent);
    return `${joinBlocks([
      ...(this.options.part ? this.partOpening(first) : this.opening()),
      this.thread(first.entries, first.agent),
      ...subagents.flatMap(({ agent = '', title, entries }) => [
        heading(`Subagent ${agent}: ${title}`),
        this.thread(entries, agent),
      ]),
    ])}\n`;
  }

  private opening(): string[] {
    const { session, ancestors } = this.open;
    return [
      frontmatter({
        ...sessionEntry(session),
        ...(this.options.inVault && { aliases: [session.title] }),
      }),
      heading(session.title),
      originLine(session.descent.parent, ancestors[0], this.options.addresses),
    ];
  }

  /** The session's own title and figures would tell of what lies outside the part. */
  private partOpening({ title, entries }: ExtractedThread): string[] {
    const { id, author } = this.open.session;
    const [first, last] = [entries[0]?.item, entries.at(-1)?.item];
    const fields = { id, title, author, startedAt: first?.time, from: first?.uuid, to: last?.uuid };
    return [frontmatter(fields), heading(title), 'This is part of a conversation.'];
  }

  /** One message, even of a kind that the options hide, and its neighbours in its thread. */
  around({ item: { anchor }, agent }: FoundMessage, radius: number): string {
    const { session, transcript } = this.open;
    const thread = everyThread(transcript).find((one) => one.agent === agent);
    const entries = turnItems(thread?.turns ?? [])
      .filter(({ item }) => item.anchor === anchor || this.isShown(item))
      .map((entry) => entryOf(entry, session.id));
    const at = entries.findIndex(({ item }) => item.anchor === anchor);
    const [start, end] = [Math.max(0, at - radius), Math.min(entries.length, at + radius + 1)];
    this.focus = anchor;
    const where = agent === undefined ? '' : ` in subagent ${escapeInline(agent)}`;
    return `${joinBlocks([
      heading(session.title),
      `Messages ${start + 1} to ${end} of ${entries.length}${where}, at this depth.`,
      this.thread(entries.slice(start, end), agent),
    ])}\n`;
  }

  private isShown(item: Item): boolean {
    return item.anchor === this.focus || isChosen(item, this.options);
  }

  private thread(entries: HistoryEntry[], agent: string | undefined): string {
    return joinBlocks(
      runsOf(entries, ({ abandoned }) => abandoned?.branch).flatMap((run) => {
        const [{ abandoned }] = run;
        const body = this.messages(run, agent);
        if (!abandoned) return body;
        const opening = BRANCH_OPENINGS[abandoned.kind];
        return ['---', opening, body, '**End of the abandoned branch.**', '---'];
      }),
    );
  }

  private messages(entries: HistoryEntry[], agent: string | undefined): string {
    const { addresses } = this.options;
    const setting = { views: this.views, addresses, given: this.given.get(agent) };
    let latestSpeaker: string | undefined;
    const blocks: string[] = [];
    for (const { item, session, departures } of entries) {
      if (this.isShown(item)) {
        const isTyped =
          item.kind === 'notice' && (item.notice === 'shell' || item.notice === 'command');
        const speaker = isTyped
          ? this.open.session.author
          : item.kind === 'notice'
            ? latestSpeaker
            : speakerOf(item, this.open.session, agent);
        if (
          speaker &&
          (item.kind === 'prompt' || item.kind === 'message' || speaker !== latestSpeaker)
        )
          blocks.push(speakerHeading(item, speaker));
        latestSpeaker = speaker;
        if (this.options.cited) blocks.push(citationOf(session, item.anchor));
        // A report stays where it arrived if its call is missing from the document.
        const isInPlace =
          item.kind === 'notice' &&
          item.shownAt &&
          (item.anchor === this.focus || !this.written.has(item.shownAt.item.anchor));
        const shown = isInPlace ? { ...item, shownAt: undefined } : item;
        const markdown = itemMarkdown(shown, { ...setting, session });
        const takesId = this.options.inVault && !this.written.has(item.anchor);
        this.written.add(item.anchor);
        blocks.push(takesId ? withBlockId(markdown, blockIdOf(item.anchor)) : markdown);
        blocks.push(...this.subagentsOf(item));
      }
      for (const { id, title, parent } of departures) {
        blocks.push(
          '---',
          withFewestEscapes(
            `**${edgeWords(parent).point}.** From here on, this is ${addresses.session(id, title)}.`,
          ),
          '---',
        );
      }
    }
    return joinBlocks(blocks);
  }

  private subagentsOf(item: Item): string[] {
    if (item.kind !== 'call') return [];
    return item.subagents.flatMap((id) => {
      if (!this.subagents.has(id)) return [];
      const prose = this.views
        .call(item)
        .blocks.flatMap((block) => (block.type === 'prose' ? block.markdown.trim() : []));
      this.given.set(id, new Set([...(this.given.get(id) ?? []), ...prose]));
      return `*Its work is below, under "Subagent ${escapeInline(id)}".*`;
    });
  }
}

/** The whole conversation, with inherited history and subagents. */
export function sessionMarkdown(
  open: OpenSession,
  options: DocumentOptions,
  views?: Views,
): string {
  return new DocumentWriter(open, options, views).write();
}

export function markdownAround(
  open: OpenSession,
  message: FoundMessage,
  radius: number,
  options: DocumentOptions,
): string {
  return new DocumentWriter(open, options).around(message, radius);
}

export const SESSIONS_FOLDER = 'sessions';

export const TITLES_FILE = 'titles.md';

function row({ id, title, author, startedAt }: Session): string {
  return withFewestEscapes(
    `- [${escapeInline(title)}](${SESSIONS_FOLDER}/${id}.md), ${escapeInline(author)}, ${formatDate(startedAt)}`,
  );
}

export function titleIndexNote(sessions: Session[]): string {
  const collator = new Intl.Collator('en', { numeric: true });
  const sorted = sessions.toSorted((a, b) => collator.compare(a.title, b.title));
  return `${joinBlocks([heading('Sessions by title'), sorted.map(row).join('\n')])}\n`;
}

export function indexNote(title: string, sessions: Session[]): string {
  const sections = [...groupBy(sessions, ({ place }) => place ?? 'Directory unknown')]
    .sort(([a], [b]) => compare(a, b))
    .flatMap(([place, own]) => [`#${heading(place)}`, own.map(row).join('\n')]);
  return `${joinBlocks([heading(title), `[Sessions by title](${TITLES_FILE})`, ...sections])}\n`;
}

/** Stands in for an ancestor that is not exported, so that its forks' links lead somewhere. */
export function placeholderNote(session: Session, parent: Session | undefined): string {
  return `${joinBlocks([
    heading(session.title),
    originLine(session.descent.parent, parent, IN_FOLDER),
    session.isWithdrawn
      ? 'This session was withdrawn.'
      : `The filters of this export left this session out. To read it, run \`stemma export ${session.id}\`.`,
  ])}\n`;
}

import { deflateRawSync } from 'node:zlib';
import type { Session } from '../../archive/archive.ts';
import type { SessionContext } from '../../archive/context.ts';
import type { OpenSession } from '../../archive/open.ts';
import { partFrontmatter } from '../../model/catalogue.ts';
import type { Downloads } from '../../model/downloads.ts';
import { anchorOf, routes } from '../../model/routes.ts';
import {
  aliasesOf,
  type Item,
  type Subagent,
  type Thread,
  type Turn,
} from '../../model/transcript.ts';
import { promptTitle } from '../../transcript/title.ts';
import { everyThread, itemsOf } from '../../transcript/transcript.ts';
import { groupBy } from '../../util/collections.ts';
import { frontmatter, sessionEntry } from '../catalogue.ts';
import { publishedMarkdown } from '../markdown/published.ts';
import { siteLinks, type Links } from '../mdx/links.ts';
import { ThreadWriter } from '../mdx/thread.ts';
import { sessionRecords } from '../passages.ts';
import { turnItems, Views, type TurnItem } from '../views.ts';
import { addArtefacts } from './artefact.ts';
import { addChanges } from './changes.ts';
import type { Output, PageBase, Paging, SiteSettings } from './types.ts';

export interface OutlineEntry {
  href: string;
  text: string;
  /** The prompt is inside a fold, because it is inherited or abandoned. */
  folded: boolean;
}

export interface ThreadPage extends PageBase, Paging {
  kind: 'thread';
  /** The page's MDX file, below `content/`. */
  mdx: string;
  session: Pick<Session, 'id' | 'title' | 'author' | 'directory' | 'assistant' | 'startedAt'>;
  outline: OutlineEntry[];
  /** Set only on a session's first page. */
  context?: SessionContext;
  /** Set only on a session's first page. */
  downloads?: Downloads;
  agent?: { type: string | undefined; startedAt: string | undefined; caller: string | undefined };
}

/** With more prompts than this, other pages appear in the outline by their first prompt only. */
const WHOLE_OUTLINE = 300;

function outlines(open: OpenSession, thread: Thread, pages: Turn[][]): OutlineEntry[][] {
  return pages.map((turns, index) =>
    turnItems(turns).flatMap(({ item, abandoned }) => {
      if (item.kind !== 'prompt' || item.midTurn) return [];
      const address = { session: open.session.id, agent: thread.agent, page: index + 1 };
      return {
        href: routes.message({ ...address, anchor: item.anchor }),
        text: promptTitle(item, 70),
        folded: open.isInherited(item, thread) || abandoned !== undefined,
      };
    }),
  );
}

function agentDetails(open: OpenSession, agent: Subagent): ThreadPage['agent'] {
  const call = agent.startedBy && open.addresses.get(agent.startedBy.call);
  return {
    type: agent.type,
    startedAt: agent.turns[0]?.items[0]?.time,
    caller: call && routes.message(call),
  };
}

/** What the header of a session's first page is made from. */
function headerContext(open: OpenSession): SessionContext {
  const { session, ancestors, forkPoint, children, neighbours, backlinks } = open;
  const parent = ancestors.slice(0, 1);
  return {
    session,
    ancestors: parent,
    forkPoint,
    children,
    neighbours,
    backlinks,
    elsewhere: {},
    linked: {},
  };
}

/**
 * While a page's MDX compresses to more than `bytes`, its texts are cut at `longest`. The first size
 * leaves room under 250 kB for coloured code. Only what hardly compresses comes to the last.
 */
const CUTS = [
  { bytes: 180_000, longest: 200_000 },
  { bytes: 180_000, longest: 50_000 },
  { bytes: 180_000, longest: 12_000 },
  { bytes: 235_000, longest: 2_000 },
];

function isHeavier(mdx: string, bytes: number): boolean {
  return Buffer.byteLength(mdx) > bytes && deflateRawSync(mdx, { level: 1 }).length > bytes;
}

type PageWriter = (entries: TurnItem[]) => string;

/** A message cannot move to another page, so a heavy page moves its longest texts to files. */
function pageWriter(open: OpenSession, thread: Thread, views: Views, links: Links): PageWriter {
  const { session, children, backlinks } = open;
  const items = thread.agent === undefined ? itemsOf(thread) : [];
  const lastOfRecord = new Map<string | null, Item>(items.map((item) => [item.uuid, item]));
  // A plan hand-off copies no message and has no fork point, so it is shown after the last item.
  const departures = groupBy(
    children,
    ({ parent }) => lastOfRecord.get(parent.forkPoint) ?? items.at(-1),
  );
  const context = { session, agent: thread.agent, views, links };
  const around = {
    isInherited: (item: Item) => open.isInherited(item, thread),
    departures,
    backlinks,
  };
  return (entries) => {
    let mdx = new ThreadWriter(context, around).page(entries);
    for (const { bytes, longest } of CUTS) {
      if (!isHeavier(mdx, bytes)) break;
      mdx = new ThreadWriter({ ...context, longest }, around).page(entries);
    }
    return mdx;
  };
}

/** Each page of a thread, with the text of its MDX file. */
function threadPages(
  open: OpenSession,
  thread: Thread,
  write: PageWriter,
  downloads: Downloads,
): { page: ThreadPage; text: string }[] {
  const { session } = open;
  const { id, author, directory, assistant, startedAt } = session;
  const agent = open.transcript.subagents.find((candidate) => candidate === thread);
  const title = agent?.title ?? session.title;
  const pages = open.pages.get(thread) ?? [];
  const routeOf = (page: number) => routes.thread({ session: id, agent: thread.agent }, page);
  const pageRoutes = pages.map((_, index) => routeOf(index + 1));
  const prompts = outlines(open, thread, pages);
  const isBrief = prompts.flat().length <= WHOLE_OUTLINE;

  return pages.map((turns, index) => {
    const page = index + 1;
    const isFirst = !agent && page === 1;
    const name = [session.id, agent && `agent-${agent.agent}`, page > 1 && page];
    const fields = isFirst
      ? sessionEntry(session)
      : partFrontmatter.parse({ session: session.id, agent: thread.agent, title, page });
    return {
      text: `${frontmatter(fields)}\n\n${write(turnItems(turns))}\n`,
      page: {
        kind: 'thread',
        route: routeOf(page),
        title,
        mdx: `sessions/${name.filter(Boolean).join('~')}.mdx`,
        page,
        routes: pageRoutes,
        session: { id, title: session.title, author, directory, assistant, startedAt },
        outline: prompts.flatMap((entries, at) =>
          isBrief || at === index ? entries : entries.slice(0, 1),
        ),
        context: isFirst ? headerContext(open) : undefined,
        downloads: isFirst ? downloads : undefined,
        agent: agent && agentDetails(open, agent),
      },
    };
  });
}

/** The anchors on each page, so that a link with no page number can find its message. */
function anchorIndex(open: OpenSession): string {
  const byPage: Record<string, string[]> = {};
  for (const [item, address] of open.addresses) {
    const route = routes
      .thread(address, address.page)
      .slice(routes.session(address.session).length);
    const aliases = aliasesOf(item).map((uuid) => anchorOf(uuid));
    (byPage[route] ??= []).push(address.anchor, ...aliases);
  }
  return JSON.stringify(byPage);
}

/** Static hosts often name no charset for `.txt`, and a browser would then guess wrongly. */
function withByteOrderMark(text: string): string {
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text;
}

/** Everything that is published for one session. */
export function sessionOutput(open: OpenSession, settings: SiteSettings): Required<Output> {
  const { id, directory } = open.session;
  const views = new Views(directory);

  const { files, downloads } = publishedMarkdown(open, settings, views);
  const longResults = new Map<string, string>();
  const links = siteLinks(open, longResults);
  const written = everyThread(open.transcript).flatMap((thread) =>
    threadPages(open, thread, pageWriter(open, thread, views, links), downloads),
  );

  for (const [name, text] of longResults)
    files.set(routes.sessionFile(id, name), withByteOrderMark(text));
  if (written.length > 1) files.set(routes.anchors(id), anchorIndex(open));

  const output: Required<Output> = {
    pages: written.map(({ page }) => page),
    files,
    content: new Map(written.map(({ page, text }) => [page.mdx, text])),
    search: sessionRecords(open, settings.search, views),
  };
  addArtefacts(open, output);
  addChanges(open, output);
  return output;
}

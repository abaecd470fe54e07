import type { Session } from '../../archive/archive.ts';
import type { SessionContext } from '../../archive/context.ts';
import type { OpenSession } from '../../archive/open.ts';
import { partFrontmatter } from '../../model/catalogue.ts';
import { routes } from '../../model/routes.ts';
import type { Subagent, Thread, Turn } from '../../model/transcript.ts';
import { promptTitle } from '../../transcript/title.ts';
import { frontmatter, sessionEntry } from '../catalogue.ts';
import type { ItemContext } from '../mdx/items.ts';
import { ThreadWriter } from '../mdx/thread.ts';
import type { PageBase, Paging } from './types.ts';

export interface OutlineEntry {
  href: string;
  text: string;
  /** Inherited or abandoned. */
  folded: boolean;
}

export interface ThreadPage extends PageBase, Paging {
  kind: 'thread';
  /** Its MDX file, below `content/`. */
  mdx: string;
  session: Pick<Session, 'id' | 'title' | 'author' | 'directory'>;
  outline: OutlineEntry[];
  /** On a session's first page. */
  context?: SessionContext;
  agent?: { type: string | undefined; startedAt: string | undefined; caller: string | undefined };
}

/** Past this many prompts, an outline names only the first of each other page. */
const WHOLE_OUTLINE = 300;

function outlines(open: OpenSession, thread: Thread, pages: Turn[][]): OutlineEntry[][] {
  return pages.map((turns, index) =>
    turns.flatMap(({ items, abandoned }) =>
      items.flatMap((item) => {
        if (item.kind !== 'prompt' || item.midTurn) return [];
        const href = routes.message({
          session: open.session.id,
          agent: thread.agent,
          page: index + 1,
          anchor: item.anchor,
        });
        return {
          href,
          text: promptTitle(item, 70),
          folded: open.isInherited(item, thread) || abandoned !== undefined,
        };
      }),
    ),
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
  return { session, ancestors: parent, forkPoint, children, neighbours, backlinks, elsewhere: {} };
}

/** Each page of a thread, with the text of its MDX file. */
export function threadPages(context: ItemContext): { page: ThreadPage; text: string }[] {
  const { open, thread } = context;
  const { session } = open;
  const agent = open.transcript.subagents.find((candidate) => candidate === thread);
  const title = agent?.title ?? session.title;
  const pages = open.pages.get(thread) ?? [];
  const routeOf = (page: number) =>
    routes.thread({ session: session.id, agent: thread.agent }, page);
  const pageRoutes = pages.map((_, index) => routeOf(index + 1));
  const prompts = outlines(open, thread, pages);
  const isBrief = prompts.flat().length <= WHOLE_OUTLINE;
  const writer = new ThreadWriter(context);

  return pages.map((turns, index) => {
    const page = index + 1;
    const isFirst = !agent && page === 1;
    const name = [session.id, agent && `agent-${agent.agent}`, page > 1 && page];
    const fields = isFirst
      ? sessionEntry(session)
      : partFrontmatter.parse({ session: session.id, agent: thread.agent, title, page });
    return {
      text: `${frontmatter(fields)}\n\n${writer.page(turns)}\n`,
      page: {
        kind: 'thread',
        route: routeOf(page),
        title,
        mdx: `sessions/${name.filter(Boolean).join('~')}.mdx`,
        page,
        routes: pageRoutes,
        session: {
          id: session.id,
          title: session.title,
          author: session.author,
          directory: session.directory,
        },
        outline: prompts.flatMap((entries, at) =>
          isBrief || at === index ? entries : entries.slice(0, 1),
        ),
        context: isFirst ? headerContext(open) : undefined,
        agent: agent && agentDetails(open, agent),
      },
    };
  });
}

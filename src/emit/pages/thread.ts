import type { SessionContext } from '../../archive/context.ts';
import type { OpenSession } from '../../archive/open.ts';
import type { SearchOptions } from '../../config/schema.ts';
import { partFrontmatter } from '../../model/catalogue.ts';
import { routes } from '../../model/routes.ts';
import { promptTitle } from '../../transcript/title.ts';
import { everyThread } from '../../transcript/transcript.ts';
import type { Agent, Thread, Turn } from '../../transcript/types.ts';
import { frontmatter, sessionEntry } from '../frontmatter.ts';
import { sessionMarkdown } from '../markdown/document.ts';
import { ThreadWriter } from '../mdx/thread.ts';
import { passagesOf } from '../search/passages.ts';
import { sessionRecords } from '../search/records.ts';
import { Views } from '../views.ts';
import { addArtefacts } from './artefact.ts';
import type { Output, PageBase, Paging } from './types.ts';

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
  session: { id: string; title: string };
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
        const isInherited = thread.agent === undefined && item.line <= open.lastInheritedLine;
        const href = routes.message({
          session: open.session.id,
          agent: thread.agent,
          page: index + 1,
          anchor: item.anchor,
        });
        return {
          href,
          text: promptTitle(item, 70),
          folded: isInherited || abandoned !== undefined,
        };
      }),
    ),
  );
}

function agentDetails(open: OpenSession, agent: Agent): ThreadPage['agent'] {
  const call = agent.startedBy && open.addresses.get(agent.startedBy.call);
  return {
    type: agent.type,
    startedAt: agent.turns[0]?.items[0]?.time,
    caller: call && routes.message(call),
  };
}

/** Where each message is, for the short form of its link. */
function anchorIndex(open: OpenSession): string {
  const byPage: Record<string, string[]> = {};
  for (const address of open.addresses.values()) {
    const route = routes
      .thread(address, address.page)
      .slice(routes.session(address.session).length);
    (byPage[route] ??= []).push(address.anchor);
  }
  return JSON.stringify(byPage);
}

/** Everything that is published for one session. */
export function sessionOutput(open: OpenSession, search: SearchOptions): Required<Output> {
  const { session, ancestors, forkPoint, children, neighbours, backlinks } = open;
  const views = new Views(session.directory);
  const passages = passagesOf(open, search, (call) => views.tool(call));
  const output: Required<Output> = {
    pages: [],
    files: new Map(),
    content: new Map(),
    search: sessionRecords(session, passages),
  };
  const longResults = new Map<string, string>();

  for (const thread of everyThread(open.transcript)) {
    const agent = open.transcript.agents.find((candidate) => candidate === thread);
    const pages = open.pages.get(thread) ?? [];
    const pageRoutes = pages.map((_, index) =>
      routes.thread({ session: session.id, agent: thread.agent }, index + 1),
    );
    const prompts = outlines(open, thread, pages);
    const isBrief = prompts.flat().length <= WHOLE_OUTLINE;
    const writer = new ThreadWriter({
      open,
      thread,
      views,
      session: session.id,
      files: longResults,
    });
    const title = agent?.title ?? session.title;

    pages.forEach((turns, index) => {
      const page = index + 1;
      const isFirst = !agent && page === 1;
      const name = [session.id, agent && `agent-${agent.agent}`, page > 1 && page]
        .filter(Boolean)
        .join('~');
      const fields = isFirst
        ? sessionEntry(session)
        : partFrontmatter.parse({ session: session.id, agent: thread.agent, title, page });
      const mdx = `sessions/${name}.mdx`;
      output.content.set(mdx, `${frontmatter(fields)}\n\n${writer.page(turns)}\n`);
      output.pages.push({
        kind: 'thread',
        route: pageRoutes[index] ?? '',
        title,
        mdx,
        page,
        routes: pageRoutes,
        session: { id: session.id, title: session.title },
        outline: prompts.flatMap((entries, at) =>
          isBrief || at === index ? entries : entries.slice(0, 1),
        ),
        context: isFirst
          ? {
              session,
              ancestors: ancestors.slice(0, 1),
              forkPoint,
              children,
              neighbours,
              backlinks,
              elsewhere: {},
            }
          : undefined,
        agent: agent && agentDetails(open, agent),
      });
    });
  }

  for (const [name, text] of longResults)
    output.files.set(routes.sessionFile(session.id, name), withByteOrderMark(text));
  output.files.set(routes.markdown(session.id), sessionMarkdown(open, undefined, views));
  if (output.pages.length > 1) output.files.set(routes.anchors(session.id), anchorIndex(open));
  addArtefacts(open, output);
  return output;
}

/** Static hosts often name no charset for `.txt`, and a browser would then guess wrongly. */
function withByteOrderMark(text: string): string {
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text;
}

// Finds the history to restore, which may begin or even end in an ancestor's records.
import type { Step } from '../../agents/agent.ts';
import { agentOf } from '../../sources/agents.ts';
import type { Session } from '../../archive/archive.ts';
import { messageFinder } from '../../archive/notes/citation.ts';
import { wholeConversation, type OpenSession } from '../../archive/open.ts';
import { pathTo } from '../../transcript/path.ts';
import { StemmaError } from '../../util/errors.ts';
import { didYouMean } from '../../util/nearest.ts';

/** A session, and then its ancestors, the nearest first. */
type Chain = Session[];

/** The line of a message, and the part of the chain that starts with the session that holds it. */
export function findPoint(
  open: OpenSession,
  chain: Chain,
  typed: string,
): { chain: Chain; line: number } {
  const findIn = (id: string) => messageFinder(open.transcriptOf(id))({ from: typed, to: typed });
  const own = findIn(open.session.id);
  if (!('fault' in own)) {
    const [found] = own.messages;
    if (found && found.agent === undefined) return { chain, line: found.item.line };
    throw new StemmaError(`"${typed}" is a subagent's message, so no session can start there.`, {
      hint: 'Give the call that started the subagent, or another message of the main conversation.',
    });
  }

  const inherited = new Set(wholeConversation(open).map(({ item }) => item));
  for (const [at, { id }] of chain.entries()) {
    const match = findIn(id);
    const item = 'fault' in match ? undefined : match.messages[0]?.item;
    if (item && inherited.has(item)) return { chain: chain.slice(at), line: item.line };
  }
  throw new StemmaError(`Cannot restore session ${open.session.id} at "${typed}". ${own.fault}`, {
    hint: didYouMean(own.near, 'Give the part after #m- in the address of the message.'),
  });
}

/** The path to a line of the chain's first session, with what its file lacks of its ancestors'. */
export function inheritedPath(open: OpenSession, chain: Chain, line?: number): Step[] {
  const [session, parent] = chain;
  if (!session) return [];
  const own = pathTo(agentOf(session.source), open.transcriptOf(session.id), line);
  if (!parent || !session.descent.lacksEarlyHistory) return own;

  const copied = new Set(
    own.flatMap(({ record }) => [record.uuid, record.forkedFrom?.messageUuid]),
  );
  const isCopied = ({ uuid }: Step['record']) => uuid !== undefined && copied.has(uuid);
  const start = open.transcriptOf(parent.id).records.findIndex(isCopied);
  if (start === -1) return own;
  const earlier = inheritedPath(open, chain.slice(1), start);
  return [...earlier.filter(({ record }) => !isCopied(record)), ...own];
}

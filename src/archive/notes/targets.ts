// Finds what a citation names in the archive.
import { routes } from '../../model/routes.ts';
import type { Item, Transcript } from '../../model/transcript.ts';
import { excerptOf } from '../../transcript/title.ts';
import { everyThread } from '../../transcript/transcript.ts';
import { nearest } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import { addressedSessions, type Archive, type Session } from '../archive.ts';
import type { ArtefactSummary } from '../artefacts/summary.ts';
import { matchId } from '../find.ts';
import type { MessageRange, Unresolved } from './citation.ts';

function lookUp<T>(
  noun: string,
  typed: string,
  known: Map<string, T>,
  describe: (value: T) => string,
): T | Unresolved {
  const match = matchId(typed, known);
  if ('found' in match) return match.found;
  return {
    fault: match.isAmbiguous ? `More than one ${noun} starts with "${typed}".` : `No such ${noun}.`,
    near: match.near.map(([id, value]) => `${id}  ${shorten(describe(value), 60)}`),
  };
}

export function citedSession(archive: Archive, typed: string): Session | Unresolved {
  return lookUp('session', typed, addressedSessions(archive), ({ title }) => title);
}

export function citedArtefact(
  { id, artefacts, hasWithdrawals }: Session,
  typed: string,
): Pick<ArtefactSummary, 'route' | 'path' | 'title' | 'excerpt'> | Unresolved {
  const wanted = typed.replaceAll('\\', '/').normalize('NFC');
  const found = artefacts.find(({ path }) => path.normalize('NFC') === wanted);
  if (found) return found;
  // Its path went with it, so a document that was withdrawn cannot be told from a mistyped one.
  const name = 'A withdrawn document';
  if (hasWithdrawals) return { route: routes.session(id), path: name, title: name, excerpt: '' };
  const paths = artefacts.map(({ path }) => path);
  const near = nearest(wanted, paths);
  return {
    fault: 'That session has no such artefact.',
    near: near.length > 0 ? near : paths.slice(0, 3),
  };
}

export interface FoundMessage {
  item: Item;
  agent: string | undefined;
  /** The abandoned branch that it is on. */
  branch: string | undefined;
}

export interface MessageSpan {
  /** Its two ends, and the prompts and replies between them. */
  messages: FoundMessage[];
  /** How many tool calls lie between them too. */
  calls: number;
}

/** Gives the function that finds a session's messages, in any of its threads. */
export function messageFinder(
  transcript: Transcript,
): (range: MessageRange) => MessageSpan | Unresolved {
  const all = everyThread(transcript).flatMap(({ agent, turns }) =>
    turns.flatMap(({ items, abandoned }) =>
      items.map((item): FoundMessage => ({ item, agent, branch: abandoned?.branch })),
    ),
  );
  // Reversed, so that the first of several with one key is the one that stays.
  const keyed = (keyOf: (item: Item) => string) =>
    new Map(all.toReversed().map((spoken) => [keyOf(spoken.item), spoken]));
  const [byUuid, byAnchor] = [keyed(({ uuid }) => uuid), keyed(({ anchor }) => anchor)];
  for (const spoken of all) {
    const { item } = spoken;
    if (item.kind === 'call' && item.alias && !byUuid.has(item.alias))
      byUuid.set(item.alias, spoken);
  }

  const find = (typed: string) => {
    const uuid = typed.replace(/^#?(?:m-)?/, '');
    const exact = byAnchor.get(`m-${uuid}`);
    return exact ?? lookUp('message', uuid, byUuid, ({ item }) => excerptOf(item));
  };

  return ({ from, to }) => {
    const [first, last] = [find(from), find(to)];
    if ('fault' in first) return first;
    if ('fault' in last) return last;
    if (first.agent !== last.agent) {
      return { fault: 'The two ends of the range are in different threads.', near: [] };
    }
    const between = all
      .slice(all.indexOf(first), all.indexOf(last) + 1)
      .filter(({ branch }) => [undefined, first.branch, last.branch].includes(branch));
    if (between.length === 0) {
      return { fault: 'The range ends before it starts.', near: [`${to}..${from}`] };
    }
    const isShown = (spoken: FoundMessage) =>
      spoken === first || spoken === last || ['prompt', 'reply'].includes(spoken.item.kind);
    return {
      messages: between.filter(isShown),
      calls: between.filter((spoken) => !isShown(spoken) && spoken.item.kind === 'call').length,
    };
  };
}

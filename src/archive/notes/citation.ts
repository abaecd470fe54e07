// A note's citations: how they are written, and what they name in the archive.
import { routes } from '../../model/routes.ts';
import { aliasesOf, isSpoken, type Item, type Transcript } from '../../model/transcript.ts';
import { excerptOf } from '../../transcript/title.ts';
import { everyThread } from '../../transcript/transcript.ts';
import { nearest } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import { addressedSessions, matchId, type Archive, type Session } from '../archive.ts';
import type { ArtefactSummary } from '../artefacts/summary.ts';

/** What a note points at, as it was typed. */
export type Target =
  | { kind: 'session'; session: string; messages?: MessageRange }
  | { kind: 'artefact'; session: string; path: string }
  | { kind: 'lineage'; session: string }
  /** Another note, or a file beside this one. */
  | { kind: 'name'; name: string; heading?: string | undefined };

/** Uuids or their prefixes. One message is a range that ends where it starts. */
export interface MessageRange {
  from: string;
  to: string;
}

export interface Citation {
  target: Target;
  typed: string;
  line: number;
  label?: string | undefined;
  /** The target is shown in the note, and not only linked to. */
  embedded: boolean;
}

/** Why a target was not found, and what may have been meant. */
export interface Unresolved {
  fault: string;
  near: string[];
}

function cut(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  if (at === -1) return [text.trim(), undefined];
  return [text.slice(0, at).trim(), text.slice(at + separator.length).trim()];
}

/** Reads what stands between `[[` and `]]`. */
export function readWikilink(inside: string): Pick<Citation, 'target' | 'label'> {
  // In a table, Obsidian escapes the bar.
  const [address, given] = cut(inside.replaceAll('\\|', '|'), '|');
  const label = given === '' ? undefined : given;
  const [scheme, rest] = cut(address, ':');
  if (rest !== undefined && /^art[ei]fact$/i.test(scheme)) {
    const [session, path = ''] = cut(rest, '/');
    return { label, target: { kind: 'artefact', session, path } };
  }
  if (rest !== undefined && /^session$/i.test(scheme)) {
    const [session, range] = cut(rest, '#');
    if (range === undefined) return { label, target: { kind: 'session', session } };
    const [from, to = from] = cut(range, '..');
    return { label, target: { kind: 'session', session, messages: { from, to } } };
  }
  const [name, heading] = cut(address, '#');
  return { label, target: { kind: 'name', name, heading } };
}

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
  const artefact = artefacts.find(({ path }) => path.normalize('NFC') === wanted);
  if (artefact) return artefact;
  // Withdrawal removes a document's path, so a withdrawn one cannot be told from a mistyped one.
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

interface MessageSpan {
  /** The range's two ends, and the prompts and replies between them. */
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
    new Map(all.toReversed().map((found) => [keyOf(found.item), found]));
  const [byUuid, byAnchor] = [keyed(({ uuid }) => uuid), keyed(({ anchor }) => anchor)];
  for (const found of all) {
    const { item } = found;
    for (const alias of aliasesOf(item)) if (!byUuid.has(alias)) byUuid.set(alias, found);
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
    const isShown = (found: FoundMessage) =>
      found === first || found === last || isSpoken(found.item);
    return {
      messages: between.filter(isShown),
      calls: between.filter((found) => !isShown(found) && found.item.kind === 'call').length,
    };
  };
}

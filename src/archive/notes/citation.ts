// A note's citations: how they are written, and what they name in the archive.
import { routes } from '../../model/routes.ts';
import { isSpoken, type Transcript } from '../../model/transcript.ts';
import { everyThread } from '../../transcript/transcript.ts';
import { nearest } from '../../util/nearest.ts';
import { addressedSessions, type Archive, type Session } from '../archive.ts';
import type { ArtefactSummary } from '../artefacts/summary.ts';
import {
  lookUp,
  rangeFinder,
  type FoundMessage,
  type MessageRange,
  type Unresolved,
} from '../messages.ts';

/** What a note points at, as it was typed. */
export type Target =
  | { kind: 'session'; session: string; messages?: MessageRange }
  | { kind: 'artefact'; session: string; path: string }
  | { kind: 'lineage'; session: string }
  /** Another note, or a file beside this one. */
  | { kind: 'name'; name: string; heading?: string | undefined };

export interface Citation {
  target: Target;
  typed: string;
  line: number;
  label?: string | undefined;
  /** The target is shown in the note, and not only linked to. */
  embedded: boolean;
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
  const find = rangeFinder(all);
  return (range) => {
    const between = find(range);
    if ('fault' in between) return between;
    const isShown = (found: FoundMessage) =>
      found === between[0] || found === between.at(-1) || isSpoken(found.item);
    return {
      messages: between.filter(isShown),
      calls: between.filter((found) => !isShown(found) && found.item.kind === 'call').length,
    };
  };
}

// A note's citations: how they are written, and what they name in the archive.
import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { pathInCitation, routes } from '../../model/routes.ts';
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
  /** `path` runs on into any label, since only the session tells whether a bar is in a name. */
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
  const whole = inside.replaceAll('\\|', '|');
  const [address, given] = cut(whole, '|');
  const label = given === '' ? undefined : given;
  const [scheme, rest] = cut(address, ':');
  if (rest !== undefined && /^art[ei]fact$/i.test(scheme)) {
    const [session, afterSession] = cut(rest, '/');
    const path = afterSession === undefined ? '' : (cut(whole, '/')[1] ?? '');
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

/** The citation that a name such as `sesion:77fb2c0a` was meant to be, if it is that close to one. */
export function meantCitation(typed: string): string | undefined {
  const [, before, word = '', after] = /^(!?\[\[\s*)([a-z]+)(:\S.*)/i.exec(typed) ?? [];
  // `Version:2` and `Lesson:one` are two slips from `session`, so those count only before an id.
  const slips = /^:[\da-f]{6}/i.test(after ?? '') ? 2 : 1;
  const scheme = ['session', 'artefact'].find((one) => distance(one, word.toLowerCase()) <= slips);
  return scheme && `${before ?? ''}${scheme}${after ?? ''}`;
}

/** A link to a file of the exported vault, `[[ID#^UUID]]`, cites the session that it holds. */
export function exportedTarget(archive: Archive, name: string, block?: string): Target | undefined {
  const session = posix.basename(name, '.md');
  if (!addressedSessions(archive).has(session)) return undefined;
  const messages = block?.startsWith('^') && { messages: { from: block, to: block } };
  return { kind: 'session', session, ...messages };
}

export function citedSession(archive: Archive, typed: string): Session | Unresolved {
  return lookUp('session', typed, addressedSessions(archive), ({ title }) => title);
}

function artefactAt({ artefacts }: Session, typed: string): ArtefactSummary | undefined {
  const wanted = typed.replaceAll('\\', '/').normalize('NFC');
  return artefacts.find(({ path }) =>
    [path, pathInCitation(path)].some((spelling) => spelling.normalize('NFC') === wanted),
  );
}

/** Parts a path from its label: at the last bar that ends a document's path, or else the first. */
export function splitLabel(session: Session, typed: string): [string, string | undefined] {
  const ends = [...typed.matchAll(/\||$/g)].map(({ index }) => index);
  const end = ends.findLast((at) => artefactAt(session, typed.slice(0, at).trim())) ?? ends[0] ?? 0;
  return [typed.slice(0, end).trim(), typed.slice(end + 1).trim() || undefined];
}

export function citedArtefact(
  session: Session,
  typed: string,
): Pick<ArtefactSummary, 'route' | 'path' | 'title' | 'excerpt'> | Unresolved {
  const { id, artefacts, hasWithdrawals } = session;
  const artefact = artefactAt(session, typed);
  if (artefact) return artefact;
  // Withdrawal removes a document's path, so a withdrawn one cannot be told from a mistyped one.
  const name = 'A withdrawn document';
  if (hasWithdrawals) return { route: routes.session(id), path: name, title: name, excerpt: '' };
  const paths = artefacts.map(({ path }) => path);
  const near = nearest(typed, paths);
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

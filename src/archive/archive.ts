// The whole archive as it is held in memory, and how to find sessions in it.
import type { Curated } from '../config/curation.ts';
import type { Config } from '../config/schema.ts';
import type { LineageFacts } from '../model/lineage.ts';
import type { Usage } from '../model/usage.ts';
import type { Charge } from '../transcript/usage.ts';
import { distinct } from '../util/collections.ts';
import { StemmaError } from '../util/errors.ts';
import { didYouMean, nearest } from '../util/nearest.ts';
import type { Filing } from './directories.ts';
import type { Family, Relative } from './lineage/families.ts';
import type { Descent } from './lineage/resolve.ts';
import type { Summary } from './summary.ts';

export interface Session extends Summary, Filing {
  title: string;
  /** The kind of log that the session came from, unless that is Claude Code's own. */
  sourceLabel: string | undefined;
  /** The name that its replies go under. */
  assistant: string;
  /** The shell commands that carry on with it, as far as any would work. */
  commands: { resume?: string; fork?: string; restore?: string };
  descent: Descent;
  /** In words, each configured budget that the session went over. */
  overruns: string[];
  curated: Curated | undefined;
  /** Its curated summary, or else its first prompt. */
  description: string | undefined;
  links: Config['links'];
  /** The tokens of its own and its subagents' replies. Null when the source records none. */
  usage: Usage | null;
  /** What `usage` adds up. */
  spending: Charge[];
}

export interface Archive {
  /** Newest first. */
  sessions: Map<string, Session>;
  /** Withdrawn sessions are in no list, but keep their addresses and stay in their families. */
  withdrawn: Map<string, Session>;
  /** Each session's family, for those that have one. Absent parents are keys too. */
  familyOf: Map<string, Family>;
  families: Family[];
  /** Loads a session's lines, by which a message's copies are found. */
  lineageOf: (id: string) => LineageFacts;
  children: Map<string | undefined, Session[]>;
}

export function asRelative(session: Session): Relative {
  const { id, title, givenTitle, promptTitle, startedAt, prompts, descent } = session;
  const shortTitle = givenTitle && promptTitle && title !== givenTitle ? promptTitle : undefined;
  const state = session.isWithdrawn ? 'withdrawn' : 'present';
  return { id, title, shortTitle, startedAt, prompts, state, parent: descent.parent };
}

/** Every session that has an address, withdrawn or not. */
export function addressedSessions({ sessions, withdrawn }: Archive): Map<string, Session> {
  return withdrawn.size === 0 ? sessions : new Map([...sessions, ...withdrawn]);
}

/** A session's ancestors that are in the archive, the nearest first. */
export function ancestorsOf(archive: Archive, session: Session): Session[] {
  const ancestors: Session[] = [];
  const parentOf = ({ descent }: Session) =>
    archive.sessions.get(descent.parent?.id ?? '') ??
    archive.withdrawn.get(descent.parent?.id ?? '');
  for (let next = parentOf(session); next; next = parentOf(next)) ancestors.push(next);
  return ancestors;
}

/** A session's family, or a family of one if it has no relatives. */
export function familyAround(archive: Archive, session: Session): Family {
  const alone = { root: session.id, members: [{ ...asRelative(session), depth: 0 }] };
  return archive.familyOf.get(session.id) ?? alone;
}

const MOST_NAMED = 5;

/** Looks up an id or a prefix of one. Without exactly one match, gives the nearest ids. */
export function matchId<T>(
  typed: string,
  known: Map<string, T>,
): { found: T } | { isAmbiguous: boolean; near: [id: string, value: T][] } {
  const exact = known.get(typed);
  if (exact !== undefined) return { found: exact };

  const starting = [...known].filter(
    ([id]) => typed !== '' && id.toLowerCase().startsWith(typed.toLowerCase()),
  );
  const [first, second] = starting;
  if (second) return { isAmbiguous: true, near: starting.slice(0, MOST_NAMED) };
  if (first) return { found: first[1] };

  const byPrefix = new Map([...known].map((entry) => [entry[0].slice(0, typed.length), entry]));
  const near = nearest(typed, [...byPrefix.keys()]).map((prefix) => byPrefix.get(prefix));
  return { isAmbiguous: false, near: distinct(near) };
}

export function findSession(archive: Archive, typed: string): Session {
  const match = matchId(typed, addressedSessions(archive));
  if ('found' in match) return match.found;

  const candidates = match.near.map(([id, { title }]) => `${id}  ${title}`);
  const fault = match.isAmbiguous ? 'More than one session starts with' : 'No session has the id';
  throw new StemmaError(`${fault} "${typed}".`, {
    hint: didYouMean(
      candidates,
      "`stemma list` gives every id. It is also the part after /sessions/ in a session's address.",
    ),
  });
}

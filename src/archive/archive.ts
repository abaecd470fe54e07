import type { Curated } from '../config/curation.ts';
import type { Config } from '../config/schema.ts';
import type { Usage } from '../model/usage.ts';
import type { ReplyUsage } from '../transcript/usage.ts';
import type { Family, Relative } from './lineage/families.ts';
import type { Descent } from './lineage/resolve.ts';
import type { Summary } from './summary.ts';

export interface Session extends Summary {
  title: string;
  /** The kind of log that it came from, unless that is Claude Code's own. */
  sourceLabel: string | undefined;
  /** The name that its replies go under. */
  assistant: string;
  commands: { resume: string; fork: string } | undefined;
  descent: Descent;
  /** The directory that it is filed under. */
  place: string | null;
  /** The budgets that it went over. */
  overruns: string[];
  curated: Curated | undefined;
  /** Its curated summary, or else its first prompt. */
  description: string | undefined;
  links: Config['links'];
  /** Its own and its subagents' replies. Null when the source records none. */
  usage: Usage | null;
  /** The replies that `usage` adds up. */
  spending: ReplyUsage[];
}

export interface Archive {
  /** Newest first. */
  sessions: Map<string, Session>;
  /** These are in no list, but keep their addresses and their place in a family. */
  withdrawn: Map<string, Session>;
  /** Each session's family, for those that have one. Absent parents are keys too. */
  familyOf: Map<string, Family>;
  families: Family[];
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

/** The sessions that one descends from and that are in the archive, the nearest first. */
export function ancestorsOf(archive: Archive, session: Session): Session[] {
  const ancestors: Session[] = [];
  const parentOf = ({ descent }: Session) =>
    archive.sessions.get(descent.parent?.id ?? '') ??
    archive.withdrawn.get(descent.parent?.id ?? '');
  for (let next = parentOf(session); next; next = parentOf(next)) ancestors.push(next);
  return ancestors;
}

/** A session's family, which may be itself alone. */
export function familyAround(archive: Archive, session: Session): Family {
  const alone = { root: session.id, members: [{ ...asRelative(session), depth: 0 }] };
  return archive.familyOf.get(session.id) ?? alone;
}

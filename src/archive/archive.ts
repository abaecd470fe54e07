import type { Curated } from '../config/curation.ts';
import type { Config } from '../config/schema.ts';
import { compare, distinct, groupBy } from '../model/collections.ts';
import { addUsage, type Usage } from '../model/usage.ts';
import type { ReplyUsage } from '../transcript/usage.ts';
import { publishedArtefacts } from './artefacts/summary.ts';
import { isExcluded } from './exclusion.ts';
import type { SessionFacts } from './facts.ts';
import { familiesOf, type Family, type Relative } from './lineage/families.ts';
import { resolveLineage, type Descent } from './lineage/resolve.ts';
import { linksOf } from './links.ts';
import { placesOf } from './places.ts';
import { overruns } from './spending.ts';
import type { Summary, SummaryRequest } from './summary.ts';

export interface Session extends Summary {
  title: string;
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

/** Summarises a session again, now that more is known. The caller may cache it or use a worker. */
export type Summarise = (id: string, request: SummaryRequest) => Promise<Summary>;

/** A copied reply keeps its id, so each id counts once, in the first session that holds it. */
function claimReplies(ordered: SessionFacts[]): Map<string, ReplyUsage[]> {
  const claims = new Map<string, { owner: string; reply: ReplyUsage }>();
  for (const { summary, replies } of ordered) {
    for (const reply of replies) {
      const claim = claims.get(reply.id);
      if (!claim) claims.set(reply.id, { owner: summary.id, reply });
      else if (reply.output > claim.reply.output) claim.reply = { ...reply, day: claim.reply.day };
    }
  }
  const byOwner = groupBy(claims.values(), (claim) => claim.owner);
  return new Map([...byOwner].map(([id, own]) => [id, own.map((claim) => claim.reply)]));
}

/** The sessions with a parent whose given title is also that of another in their family. */
function namesakes(parentsFirst: { summary: Summary; descent: Descent }[]): Set<string> {
  const roots = new Map<string, string>();
  for (const { summary, descent } of parentsFirst) {
    const above = descent.parent?.id ?? summary.id;
    roots.set(summary.id, roots.get(above) ?? above);
  }
  const groups = groupBy(parentsFirst, ({ summary }) =>
    [roots.get(summary.id), summary.givenTitle].join('/'),
  );
  const shared = [...groups.values()].filter((group) => group.length > 1).flat();
  return new Set(shared.flatMap(({ summary, descent }) => (descent.parent ? summary.id : [])));
}

/** A fork inherits its parent's title, so its first own prompt tells the two apart. */
function titleOf(
  { givenTitle, promptTitle, lacksMain, isWithdrawn, id }: Summary,
  isShared: boolean,
): string {
  if (isWithdrawn) return 'A withdrawn session';
  if (lacksMain) return `Subagents of session ${id.slice(0, 8)}`;
  if (givenTitle && promptTitle && isShared) return `${givenTitle}: ${promptTitle}`;
  return givenTitle ?? promptTitle ?? `Session ${id.slice(0, 8)}`;
}

function asRelative(session: Session): Relative {
  const { id, title, givenTitle, promptTitle, startedAt, prompts, descent } = session;
  const shortTitle = givenTitle && promptTitle && title !== givenTitle ? promptTitle : undefined;
  const state = session.isWithdrawn ? 'withdrawn' : 'present';
  return { id, title, shortTitle, startedAt, prompts, state, parent: descent.parent };
}

export async function assembleArchive(
  facts: Map<string, SessionFacts>,
  summarise: Summarise,
  config: Config,
  curation: Map<string, Curated>,
): Promise<Archive> {
  const included = [...facts.values()].filter(({ candidate, summary }) => {
    const tags = [...candidate.tags, ...(curation.get(candidate.id)?.tags ?? [])];
    return summary.isWithdrawn || !isExcluded({ ...candidate, tags }, config);
  });
  const descents = resolveLineage(included.map(({ lineage }) => lineage));
  const ordered = [...descents].flatMap(([id, descent]) => {
    const known = facts.get(id);
    return known ? { ...known, descent } : [];
  });
  const forks = groupBy(ordered, ({ descent }) => descent.parent?.id);

  await Promise.all(
    ordered.map(async (entry) => {
      const { inheritedThrough, borrowed } = entry.descent;
      const own = forks.get(entry.summary.id) ?? [];
      const mentioned = own.flatMap(({ descent }) => descent.parent?.forkPoint ?? []).sort();
      if (inheritedThrough === null && borrowed.length + mentioned.length === 0) return;
      entry.summary = await summarise(entry.summary.id, { inheritedThrough, borrowed, mentioned });
    }),
  );

  for (const entry of ordered) {
    const { id, givenTitle, tags } = entry.summary;
    if (entry.summary.isWithdrawn) curation.delete(id);
    const curated = curation.get(id);
    if (!curated) continue;
    entry.summary = {
      ...entry.summary,
      givenTitle: curated.title ?? givenTitle,
      tags: distinct([...tags, ...curated.tags]),
    };
  }

  const sharingTitle = namesakes(ordered);
  const places = placesOf(
    ordered.map(({ summary }) => summary),
    config.directories,
  );
  const spent = claimReplies(ordered);
  const sessions = ordered
    .map(({ summary, descent, replies }): Session => {
      const spending = spent.get(summary.id) ?? [];
      const curated = curation.get(summary.id);
      const title = curated?.title ?? titleOf(summary, sharingTitle.has(summary.id));
      const usage = replies.length > 0 ? addUsage(spending) : null;
      return {
        ...summary,
        title,
        descent,
        spending,
        usage,
        curated,
        artefacts: publishedArtefacts(summary.artefacts, config.artefacts),
        description: curated?.summary ?? summary.opening?.excerpt,
        links: linksOf(summary, config.links),
        place: places.get(summary.id) ?? null,
        overruns: overruns(usage, summary.work, config.budgets),
      };
    })
    .sort((a, b) => compare(b.startedAt ?? '', a.startedAt ?? '') || compare(a.id, b.id));

  const byId = (some: Session[]) => new Map(some.map((session) => [session.id, session]));
  const families = familiesOf(sessions.map(asRelative));
  return {
    sessions: byId(sessions.filter(({ isWithdrawn }) => !isWithdrawn)),
    withdrawn: byId(sessions.filter(({ isWithdrawn }) => isWithdrawn)),
    families,
    familyOf: new Map(families.flatMap((family) => family.members.map(({ id }) => [id, family]))),
    children: groupBy(sessions.toReversed(), ({ descent }) => descent.parent?.id),
  };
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

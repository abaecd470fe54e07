// All that a session's pages need from the rest of the archive. Apart from the session's records,
// they depend on nothing else.
import type { Parent } from '../model/catalogue.ts';
import type { MessageAddress } from '../model/routes.ts';
import { append, memoised } from '../util/collections.ts';
import { ancestorsOf, type Archive, type Session } from './archive.ts';
import { ownArtefacts } from './artefacts/summary.ts';
import { neighboursOf, type Relative } from './lineage/families.ts';
import type { Descent } from './lineage/resolve.ts';
import type { MessageRef } from './summary.ts';

export type Ancestor = Pick<Session, 'id' | 'title' | 'author' | 'subagents'> &
  Pick<Descent, 'parent' | 'inheritedThrough' | 'lacksEarlyHistory'>;

export interface Descendant {
  id: string;
  title: string;
  parent: Parent;
  /** The descendant's first own prompt. */
  start: MessageAddress | undefined;
}

/** A note that cites a session, one of its messages or one of its artefacts. */
export interface Backlink {
  note: { title: string; route: string };
  /** A message's uuid. */
  message?: string | undefined;
  /** An artefact's route. */
  artefact?: string | undefined;
}

export interface SessionContext {
  session: Omit<Session, 'spending' | 'messageRefs' | 'branchSummaries'>;
  /** The nearest first. */
  ancestors: Ancestor[];
  /** The parent's message at which this session forked. */
  forkPoint: MessageRef | null;
  children: Descendant[];
  neighbours: Relative[];
  elsewhere: Elsewhere;
  /** By whole path, the latest page of each file that its artefacts link to and it did not write. */
  linked: Record<string, string | undefined>;
  backlinks: Backlink[];
}

export const asAncestor = memoised(
  ({ id, title, author, subagents, descent }: Session): Ancestor => {
    const { parent, inheritedThrough, lacksEarlyHistory } = descent;
    return { id, title, author, subagents, parent, inheritedThrough, lacksEarlyHistory };
  },
);

export function contextOf(
  archive: Archive,
  whole: Session,
  backlinks: Backlink[] = [],
): SessionContext {
  const { spending, messageRefs, branchSummaries, ...session } = whole;
  const ancestors = ancestorsOf(archive, whole);
  const family = archive.familyOf.get(session.id);
  return {
    session,
    ancestors: ancestors.map(asAncestor),
    forkPoint: ancestors[0]?.messageRefs[session.descent.parent?.forkPoint ?? ''] ?? null,
    children: (archive.children.get(session.id) ?? []).flatMap(
      ({ id, title, descent, opening, ownBranch }) =>
        descent.parent
          ? { id, title, parent: descent.parent, start: (ownBranch.asked ?? opening)?.address }
          : [],
    ),
    elsewhere: elsewhereOf(archive, whole),
    linked: linkedOf(archive, whole),
    backlinks,
    neighbours: family ? neighboursOf(family, session.id) : [],
  };
}

/** For each of a session's artefacts, by route, the same path in other sessions. */
export type Elsewhere = Record<string, { route: string; session: string; time: string | null }[]>;

/** Without a limit, a file that every session edits would take a link for each pair of them. */
const MOST_ELSEWHERE = 10;

const artefactsByFile = memoised((archive: Archive) => {
  const byFile = new Map<string, Elsewhere[string]>();
  for (const session of archive.sessions.values()) {
    for (const { file, route, time } of ownArtefacts(session))
      append(byFile, file, { route, session: session.title, time });
  }
  return byFile;
});

function linkedOf(archive: Archive, { artefacts }: Session): SessionContext['linked'] {
  const own = new Set(artefacts.map(({ file }) => file));
  const files = artefacts.flatMap(({ linksTo }) => linksTo).filter((file) => !own.has(file));
  return Object.fromEntries(
    files.map((file) => [file, artefactsByFile(archive).get(file)?.[0]?.route]),
  );
}

function elsewhereOf(archive: Archive, session: Session): Elsewhere {
  const byFile = artefactsByFile(archive);
  return Object.fromEntries(
    session.artefacts.map(({ file, route }) => {
      const latest = byFile.get(file)?.slice(0, MOST_ELSEWHERE + 1) ?? [];
      return [route, latest.filter((other) => other.route !== route).slice(0, MOST_ELSEWHERE)];
    }),
  );
}

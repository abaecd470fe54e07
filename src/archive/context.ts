// A session's pages depend on its own records and on this, and on nothing else.
import type { Parent } from '../model/catalogue.ts';
import type { MessageAddress } from '../model/routes.ts';
import { ancestorsOf, type Archive, type Session } from './archive.ts';
import { elsewhereOf, type Elsewhere } from './artefacts/elsewhere.ts';
import type { Relative } from './lineage/families.ts';
import { neighboursOf } from './lineage/sections.ts';
import type { MessageRef } from './summary.ts';

export interface Ancestor extends Pick<Session, 'id' | 'title' | 'subagents'> {
  parent: Parent | null;
  inheritedThrough: string | null;
  lacksEarlyHistory: boolean;
}

export interface Descendant {
  id: string;
  title: string;
  parent: Parent;
  /** Where its own part starts. */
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
  /** The parent's message at which it left. */
  forkPoint: MessageRef | null;
  children: Descendant[];
  neighbours: Relative[];
  elsewhere: Elsewhere;
  backlinks: Backlink[];
}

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
    ancestors: ancestors.map(({ id, title, subagents, descent }) => {
      const { parent, inheritedThrough, lacksEarlyHistory } = descent;
      return { id, title, subagents, parent, inheritedThrough, lacksEarlyHistory };
    }),
    forkPoint: ancestors[0]?.messageRefs[session.descent.parent?.forkPoint ?? ''] ?? null,
    children: (archive.children.get(session.id) ?? []).flatMap(({ id, title, descent, opening }) =>
      descent.parent ? { id, title, parent: descent.parent, start: opening?.address } : [],
    ),
    elsewhere: elsewhereOf(archive, whole),
    backlinks,
    neighbours: family ? neighboursOf(family, session.id) : [],
  };
}

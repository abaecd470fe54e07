// A session's pages depend on its own records and on this, and on nothing else.
import type { Parent } from '../model/catalogue.ts';
import type { MessageAddress } from '../model/routes.ts';
import { ancestorsOf, type Archive, type Session } from './archive.ts';
import { neighboursOf, type Relative } from './lineage/families.ts';
import type { Mention } from './summary.ts';

export interface Ancestor extends Pick<Session, 'id' | 'title' | 'agents'> {
  parent: Parent | null;
  inheritedThrough: string | null;
  lacksFront: boolean;
}

export interface Descendant {
  id: string;
  title: string;
  parent: Parent;
  /** Where its own part starts. */
  start: MessageAddress | undefined;
}

export interface SessionContext {
  session: Omit<Session, 'spending' | 'mentions' | 'sequels'>;
  /** The nearest first. */
  ancestors: Ancestor[];
  /** The parent's message at which it left. */
  forkPoint: Mention | null;
  children: Descendant[];
  neighbours: Relative[];
}

export function contextOf(archive: Archive, whole: Session): SessionContext {
  const { spending, mentions, sequels, ...session } = whole;
  const ancestors = ancestorsOf(archive, whole);
  const family = archive.familyOf.get(session.id);
  return {
    session,
    ancestors: ancestors.map(({ id, title, agents, descent }) => {
      const { parent, inheritedThrough, lacksFront } = descent;
      return { id, title, agents, parent, inheritedThrough, lacksFront };
    }),
    forkPoint: ancestors[0]?.mentions[session.descent.parent?.forkPoint ?? ''] ?? null,
    children: (archive.children.get(session.id) ?? []).flatMap(({ id, title, descent, opening }) =>
      descent.parent ? { id, title, parent: descent.parent, start: opening?.address } : [],
    ),
    neighbours: family ? neighboursOf(family, session.id) : [],
  };
}

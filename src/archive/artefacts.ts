import type { Archive, Session } from './archive.ts';

/** A document that a session wrote or edited. */
export interface ArtefactSummary {
  /** As people name it in a citation: from the launch directory, with forward slashes. */
  path: string;
  route: string;
  title: string;
  excerpt: string;
}

/** For each of a session's artefacts, by route, the same path in other sessions. */
export type Elsewhere = Record<string, { route: string; session: string; time: string | null }[]>;

export function elsewhereOf(archive: Archive, session: Session): Elsewhere {
  return archive.sessions.has(session.id) ? {} : {};
}

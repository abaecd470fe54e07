// What fills a citation's slot, when it names something in the archive.
import { familyAround, type Archive } from '../../archive/archive.ts';
import type { Backlink } from '../../archive/context.ts';
import { neighboursOf, type Relative } from '../../archive/lineage/families.ts';
import {
  citedArtefact,
  citedSession,
  type Citation,
  type Target,
  type Unresolved,
} from '../../archive/notes/citation.ts';
import { routes } from '../../model/routes.ts';
import { shorten } from '../../util/text.ts';
import type { Quote } from './quotes.ts';

export interface Picture {
  route: string;
  width: number | undefined;
  height: number | undefined;
}

/** Every slotContent has words, and all but plain text have a route, so any can stand as a link. */
export type SlotContent = { text: string; route?: string; hint?: string } & (
  | { kind: 'words' }
  | { kind: 'picture'; picture: Picture }
  | ({ kind: 'quote' } & Quote)
  | { kind: 'document'; excerpt: string; path: string }
  | { kind: 'lineage'; nodes: Relative[]; current: string; isWhole: boolean }
);

export interface Resolved {
  slotContent: SlotContent;
  session: string;
  /** The parts of the session that are cited. */
  cites: Omit<Backlink, 'note'>[];
}

/** A larger family is drawn as far as the session's neighbours. */
const WHOLE_FAMILY = 24;

export function resolveTarget(
  archive: Archive,
  target: Exclude<Target, { kind: 'name' }>,
  { label, embedded }: Citation,
  quote: Quote | Unresolved | undefined,
): Resolved | Unresolved {
  const session = citedSession(archive, target.session);
  if ('fault' in session) return session;
  const { id, title } = session;
  const found = (slotContent: SlotContent, cites: Resolved['cites'] = [{}]): Resolved => ({
    slotContent: { ...slotContent, text: label ?? slotContent.text },
    session: id,
    cites,
  });

  if (target.kind === 'artefact') {
    const artefact = citedArtefact(session, target.path);
    if ('fault' in artefact) return artefact;
    const { route, path, excerpt } = artefact;
    const link = { text: artefact.title, route, hint: `${path}, from ${title}` };
    const cites = [{ artefact: route }];
    if (embedded) return found({ kind: 'document', ...link, excerpt, path }, cites);
    return found({ kind: 'words', ...link }, cites);
  }
  if (target.kind === 'lineage') {
    const family = familyAround(archive, session);
    const isWhole = family.members.length <= WHOLE_FAMILY;
    const nodes = isWhole ? family.members : neighboursOf(family, id);
    const route = archive.familyOf.has(id) ? routes.family(family.root) : routes.session(id);
    return found({ kind: 'lineage', text: title, route, nodes, current: id, isWhole });
  }
  if (!quote) return found({ kind: 'words', text: title, route: routes.session(id) });
  if ('fault' in quote) return quote;
  const cites = quote.messages.map(({ uuid }) => ({ message: uuid }));
  const { route, speaker = '', excerpt = '' } = quote.messages[0] ?? {};
  if (embedded) return found({ kind: 'quote', text: title, route, ...quote }, cites);
  const text = `${speaker}: “${shorten(excerpt, 60)}”`;
  return found({ kind: 'words', text, route, hint: title }, cites);
}

import type { Archive } from '../../archive/archive.ts';
import { sectionsOf, topOf, type Family, type Relative } from '../../archive/lineage/families.ts';
import type { Reason } from '../../model/lineage.ts';
import { memberAnchor, routes, withBase } from '../../model/routes.ts';
import { compare, distinct } from '../../util/collections.ts';
import { divergencesOf, type Divergence } from '../lineage/divergences.ts';
import { toMermaid } from '../lineage/mermaid.ts';
import { paged } from './lists.ts';
import type { Output, PageBase, Paging } from './types.ts';

export interface FamilyFacts {
  title: string;
  /** Those that are in the archive. */
  sessions: number;
  lastActive: string | undefined;
  authors: string[];
  directories: string[];
}

export interface LineagePage extends PageBase, Paging {
  kind: 'lineage';
  families: (FamilyFacts & { href: string; top: Relative[]; notDrawn: number })[];
}

export interface FamilyPage extends PageBase, FamilyFacts {
  kind: 'family';
  family: Family;
  /** How each member's edge is known, by its id. */
  reasons: Record<string, Reason | null | undefined>;
  divergences: Divergence[];
}

export interface RedirectPage extends PageBase {
  kind: 'redirect';
  target: string;
}

function familyFactsOf(archive: Archive, { root, members }: Family): FamilyFacts {
  const sessions = members.flatMap(({ id }) => archive.sessions.get(id) ?? []);
  const endings = distinct(sessions.map(({ endedAt }) => endedAt));
  return {
    title: sessions[0]?.title ?? root,
    sessions: sessions.length,
    lastActive: endings.sort(compare).at(-1),
    authors: distinct(sessions.map(({ author }) => author)),
    directories: distinct(sessions.map(({ directory }) => directory)),
  };
}

/** A family is named for its root, which changes when an ancestor is added. So every member leads to it. */
function redirectsTo(family: Family, title: string): RedirectPage[] {
  return sectionsOf(family).flatMap((section, at) =>
    section.slice(1).map(({ id }) => {
      const target = routes.family(family.root) + (at === 0 ? '' : `#${memberAnchor(id)}`);
      return { kind: 'redirect', route: routes.family(id), title, target };
    }),
  );
}

function familyOutputs(archive: Archive, family: Family, facts: FamilyFacts, base: string) {
  const { root, members } = family;
  const page: FamilyPage = {
    kind: 'family',
    route: routes.family(root),
    ...facts,
    family,
    reasons: Object.fromEntries(
      members.map(({ id }) => [id, archive.sessions.get(id)?.descent.reason]),
    ),
    divergences: divergencesOf(archive, family),
  };
  const source = toMermaid(members, { link: (id) => withBase(base, routes.session(id)) });
  return [
    { pages: [page], content: new Map([[`lineage/${root}.mmd`, source]]) },
    // Each is an output of its own, so that it is not rendered again as the family grows.
    ...redirectsTo(family, facts.title).map((redirect) => ({ pages: [redirect] })),
  ];
}

export function lineageOutputs(archive: Archive, base: string): Output[] {
  const all = archive.families
    .map((family) => ({ family, facts: familyFactsOf(archive, family) }))
    .sort((a, b) => compare(b.facts.lastActive ?? '', a.facts.lastActive ?? ''));
  const indexes = paged(all, routes.lineage).map(({ values, ...paging }): LineagePage => {
    const families = values.map(({ family, facts }) => {
      const top = topOf(family);
      const notDrawn = family.members.length - top.length;
      return { ...facts, href: routes.family(family.root), top, notDrawn };
    });
    return { kind: 'lineage', title: 'Lineage', ...paging, families };
  });
  return [
    ...indexes.map((page) => ({ pages: [page] })),
    ...all.flatMap(({ family, facts }) => familyOutputs(archive, family, facts, base)),
  ];
}

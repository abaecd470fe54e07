import type { Archive, Session } from '../../archive/archive.ts';
import type { BranchSummary } from '../../archive/branches.ts';
import { sectionsOf, topOf, type Family, type Relative } from '../../archive/lineage/families.ts';
import type { MessageRef } from '../../archive/summary.ts';
import { changedFiles } from '../../archive/work.ts';
import type { Parent } from '../../model/catalogue.ts';
import type { Reason } from '../../model/lineage.ts';
import { memberAnchor, routes, withBase } from '../../model/routes.ts';
import { compare, distinct, groupBy } from '../../util/collections.ts';
import { toMermaid } from '../lineage/formats.ts';
import { graphOf, type GraphRow } from '../lineage/graph.ts';
import { edgeWords } from '../lineage/words.ts';
import { paged } from './lists.ts';
import type { Output, PageBase, Paging, RedirectPage } from './types.ts';

export interface DivergingBranch
  extends BranchSummary, Pick<Session, 'id' | 'title' | 'directory' | 'isWithdrawn'> {
  /** The name of the edge to the parent. Undefined for the parent's own branch. */
  edge: string | undefined;
  /** The words of the link to the session's changes, if it has any. */
  changes: string | undefined;
}

/** A message at which sessions forked from their parent, and each branch that goes on from it. */
export interface Divergence {
  /** The parent's title. */
  title: string;
  point: MessageRef | undefined;
  branches: DivergingBranch[];
}

function branchOf(session: Session, summary: BranchSummary, parent?: Parent): DivergingBranch {
  const { id, title, directory, isWithdrawn, work } = session;
  const words = parent && edgeWords(parent);
  // The parent's page of changes does not start at the fork.
  const linkText = words?.changes ?? 'All changes that this session made';
  const changes = changedFiles(work).length > 0 ? linkText : undefined;
  return { id, title, directory, isWithdrawn, edge: words?.name, changes, ...summary };
}

/** In the family's order, and within a session from its start to its end. */
function divergencesOf(archive: Archive, family: Family): Divergence[] {
  return family.members.flatMap(({ id, title }) => {
    const left = archive.sessions.get(id);
    const forks = archive.children.get(id) ?? [];
    const lineOf = (uuid: string) => left?.branchSummaries[uuid]?.after ?? Infinity;
    return [...groupBy(forks, ({ descent }) => descent.parent?.forkPoint ?? '')]
      .sort(([a], [b]) => compare(lineOf(a), lineOf(b)))
      .flatMap(([uuid, siblings]) => {
        const stayed = left?.branchSummaries[uuid];
        const branches = siblings.flatMap((fork) =>
          fork.descent.parent ? branchOf(fork, fork.ownBranch, fork.descent.parent) : [],
        );
        const wentOn =
          stayed &&
          (stayed.asked ?? stayed.ended ?? Object.values(stayed.withdrawn).includes(true));
        if (left && stayed && wentOn) branches.unshift(branchOf(left, stayed));
        const hasAlternative = branches.length > 1 || forks.length > 1;
        return hasAlternative ? { title, point: left?.messageRefs[uuid], branches } : [];
      });
  });
}

export interface FamilyFacts {
  title: string;
  /** How many of the family's sessions are in the archive. */
  sessions: number;
  lastActive: string | undefined;
  authors: string[];
  directories: string[];
}

export interface LineagePage extends PageBase, Paging {
  kind: 'lineage';
  families: (FamilyFacts & { href: string; top: Relative[]; notDrawn: number })[];
}

/** Each part of a large family after the first has a page of its own, to keep pages light. */
export interface FamilyPart extends Paging {
  route: string;
  graph: GraphRow[];
  divergences: Divergence[];
}

export interface FamilyPage extends PageBase, FamilyFacts, FamilyPart {
  kind: 'family';
  family: Family;
  /** The evidence for each member's edge to its parent, by the member's id. */
  reasons: Record<string, Reason | null | undefined>;
}

export interface FamilyPartPage extends PageBase, FamilyPart {
  kind: 'family-part';
  root: string;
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

/** A family's address is its root's id, which a new ancestor changes, so all members redirect. */
function redirectsTo(family: Family, title: string): RedirectPage[] {
  return sectionsOf(family).flatMap((section, at) =>
    section.slice(1).map(({ id }) => {
      const target = routes.family(family.root) + (at === 0 ? '' : `#${memberAnchor(id)}`);
      return { kind: 'redirect', route: routes.family(id), title, target };
    }),
  );
}

function partsOf(archive: Archive, family: Family): FamilyPart[] {
  const sections = sectionsOf(family);
  const routeOf = routes.familyPart(family.root);
  const all = sections.map((_, at) => routeOf(at + 1));
  const lineOf = (id: string) => archive.sessions.get(id)?.promptLine ?? [];
  const sectionOf = new Map<string | undefined, number>(
    sections.flatMap((nodes, at) => nodes.slice(1).map(({ id }) => [id, at] as const)),
  );
  // A comparison goes with its first fork.
  const divergences = groupBy(
    divergencesOf(archive, family),
    ({ branches }) => sectionOf.get(branches.find(({ edge }) => edge)?.id) ?? 0,
  );
  return sections.map((nodes, at) => ({
    route: routeOf(at + 1),
    page: at + 1,
    routes: all,
    graph: graphOf(nodes, lineOf),
    divergences: divergences.get(at) ?? [],
  }));
}

function familyOutputs(
  archive: Archive,
  family: Family,
  facts: FamilyFacts,
  base: string,
): Output[] {
  const { root, members } = family;
  const [first, ...later] = partsOf(archive, family);
  if (!first) return [];
  const page: FamilyPage = {
    kind: 'family',
    ...first,
    ...facts,
    family,
    reasons: Object.fromEntries(
      members.map(({ id }) => [id, archive.sessions.get(id)?.descent.reason]),
    ),
  };
  const source = toMermaid(members, { link: (id) => withBase(base, routes.session(id)) });
  return [
    { pages: [page], content: new Map([[`lineage/${root}.mmd`, source]]) },
    ...later.map((part): Output => ({
      pages: [{ kind: 'family-part', root, title: facts.title, ...part }],
    })),
    // Each redirect is a separate output, so that it is not rendered again as the family grows.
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

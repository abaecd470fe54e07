import type { Archive } from '../../archive/archive.ts';
import type { Family } from '../../archive/lineage/families.ts';
import { routes, withBase } from '../../model/routes.ts';
import { toMermaid } from '../lineage/mermaid.ts';
import { paged } from './rows.ts';
import type { Output, PageBase, Paging } from './types.ts';

export interface LineagePage extends PageBase, Paging {
  kind: 'lineage';
  families: { href: string; title: string; sessions: number }[];
}

export interface FamilyPage extends PageBase {
  kind: 'family';
  family: Family;
}

export interface RedirectPage extends PageBase {
  kind: 'redirect';
  target: string;
}

function titleOf(family: Family): string {
  return family.members.find(({ state }) => state === 'present')?.title ?? family.root;
}

function familyOutput(family: Family, base: string): Output {
  const [title, target] = [titleOf(family), routes.family(family.root)];
  const source = toMermaid(family.members, { link: (id) => withBase(base, routes.session(id)) });
  // A family is named for its root, which changes when an ancestor is added. So every member leads to it.
  const redirects = family.members.slice(1).map(({ id }): RedirectPage => {
    return { kind: 'redirect', route: routes.family(id), title, target };
  });
  return {
    pages: [{ kind: 'family', route: target, title, family }, ...redirects],
    content: new Map([[`lineage/${family.root}.mmd`, source]]),
  };
}

export function lineageOutputs(archive: Archive, base: string): Output[] {
  const indexes = paged(archive.families, routes.lineage).map(
    ({ values, ...paging }): LineagePage => {
      const families = values.map((family) => {
        return {
          href: routes.family(family.root),
          title: titleOf(family),
          sessions: family.members.length,
        };
      });
      return { kind: 'lineage', title: 'Lineage', ...paging, families };
    },
  );
  return [
    ...indexes.map((page) => ({ pages: [page] })),
    ...archive.families.map((family) => familyOutput(family, base)),
  ];
}

// Answers that the command line and the MCP server's tools share.
import { familyAround, findSession, type Archive } from '../../archive/archive.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { catalogueOf } from '../../emit/catalogue.ts';
import { toDot, toMermaid, toTextTree } from '../../emit/lineage/formats.ts';
import type { Catalogue } from '../../model/catalogue.ts';
import { routes, splitTarget } from '../../model/routes.ts';
import { addressOf, linker } from '../address.ts';
import type { Workspace } from '../workspace.ts';

export function filteredCatalogue(
  workspace: Workspace,
  archive: Archive,
  filters: Filters,
  limit?: number,
): Catalogue {
  const chosen = new Selection(filters).sessionsOf(archive).slice(0, limit);
  const sessions = new Map(chosen.map((one) => [one.id, one]));
  return catalogueOf({ ...archive, sessions }, addressOf(workspace, {}).base);
}

export type FamilyFormat = 'text' | 'mermaid' | 'dot' | 'json';

export function describeFamily(
  workspace: Workspace,
  archive: Archive,
  typed: string,
  format: FamilyFormat,
): string {
  const session = findSession(archive, splitTarget(typed)[0]);
  const family = familyAround(archive, session);
  const address = linker(workspace);
  const link = (id: string) => address(routes.session(id));
  const writers = {
    text: () => toTextTree(family, session.id),
    mermaid: () => toMermaid(family.members, { link, current: session.id }),
    dot: () => toDot(family.members, { link }),
    json: () => JSON.stringify({ root: family.root, sessions: family.members }, null, 2),
  };
  return writers[format]().trimEnd();
}

import { familyAround, type Archive } from '../../archive/archive.ts';
import { findSession } from '../../archive/find.ts';
import { toDot } from '../../emit/lineage/dot.ts';
import { toMermaid } from '../../emit/lineage/mermaid.ts';
import { toTextTree } from '../../emit/lineage/tree.ts';
import { routes } from '../../model/routes.ts';
import type { Workspace } from '../workspace.ts';
import { linker } from './answers.ts';

export type FamilyFormat = 'text' | 'mermaid' | 'dot' | 'json';

export function describeFamily(
  workspace: Workspace,
  archive: Archive,
  typed: string,
  format: FamilyFormat,
): string {
  const session = findSession(archive, typed);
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

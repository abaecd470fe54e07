import type { Archive, Session } from '../../archive/archive.ts';
import type { Family } from '../../archive/lineage/families.ts';
import type { MessageRef } from '../../archive/summary.ts';
import type { BranchSummary } from '../../archive/work.ts';
import { compare, groupBy } from '../../util/collections.ts';
import { edgeWords } from './words.ts';

export interface DivergingBranch
  extends BranchSummary, Pick<Session, 'id' | 'title' | 'directory'> {
  /** Its edge's name. The session that the others left has none. */
  edge: string | undefined;
}

/** A place at which sessions left another, and each way that went on from there. */
export interface Divergence {
  /** The session that was left. */
  title: string;
  point: MessageRef | undefined;
  branches: DivergingBranch[];
}

function branchOf(
  { id, title, directory }: Session,
  summary: BranchSummary,
  edge?: string,
): DivergingBranch {
  return { id, title, directory, edge, ...summary };
}

/** In the family's order, and within a session from its start to its end. */
export function divergencesOf(archive: Archive, family: Family): Divergence[] {
  return family.members.flatMap(({ id, title }) => {
    const left = archive.sessions.get(id);
    const forks = archive.children.get(id) ?? [];
    const lineOf = (uuid: string) => left?.branchSummaries[uuid]?.after ?? Infinity;
    return [...groupBy(forks, ({ descent }) => descent.parent?.forkPoint ?? '')]
      .sort(([a], [b]) => compare(lineOf(a), lineOf(b)))
      .flatMap(([uuid, siblings]) => {
        const stayed = left?.branchSummaries[uuid];
        const branches = siblings.flatMap((fork) =>
          fork.descent.parent
            ? branchOf(fork, fork.ownBranch, edgeWords(fork.descent.parent).name)
            : [],
        );
        if (left && stayed && (stayed.asked ?? stayed.ended))
          branches.unshift(branchOf(left, stayed));
        const hasRival = branches.length > 1 || forks.length > 1;
        return hasRival ? { title, point: left?.messageRefs[uuid], branches } : [];
      });
  });
}

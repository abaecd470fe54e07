import type { Archive, Session } from '../../archive/archive.ts';
import type { Family } from '../../archive/lineage/families.ts';
import type { Sequel } from '../../archive/sequel.ts';
import type { Mention } from '../../archive/summary.ts';
import { compare, groupBy } from '../../model/collections.ts';
import { edgeWords } from './words.ts';

export interface Way extends Sequel, Pick<Session, 'id' | 'title' | 'directory'> {
  /** Its edge's name. The session that the others left has none. */
  edge: string | undefined;
}

/** A place at which sessions left another, and each way that went on from there. */
export interface Parting {
  /** The session that was left. */
  title: string;
  point: Mention | undefined;
  ways: Way[];
}

function wayOf({ id, title, directory }: Session, sequel: Sequel, edge?: string): Way {
  return { id, title, directory, edge, ...sequel };
}

/** In the family's order, and within a session from its start to its end. */
export function partingsOf(archive: Archive, family: Family): Parting[] {
  return family.members.flatMap(({ id, title }) => {
    const left = archive.sessions.get(id);
    const forks = archive.children.get(id) ?? [];
    const lineOf = (uuid: string) => left?.sequels[uuid]?.after ?? Infinity;
    return [...groupBy(forks, ({ descent }) => descent.parent?.forkPoint ?? '')]
      .sort(([a], [b]) => compare(lineOf(a), lineOf(b)))
      .flatMap(([uuid, siblings]) => {
        const stayed = left?.sequels[uuid];
        const ways = siblings.flatMap((fork) =>
          fork.descent.parent ? wayOf(fork, fork.ownPart, edgeWords(fork.descent.parent).name) : [],
        );
        if (left && stayed && (stayed.asked ?? stayed.ended)) ways.unshift(wayOf(left, stayed));
        const hasRival = ways.length > 1 || forks.length > 1;
        return hasRival ? { title, point: left?.mentions[uuid], ways } : [];
      });
  });
}

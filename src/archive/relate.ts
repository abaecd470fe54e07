// What the sessions of one circle are to each other.
import type { Charge } from '../transcript/usage.ts';
import { groupBy } from '../util/collections.ts';
import { resolveLineage, type Descent } from './lineage/resolve.ts';
import { claimReplies } from './spending.ts';
import type { Traces } from './summary.ts';

export interface Relation {
  id: string;
  descent: Descent;
  /** The uuids of the messages at which other sessions left this one. */
  forkPoints: string[];
  spending: Charge[];
}

/** Parents come before their children. */
export function relate(circle: Traces[]): Relation[] {
  const replies = new Map(circle.map((one) => [one.lineage.id, one.replies]));
  const descents = resolveLineage(circle.map(({ lineage }) => lineage));
  const forks = groupBy(descents.values(), ({ parent }) => parent?.id);
  const spending = claimReplies(
    new Map([...descents.keys()].map((id) => [id, replies.get(id) ?? []])),
  );
  return [...descents].map(([id, descent]) => ({
    id,
    descent,
    forkPoints: (forks.get(id) ?? []).flatMap(({ parent }) => parent?.forkPoint ?? []).sort(),
    spending: spending.get(id) ?? [],
  }));
}

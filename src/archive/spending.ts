import { addUsage } from '../model/usage.ts';
import { isFuller, type Charge, type ReplyUsage } from '../transcript/usage.ts';
import { append, DisjointSets, groupBy, sum } from '../util/collections.ts';

/** A session file counts each reply by itself, so it is preferred to a log's total for the turn. */
function better(best: ReplyUsage, next: ReplyUsage): ReplyUsage {
  if (best.isProvisional !== next.isProvisional) return best.isProvisional ? next : best;
  return isFuller(next.charges, best.charges) ? next : best;
}

/** One charge for each model, speed and day. */
function addedUp(charges: Charge[]): Charge[] {
  const alike = groupBy(charges, ({ model, isFast, day }) => JSON.stringify([model, isFast, day]));
  return [...alike.values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({
      ...first,
      ...addUsage(same),
      cacheWrite1h: sum(same, ({ cacheWrite1h }) => cacheWrite1h),
    })),
  );
}

/** Counts each reply once, in the first session that holds a copy of it, and on that copy's day. */
export function claimReplies(bySession: Map<string, ReplyUsage[]>): Map<string, Charge[]> {
  const held = [...bySession].flatMap(([owner, replies]) =>
    replies.map((reply) => ({ owner, reply })),
  );
  const sets = new DisjointSets();
  for (const { reply } of held)
    for (const mark of reply.marks) sets.join(mark, reply.marks[0] ?? mark);

  const spending = new Map<string, Charge[]>();
  for (const copies of groupBy(held, ({ reply }) => sets.find(reply.marks[0] ?? '')).values()) {
    const [first] = copies;
    const { charges } = copies.map(({ reply }) => reply).reduce(better);
    for (const charge of charges) {
      const day = first?.reply.charges[0]?.day ?? charge.day;
      append(spending, first?.owner ?? '', { ...charge, day });
    }
  }
  return new Map([...spending].map(([id, charges]) => [id, addedUp(charges)]));
}

import { isFuller, type Charge, type ReplyUsage } from '../transcript/usage.ts';
import { append, DisjointSets, groupBy } from '../util/collections.ts';
import type { SessionFacts } from './summary.ts';

/** A session file counts each reply by itself, so it is preferred to a log's total for the turn. */
function better(best: ReplyUsage, next: ReplyUsage): ReplyUsage {
  if (best.isProvisional !== next.isProvisional) return best.isProvisional ? next : best;
  return isFuller(next.charges, best.charges) ? next : best;
}

/** Counts each reply once, in the first session that holds a copy of it, and on that copy's day. */
export function claimReplies(ordered: SessionFacts[]): Map<string, Charge[]> {
  const held = ordered.flatMap(({ summary, replies }) =>
    replies.map((reply) => ({ owner: summary.id, reply })),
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
  return spending;
}

import type { ReplyUsage } from '../transcript/usage.ts';
import { groupBy } from '../util/collections.ts';
import type { SessionFacts } from './summary.ts';

/** A copied reply keeps its id, so each id counts once, in the first session that holds it. */
export function claimReplies(ordered: SessionFacts[]): Map<string, ReplyUsage[]> {
  const claims = new Map<string, { owner: string; reply: ReplyUsage }>();
  for (const { summary, replies } of ordered) {
    for (const reply of replies) {
      const claim = claims.get(reply.id);
      if (!claim) claims.set(reply.id, { owner: summary.id, reply });
      else if (reply.output > claim.reply.output) claim.reply = { ...reply, day: claim.reply.day };
    }
  }
  const byOwner = groupBy(claims.values(), (claim) => claim.owner);
  return new Map([...byOwner].map(([id, own]) => [id, own.map((claim) => claim.reply)]));
}

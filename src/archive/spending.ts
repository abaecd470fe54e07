import type { Config } from '../config/schema.ts';
import { totalTokens, type Usage } from '../model/usage.ts';
import type { ReplyUsage } from '../transcript/usage.ts';
import { groupBy, sum } from '../util/collections.ts';
import { formatCompact, plural } from '../util/format.ts';
import type { SessionFacts } from './summary.ts';
import type { Work } from './work.ts';

/** What replies cost, by the longest prefix of their model that has a price. Undefined if none has. */
export function costOf(replies: ReplyUsage[], prices: Config['prices']): number | undefined {
  const priced = Object.entries(prices).sort(([a], [b]) => b.length - a.length);
  const costs = replies.flatMap((reply) => {
    const price = priced.find(([prefix]) => reply.model?.startsWith(prefix))?.[1];
    const kinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
    return price ? sum(kinds, (kind) => reply[kind] * price[kind]) / 1e6 : [];
  });
  return costs.length > 0 ? sum(costs, (cost) => cost) : undefined;
}

/** Each budget that a session went over, in words. */
export function overruns(usage: Usage | null, work: Work, budgets: Config['budgets']): string[] {
  const tokens = usage ? totalTokens(usage) : 0;
  const calls = sum(work.tools, (tool) => tool.calls);
  return [
    tokens > (budgets.tokens ?? Infinity) && `${formatCompact(tokens)} tokens`,
    calls > (budgets.toolCalls ?? Infinity) && plural(calls, 'tool call'),
  ].filter((overrun) => overrun !== false);
}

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

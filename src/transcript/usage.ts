import type { Agent } from '../agents/agent.ts';
import type { Config } from '../config/schema.ts';
import { threadsOf, uuidOf, type SessionRecords } from '../model/records.ts';
import { TOKEN_KINDS, type Usage } from '../model/usage.ts';
import { sum } from '../util/collections.ts';
import { asNumber } from '../util/json.ts';

export interface ReplyUsage extends Usage {
  /** The API's message id, which every copy of the reply keeps. */
  id: string;
  model: string | null;
  day: string | null;
}

/** Every record of a reply repeats its usage, and only the output count grows. */
export function repliesOf(agent: Agent, session: SessionRecords): ReplyUsage[] {
  const replies = new Map<string, ReplyUsage>();
  const tokens = (value: unknown) => Math.max(0, asNumber(value) ?? 0);
  for (const record of threadsOf(session).flat()) {
    if (!record.message?.usage || !agent.isReply(record)) continue;
    const { id = uuidOf(record), model = null, usage } = record.message;
    const output = tokens(usage.output_tokens);
    if (output <= (replies.get(id)?.output ?? -1)) continue;
    replies.set(id, {
      id,
      model,
      day: record.timestamp?.slice(0, 10) ?? null,
      input: tokens(usage.input_tokens),
      output,
      cacheRead: tokens(usage.cache_read_input_tokens),
      cacheWrite: tokens(usage.cache_creation_input_tokens),
    });
  }
  return [...replies.values()];
}

/** Prices each reply by the longest prefix of its model's name. Undefined if none has a price. */
export function costOf(replies: ReplyUsage[], prices: Config['prices']): number | undefined {
  const priced = Object.entries(prices).sort(([a], [b]) => b.length - a.length);
  const costs = replies.flatMap((reply) => {
    const price = priced.find(([prefix]) => reply.model?.startsWith(prefix))?.[1];
    return price ? sum(TOKEN_KINDS, (kind) => reply[kind] * price[kind]) / 1e6 : [];
  });
  return costs.length > 0 ? sum(costs, (cost) => cost) : undefined;
}

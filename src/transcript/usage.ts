import type { Agent } from '../agents/agent.ts';
import { threadsOf, uuidOf, type SessionRecords } from '../model/records.ts';
import type { Usage } from '../model/usage.ts';
import { asNumber } from '../util/json.ts';

export interface ReplyUsage extends Usage {
  /** The API's message id, which every copy of the reply keeps. */
  id: string;
  model: string | null;
  day: string | null;
}

/** Every line of a reply repeats its usage, and only the output count grows. */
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

import type { Agent } from '../agents/agent.ts';
import type { Config } from '../config/schema.ts';
import {
  keyOf,
  threadsOf,
  USAGE,
  uuidOf,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import { blockMarksOf, replyIdsOf, requestSizeOf } from '../model/replies.ts';
import { addUsage, TOKEN_KINDS, totalTokens, type Usage } from '../model/usage.ts';
import { distinct, groupBy, sum } from '../util/collections.ts';
import { dayOf } from '../util/days.ts';
import { hash } from '../util/ids.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../util/json.ts';

/** The tokens that one model used for a reply. */
export interface Charge extends Usage {
  /** The part of `cacheWrite` that is kept for an hour, and not for five minutes. */
  cacheWrite1h: number;
  model: string | null;
  isFast: boolean;
  day: string | null;
}

export interface ReplyUsage {
  /** Two replies that share a mark are copies of one. */
  marks: string[];
  /** From a print-mode log, so its charges are those of its whole turn. */
  isProvisional: boolean;
  charges: Charge[];
}

/** The API leaves these iterations out of a reply's own counts. */
const COUNTED_APART = new Set<unknown>(['advisor_message', 'compaction']);

function chargesOf({ message, timestamp }: StoredRecord): Charge[] {
  const usage = message?.usage ?? {};
  const apart = asObjects(usage.iterations).filter(({ type }) => COUNTED_APART.has(type));
  const tokens = (value: unknown) => Math.max(0, asNumber(value) ?? 0);
  const toCharge = (counts: JsonObject): Charge => {
    const byLifetime = asObject(counts.cache_creation);
    const forAnHour = tokens(byLifetime.ephemeral_1h_input_tokens);
    const cacheWrite = tokens(
      counts.cache_creation_input_tokens ??
        forAnHour + tokens(byLifetime.ephemeral_5m_input_tokens),
    );
    return {
      model: asString(counts.model) ?? message?.model ?? null,
      isFast: counts.speed === 'fast',
      day: timestamp === undefined ? null : dayOf(timestamp),
      input: tokens(counts.input_tokens),
      output: tokens(counts.output_tokens),
      cacheRead: tokens(counts.cache_read_input_tokens),
      cacheWrite,
      cacheWrite1h: Math.min(forAnHour, cacheWrite),
    };
  };
  return (usage.modelUsage ? asObjects(usage.modelUsage) : [usage, ...apart]).map(toCharge);
}

/** The model that replied, and any that it consulted, such as an advisor. */
export function modelsOf({ message }: StoredRecord): (string | undefined)[] {
  const consulted = asObjects(message?.usage?.iterations).map(({ model }) => asString(model));
  return [message?.model, ...consulted];
}

/** Every record of a reply repeats its usage so far, so the fullest is the final one. */
export function isFuller(charges: Charge[], than: Charge[]): boolean {
  const [a, b] = [addUsage(charges), addUsage(than)];
  return (a.output - b.output || totalTokens(a) - totalTokens(b)) > 0;
}

/**
 * A copy keeps the message id, and either keeps or names the uuid. One that does neither is known
 * by its content, but only if the id is this reply's alone.
 */
function marksOf(record: StoredRecord, replyId: string): string[] {
  const id = record.message?.id;
  const blocks = id === replyId ? blockMarksOf(record).filter(Boolean) : [];
  return distinct([
    uuidOf(record),
    record.forkedFrom?.messageUuid,
    ...blocks.map((block) => `${requestSizeOf(record)}/${block}`),
  ]).map((mark) => hash(`${id ?? ''}/${mark}`, 16));
}

export function repliesOf(agent: Agent, session: SessionRecords): ReplyUsage[] {
  const records = threadsOf(session).flat();
  const ids = replyIdsOf(records);
  const replies = groupBy(
    records.filter((one) => one.message?.usage && (one.type === USAGE || agent.isReply(one))),
    (record) => ids.get(keyOf(record)) ?? keyOf(record),
  );
  return [...replies].map(([id, lines]) => ({
    marks: lines.flatMap((record) => marksOf(record, id)),
    isProvisional: lines.every(({ provisional }) => provisional),
    charges: lines.map(chargesOf).reduce((best, next) => (isFuller(next, best) ? next : best)),
  }));
}

/** Prices each charge by the longest prefix of its model's name. Undefined if none has a price. */
export function costOf(charges: Charge[], prices: Config['prices']): number | undefined {
  const priced = Object.entries(prices).sort(([a], [b]) => b.length - a.length);
  const costs = charges.flatMap((charge) => {
    const price = priced.find(([prefix]) => charge.model?.startsWith(prefix))?.[1];
    if (!price) return [];
    const rates = charge.isFast ? (price.fast ?? price) : price;
    const surcharge = (rates.cacheWrite1h ?? rates.cacheWrite) - rates.cacheWrite;
    return sum(TOKEN_KINDS, (kind) => charge[kind] * rates[kind]) + charge.cacheWrite1h * surcharge;
  });
  return costs.length > 0 ? sum(costs, (cost) => cost) / 1e6 : undefined;
}

// Subagents: where their records are, and which call started each.
import { delegationOf } from '../model/actions.ts';
import {
  blocksOf,
  inlineSubagents,
  messageUuid,
  threadsOf,
  uuidOf,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import type { Subagent, Thread } from '../model/transcript.ts';
import { append, compare, groupBy } from '../util/collections.ts';
import { safeId } from '../util/ids.ts';
import { shorten } from '../util/text.ts';

/** Every subagent's records. Its own file is preferred to a copy of it elsewhere. */
export function subagentRecords(session: SessionRecords): Map<string, StoredRecord[]> {
  // Some versions of Claude Code recorded a subagent's work only in progress records.
  const relayed = new Map<string, StoredRecord[]>();
  const seen = new Set<string>();
  for (const record of threadsOf(session).flat()) {
    if (!record.data) continue;
    const id = record.data.agentId ?? record.parentToolUseID ?? 'unnamed';
    const uuid = messageUuid(record);
    if (seen.has(`${id}/${uuid}`)) continue;
    seen.add(`${id}/${uuid}`);
    if (!relayed.has(id))
      append(relayed, id, { type: 'agent-meta', toolUseId: record.parentToolUseID });
    append(relayed, id, { ...record.data.message, uuid, parentUuid: undefined });
  }
  return new Map([...relayed, ...inlineSubagents(session.main), ...session.subagents]);
}

function callsOf(threads: Thread[]) {
  return threads.flatMap(({ agent, turns }) =>
    turns
      .flatMap(({ items }) => items)
      .flatMap((call) => (call.kind === 'call' ? { call, agent } : [])),
  );
}

/** Gives a call that progress records relayed an alias: the uuid of the record with its result. */
export function addAliases(session: SessionRecords, subagents: Thread[]): void {
  const relays = new Map<unknown, string>();
  for (const record of threadsOf(session).flat()) {
    for (const { tool_use_id } of record.data ? blocksOf(record) : [])
      if (tool_use_id) relays.set(tool_use_id, safeId(uuidOf(record)));
  }
  for (const { call } of callsOf(subagents))
    if (relays.has(call.id)) call.alias = relays.get(call.id);
}

export function linkSubagents(
  main: Thread,
  threads: (Thread & { agent: string; meta: StoredRecord | undefined })[],
): Subagent[] {
  const calls = callsOf([main, ...threads]);
  const byId = groupBy(calls, ({ call }) => call.id);
  const bySubagent = groupBy(calls, ({ call }) => delegationOf(call.action).subagent);
  const byRun = groupBy(calls, ({ call }) => delegationOf(call.action).run);
  const byTask = groupBy(bySubagent.get(undefined) ?? [], ({ call }) =>
    delegationOf(call.action).task?.trim(),
  );
  for (const index of [byId, bySubagent, byRun, byTask]) index.delete(undefined);

  // Every call that names a subagent links to it: the records may be with an ancestor, and a
  // resumed subagent has two calls.
  for (const [id = '', starts] of bySubagent)
    for (const { call } of starts) call.subagents.push(id);

  const subagents = threads.map(({ agent, turns, meta }): Subagent => {
    const task = turns[0]?.items.find((item) => item.kind === 'prompt')?.text.trim();
    const startedBy =
      byId.get(meta?.toolUseId)?.[0] ??
      bySubagent.get(agent)?.[0] ??
      byRun.get(meta?.runId)?.[0] ??
      byTask.get(task)?.shift();
    const call = startedBy?.call;
    if (call && !call.subagents.includes(agent)) call.subagents.push(agent);
    const { description, type } = call ? delegationOf(call.action) : {};
    const described = meta?.runId ? undefined : description;
    const title = shorten(meta?.description ?? described ?? task ?? '', 80) || `Subagent ${agent}`;
    return {
      agent,
      turns,
      title,
      type: meta?.agentType ?? type,
      startedBy,
    };
  });
  const startOf = ({ turns }: Subagent) => turns[0]?.items[0]?.time ?? '';
  return subagents
    .filter(({ turns }) => turns.length > 0)
    .sort((a, b) => compare(startOf(a), startOf(b)) || compare(a.agent, b.agent));
}

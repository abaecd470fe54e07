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

/** For a time, progress records were the only trace of a subagent's work. */
function subagentsInProgress(session: SessionRecords): Map<string, StoredRecord[]> {
  const agents = new Map<string, StoredRecord[]>();
  const seen = new Set<string>();
  for (const record of threadsOf(session).flat()) {
    if (!record.data) continue;
    const id = record.data.agentId ?? record.parentToolUseID ?? 'unnamed';
    const uuid = messageUuid(record);
    if (seen.has(`${id}/${uuid}`)) continue;
    seen.add(`${id}/${uuid}`);
    if (!agents.has(id))
      append(agents, id, { type: 'agent-meta', toolUseId: record.parentToolUseID });
    append(agents, id, { ...record.data.message, uuid, parentUuid: undefined });
  }
  return agents;
}

/** Every subagent's records. Its own file is preferred to a copy of it elsewhere. */
export function subagentRecords(session: SessionRecords): Map<string, StoredRecord[]> {
  return new Map([
    ...subagentsInProgress(session),
    ...inlineSubagents(session.main),
    ...session.agents,
  ]);
}

/** A call that progress records relayed can also be addressed by the uuid of the one with its result. */
export function addAliases(session: SessionRecords, agents: Thread[]): void {
  const relays = new Map<unknown, string>();
  for (const record of threadsOf(session).flat()) {
    for (const { tool_use_id } of record.data ? blocksOf(record) : [])
      if (tool_use_id) relays.set(tool_use_id, safeId(uuidOf(record)));
  }
  for (const item of relays.size > 0
    ? agents.flatMap(({ turns }) => turns).flatMap(({ items }) => items)
    : []) {
    if (item.kind === 'call' && relays.has(item.id)) item.alias = relays.get(item.id);
  }
}

function taskOf(thread: Thread): string | undefined {
  return thread.turns[0]?.items.find((item) => item.kind === 'prompt')?.text.trim();
}

export function linkSubagents(
  main: Thread,
  threads: (Thread & { agent: string; meta: StoredRecord | undefined })[],
): Subagent[] {
  const calls = [main, ...threads].flatMap(({ agent, turns }) =>
    turns.flatMap(({ items }) =>
      items.flatMap((call) => (call.kind === 'call' ? { call, agent } : [])),
    ),
  );
  const byId = groupBy(calls, ({ call }) => call.id);
  const byAgent = groupBy(calls, ({ call }) => delegationOf(call.action).subagent);
  const byRun = groupBy(calls, ({ call }) => delegationOf(call.action).run);
  const byTask = groupBy(byAgent.get(undefined) ?? [], ({ call }) =>
    delegationOf(call.action).task?.trim(),
  );
  for (const index of [byId, byAgent, byRun, byTask]) index.delete(undefined);

  // A fork names agents whose records stayed with its ancestor, and a resumed agent has two calls.
  for (const [id = '', starts] of byAgent) for (const { call } of starts) call.subagents.push(id);

  const agents = threads.map(({ agent, turns, meta }): Subagent => {
    const task = taskOf({ agent, turns });
    const startedBy =
      byId.get(meta?.toolUseId)?.[0] ??
      byAgent.get(agent)?.[0] ??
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
  const startOf = (agent: Subagent) => agent.turns[0]?.items[0]?.time ?? '';
  return agents
    .filter((agent) => agent.turns.length > 0)
    .sort((a, b) => compare(startOf(a), startOf(b)) || compare(a.agent, b.agent));
}

// Subagents: where their records are, and which call started each.
import { AGENT_TOOLS, agentNamedBy, inlineAgents } from '../model/agents.ts';
import {
  blocksOf,
  messageUuid,
  threadsOf,
  uuidOf,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import { append, compare, groupBy } from '../util/collections.ts';
import { safeId } from '../util/ids.ts';
import { asString } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import type { Agent, Thread, ToolCall } from './types.ts';

/** For a time, progress records were the only trace of a subagent's work. */
function agentsInProgress(session: SessionRecords): Map<string, StoredRecord[]> {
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
export function agentRecords(session: SessionRecords): Map<string, StoredRecord[]> {
  return new Map([...agentsInProgress(session), ...inlineAgents(session.main), ...session.agents]);
}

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

function namedAgent({ name, result }: ToolCall): string | undefined {
  return agentNamedBy(result?.twin, AGENT_TOOLS.has(name) ? (result?.text ?? '') : '');
}

function taskOf(thread: Thread): string | undefined {
  return thread.turns[0]?.items.find((item) => item.kind === 'prompt')?.text.trim();
}

export function linkAgents(
  main: Thread,
  threads: (Thread & { agent: string; meta: StoredRecord | undefined })[],
): Agent[] {
  const calls = [main, ...threads].flatMap(({ agent, turns }) =>
    turns.flatMap(({ items }) =>
      items.flatMap((call) => (call.kind === 'call' ? { call, agent } : [])),
    ),
  );
  const byId = groupBy(calls, ({ call }) => call.id);
  const byAgent = groupBy(calls, ({ call }) => namedAgent(call));
  const byRun = groupBy(calls, ({ call }) => call.result?.twin.runId);
  const byTask = groupBy(byAgent.get(undefined) ?? [], ({ call }) =>
    asString(call.input.prompt)?.trim(),
  );
  for (const index of [byId, byAgent, byRun, byTask]) index.delete(undefined);

  // A fork names agents whose records stayed with its ancestor, and a resumed agent has two calls.
  for (const [id = '', starts] of byAgent) for (const { call } of starts) call.agents.push(id);

  const agents = threads.map(({ agent, turns, meta }): Agent => {
    const task = taskOf({ agent, turns });
    const startedBy =
      byId.get(meta?.toolUseId)?.[0] ??
      byAgent.get(agent)?.[0] ??
      byRun.get(meta?.runId)?.[0] ??
      byTask.get(task)?.shift();
    const call = startedBy?.call;
    if (call && !call.agents.includes(agent)) call.agents.push(agent);
    const described = meta?.runId ? undefined : asString(call?.input.description);
    const title = shorten(meta?.description ?? described ?? task ?? '', 80) || `Subagent ${agent}`;
    return {
      agent,
      turns,
      title,
      type: meta?.agentType ?? asString(call?.input.subagent_type),
      startedBy,
    };
  });
  const startOf = (agent: Agent) => agent.turns[0]?.items[0]?.time ?? '';
  return agents
    .filter((agent) => agent.turns.length > 0)
    .sort((a, b) => compare(startOf(a), startOf(b)) || compare(a.agent, b.agent));
}

// A subagent goes with the call that started it, and so do those that it started in turn.
import { AGENT_TOOLS, agentNamedBy, inlineAgents } from '../model/agents.ts';
import {
  blocksOf,
  textOf,
  unwrap,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import { asObject, asString, type Json } from '../util/json.ts';
import type { Tombstone } from './layout.ts';

interface Start {
  id: Json | undefined;
  task: string | undefined;
  /** The agent and the workflow run that the call's result names. */
  agent?: string;
  run?: Json;
}

/** What each call says of a subagent that it may have started, by the call's id. */
function startsIn(records: StoredRecord[]): Map<Json | undefined, Start> {
  const starts = new Map<Json | undefined, Start>();
  const delegations = new Set<Json | undefined>();
  for (const { type, id, name, input } of records.flatMap(blocksOf)) {
    if (type !== 'tool_use' || !id) continue;
    starts.set(id, { id, task: asString(asObject(input).prompt)?.trim() });
    if (AGENT_TOOLS.has(asString(name) ?? '')) delegations.add(id);
  }
  for (const record of records) {
    const twin = unwrap(record).toolUseResult;
    for (const { tool_use_id: id, content } of blocksOf(record)) {
      const agent = agentNamedBy(twin, delegations.has(id) ? textOf(content) : '');
      Object.assign(starts.get(id) ?? {}, { agent, run: twin?.runId });
    }
  }
  return starts;
}

/** Each subagent that is marked, or that a call in `gone` started. `known` has every call and result. */
export function agentsGoingWith(
  session: SessionRecords,
  tombstones: Tombstone[],
  gone: StoredRecord[],
  known: StoredRecord[],
): [id: string, records: StoredRecord[]][] {
  const starts = startsIn(known);
  const named = new Set([...starts.values()].map(({ agent }) => agent));
  const marked = new Set(tombstones.map(({ agent }) => agent));

  const isStarted = (agent: string, records: StoredRecord[], calls: Start[]) => {
    const { toolUseId, runId } = records.find(({ type }) => type === 'agent-meta') ?? {};
    if (calls.some((call) => call.agent === agent || (runId && call.run === runId))) return true;
    if (toolUseId !== undefined) return calls.some(({ id }) => id === toolUseId);
    // An interrupted call, or an old one, is tied to its agent by nothing but the prompt.
    const task = textOf(records.find(({ message }) => message)?.message?.content).trim();
    return !named.has(agent) && calls.some((call) => !call.agent && call.task === task);
  };

  const staying = new Set([...inlineAgents(session.main), ...session.agents]);
  const going: [string, StoredRecord[]][] = [];
  let callers = gone;
  do {
    const calls = callers.flatMap(blocksOf).flatMap(({ id }) => starts.get(id) ?? []);
    const found = [...staying].filter(
      ([agent, records]) => marked.has(agent) || isStarted(agent, records, calls),
    );
    for (const entry of found) staying.delete(entry);
    going.push(...found);
    callers = found.flatMap(([, records]) => records);
  } while (callers.length > 0);
  return going;
}

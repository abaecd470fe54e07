// What ties a subagent to its session's records.
import { append } from '../util/collections.ts';
import { safeId } from '../util/ids.ts';
import { asString, type JsonObject } from '../util/json.ts';
import { uuidOf, type StoredRecord } from './records.ts';

/** Version 1.0 wrote subagents into the session's file, each as a chain of its own. */
export function inlineAgents(main: StoredRecord[]): Map<string, StoredRecord[]> {
  const agents = new Map<string, StoredRecord[]>();
  const agentOf = new Map<string | undefined, string>();
  let latest: string | undefined;
  for (const record of main.filter(({ isSidechain }) => isSidechain)) {
    const chained = record.parentUuid && (agentOf.get(record.parentUuid) ?? latest);
    latest = record.agentId ?? chained ?? uuidOf(record);
    if (record.uuid) agentOf.set(record.uuid, latest);
    append(agents, latest, record);
  }
  return agents;
}

/** The subagent that a call's result names: in its structured twin, or else in its text. */
export function agentNamedBy(twin: JsonObject | undefined, text: string): string | undefined {
  const id = asString(twin?.agentId) ?? /^agentId: ([\w-]+)/m.exec(text)?.[1];
  return id === undefined ? undefined : safeId(id);
}

export const AGENT_TOOLS = new Set(['Task', 'Agent']);

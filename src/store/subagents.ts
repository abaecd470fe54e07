// A subagent is withdrawn with the call that started it, and so are those that it started in turn.
import type { StoredCall } from '../agents/calls.ts';
import { delegationOf, type Delegation } from '../model/actions.ts';
import {
  blocksOf,
  inlineSubagents,
  textOf,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import type { Json } from '../util/json.ts';
import type { Tombstone } from './layout.ts';

/** Each subagent that has a tombstone, or that a call in `withdrawn` started. `calls` has every call. */
export function withdrawnSubagents(
  session: SessionRecords,
  tombstones: Tombstone[],
  withdrawn: StoredRecord[],
  calls: StoredCall[],
): [id: string, records: StoredRecord[]][] {
  const starts = new Map<Json, Delegation & { id: Json }>(
    calls.flatMap(({ id, action }) => (id ? [[id, { id, ...delegationOf(action) }]] : [])),
  );
  const named = new Set([...starts.values()].map(({ subagent }) => subagent));
  const marked = new Set(tombstones.map(({ agent }) => agent));

  const isStartedBy = (
    some: (Delegation & { id: Json })[],
    id: string,
    records: StoredRecord[],
  ) => {
    const { toolUseId, runId } = records.find(({ type }) => type === 'agent-meta') ?? {};
    if (some.some(({ subagent, run }) => subagent === id || (runId && run === runId))) return true;
    if (toolUseId !== undefined) return some.some((start) => start.id === toolUseId);
    // An interrupted call, or an old one, is tied to its subagent by nothing but the prompt.
    const prompt = textOf(records.find(({ message }) => message)?.message?.content).trim();
    return (
      !named.has(id) && some.some(({ subagent, task }) => !subagent && task?.trim() === prompt)
    );
  };

  const staying = new Set([...inlineSubagents(session.main), ...session.agents]);
  const going: [string, StoredRecord[]][] = [];
  let callers = withdrawn;
  do {
    const some = callers.flatMap(blocksOf).flatMap(({ id }) => starts.get(id ?? '') ?? []);
    const found = [...staying].filter(
      ([id, records]) => marked.has(id) || isStartedBy(some, id, records),
    );
    for (const entry of found) staying.delete(entry);
    going.push(...found);
    callers = found.flatMap(([, records]) => records);
  } while (callers.length > 0);
  return going;
}

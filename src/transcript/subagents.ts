// Subagents: where their records are, and which call started each.
import { noticePart } from '../agents/agent.ts';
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
import { anchorOf } from '../model/routes.ts';
import type { Notice, Subagent, Thread } from '../model/transcript.ts';
import { append, compare, groupBy } from '../util/collections.ts';
import { derivedUuid, safeId } from '../util/ids.ts';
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
    const task = turns
      .slice(0, 2)
      .flatMap(({ items }) => items)
      .find((item) => item.kind === 'prompt' || item.kind === 'message')
      ?.text.trim();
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

/**
 * A forked subagent's file opens with a copy of its parent's records. This puts a link to the
 * originals in the place of that copy.
 */
export function dropCopiedHistory(
  main: Thread,
  subagents: (Thread & { meta: StoredRecord | undefined })[],
): void {
  const metas = new Map(subagents.map(({ agent, meta }) => [agent, meta]));
  const depthOf = (agent: string | undefined) => {
    const above = new Set<string | undefined>();
    for (let id = agent; id !== undefined && !above.has(id); id = metas.get(id)?.parentAgentId)
      above.add(id);
    return above.size + Number(metas.get(agent)?.agentType === 'fork');
  };
  const originals = new Map(
    main.turns.flatMap(({ items }) => items).map((item) => [item.anchor, item]),
  );
  for (const thread of subagents.toSorted((a, b) => depthOf(a.agent) - depthOf(b.agent))) {
    const items = thread.turns.flatMap((turn) => turn.items);
    const firstOwn = items.findIndex(({ anchor }) => !originals.has(anchor));
    const copied = new Set(firstOwn === -1 ? items : items.slice(0, firstOwn));
    const last = [...copied].at(-1);
    const item = last && originals.get(last.anchor);
    for (const own of items) if (!originals.has(own.anchor)) originals.set(own.anchor, own);
    if (!last || !item) continue;

    const uuid = derivedUuid(`${thread.agent ?? ''}/copied`);
    const link: Notice = {
      ...noticePart('other', 'Forked with a copy of the conversation so far'),
      ...{
        uuid,
        anchor: anchorOf(uuid),
        line: last.line,
        time: items[firstOwn]?.time,
        speaker: undefined,
        images: [],
      },
      shownAt: { item, linkText: 'Read it where it was written' },
    };
    const turns = thread.turns.map((turn) => ({
      items: turn.items.filter((one) => !copied.has(one)),
    }));
    thread.turns = [{ items: [link] }, ...turns.filter((turn) => turn.items.length > 0)];
  }
}

// The records that led to a message, without the branches that were left on the way.
import type { Agent, Step } from '../agents/agent.ts';
import type { Transcript } from '../model/transcript.ts';
import { groupBy } from '../util/collections.ts';
import { itemsOf } from './transcript.ts';
import { buildTurnTree } from './turns.ts';

/** Up to the record at `line`, or else the whole live path. A call is not parted from its result. */
export function pathTo(agent: Agent, { records, main }: Transcript, line?: number): Step[] {
  const prompts = agent.promptsIn(records);
  const { turnOf, parentOf } = buildTurnTree(agent, records, prompts);
  const queued = agent.queuedMessages(records, prompts);
  const itemsAt = groupBy(itemsOf(main), (item) => item.line);
  const lineOf = new Map(records.map(({ uuid }, at) => [uuid, at]));
  const turns = records.map((record) => turnOf.get(record));

  const lastTurn = line === undefined ? undefined : turns[line];
  const lineage = new Set<unknown>();
  for (let turn = lastTurn; turn; turn = parentOf.get(turn)) lineage.add(turn);

  let end = line ?? records.length;
  return records.flatMap((record, at) => {
    const turn = turns[at];
    const isOnPath = lastTurn?.abandoned ? lineage.has(turn) : turn && !turn.abandoned;
    if (!isOnPath || at > end) return [];
    const items = itemsAt.get(at) ?? [];
    for (const item of turn === lastTurn ? items : [])
      if (item.kind === 'call' && item.result)
        end = Math.max(end, lineOf.get(item.result.uuid) ?? 0);
    return { record: queued.get(record) ?? record, items };
  });
}

// All that lineage needs to know about a session, read from that session alone.
import type { Agent } from '../../agents/agent.ts';
import {
  isMessageLine,
  isReplyLine,
  type Line,
  type LineageFacts,
  type Role,
} from '../../model/lineage.ts';
import { blocksOf, holdsResult, keyOf, timeOf, type StoredRecord } from '../../model/records.ts';
import { replyIdsOf } from '../../model/replies.ts';

type Shown = StoredRecord & { uuid: string };

/** The records that a reader can see, without repeats. */
function shownRecords(records: StoredRecord[]): Shown[] {
  const seen = new Set<string>();
  return records.filter((record): record is Shown => {
    const isShown = record.message ?? record.subtype ?? record.attachment ?? record.withdrawn;
    if (!isShown || record.uuid === undefined || seen.has(record.uuid)) return false;
    seen.add(record.uuid);
    return true;
  });
}

function toLines(agent: Agent, records: Shown[], prompts: Set<StoredRecord>): Line[] {
  const replyIds = replyIdsOf(records);
  const repliesInTurn = new Set<string>();

  function roleOf(record: Shown, previous: Shown | undefined): Role {
    if (prompts.has(record)) {
      repliesInTurn.clear();
      return 'prompt';
    }
    if (record.withdrawn && record.type === 'assistant') {
      return previous?.type === 'assistant' ? 'more' : 'reply';
    }
    if (agent.isReply(record)) {
      const id = replyIds.get(keyOf(record)) ?? record.uuid;
      if (repliesInTurn.has(id)) return 'more';
      repliesInTurn.add(id);
      return 'reply';
    }
    if (record.subtype === 'compact_boundary') return 'boundary';
    return holdsResult(record) ? 'result' : 'other';
  }

  return records.map((record, at) => {
    const line: Line = { uuid: record.uuid, role: roleOf(record, records[at - 1]) };
    const origin = record.forkedFrom?.messageUuid;
    if (origin !== undefined && origin !== record.uuid) line.origin = origin;
    if (record.withdrawn) line.withdrawn = true;
    if (!isMessageLine(line) && !record.withdrawn) return line;
    const time = timeOf(record);
    if (time !== undefined) line.time = time;
    if (isReplyLine(line) && blocksOf(record).some(({ type }) => type === 'text'))
      line.hasText = true;
    if (record.sessionKind === 'bg') line.background = true;
    return line;
  });
}

export function lineageFacts(agent: Agent, id: string, main: StoredRecord[]): LineageFacts {
  const thread = main.filter((record) => !record.isSidechain);
  const shown = shownRecords(thread);
  const lines = toLines(agent, shown, agent.promptsIn(thread));
  return { id, lines, ...agent.lineageHints(id, thread, shown, lines) };
}

import { agentOf } from '../sources/agents.ts';
import type { FindOutput } from '../agents/calls.ts';
import type { SessionRecords } from '../model/records.ts';
import type { Item, Thread, Transcript } from '../model/transcript.ts';
import { addAliases, dropCopiedHistory, linkSubagents, subagentRecords } from './subagents.ts';
import { readThread } from './thread.ts';

export function readTranscript(
  session: SessionRecords & { meta: { source: string } },
  findOutput?: FindOutput,
): Transcript {
  const agent = agentOf(session.meta.source);
  const records = session.main.filter((record) => !record.isSidechain);
  const { turns, rewinds } = readThread(agent, records, findOutput);
  const main = { agent: undefined, turns };
  const threads = [...subagentRecords(session)].map(([id, own]) => ({
    agent: id,
    meta: own.find((record) => record.type === 'agent-meta'),
    // A subagent cannot be rewound, so what looks like a branch is not one.
    turns: readThread(agent, own, findOutput).turns.map(({ items }) => ({ items })),
  }));
  dropCopiedHistory(main, threads);
  addAliases(session, threads);
  return { main, subagents: linkSubagents(main, threads), records, rewinds };
}

export function itemsOf(thread: Thread): Item[] {
  return thread.turns.flatMap((turn) => turn.items);
}

/** The items of a thread, without those of abandoned branches. */
export function liveItemsOf(thread: Thread): Item[] {
  return thread.turns.flatMap((turn) => (turn.abandoned ? [] : turn.items));
}

export function everyThread(transcript: Transcript): Thread[] {
  return [transcript.main, ...transcript.subagents];
}

import type { SessionRecords } from '../model/records.ts';
import { addAliases, agentRecords, linkAgents } from './agents.ts';
import type { FindOutput } from './content.ts';
import { readThread } from './thread.ts';
import type { Item, Thread, Transcript } from './types.ts';

export function readTranscript(
  session: SessionRecords,
  findOutput: FindOutput = () => undefined,
): Transcript {
  const records = session.main.filter((record) => !record.isSidechain);
  const { turns, rewinds } = readThread(records, findOutput);
  const main = { agent: undefined, turns };
  const threads = [...agentRecords(session)].map(([agent, own]) => ({
    agent,
    meta: own.find((record) => record.type === 'agent-meta'),
    // A subagent cannot be rewound, so what looks like a branch is not one.
    turns: readThread(own, findOutput).turns.map(({ items }) => ({ items })),
  }));
  addAliases(session, threads);
  return { main, agents: linkAgents(main, threads), records, rewinds };
}

export function itemsOf(thread: Thread): Item[] {
  return thread.turns.flatMap((turn) => turn.items);
}

/** Without those of abandoned branches. */
export function liveItemsOf(thread: Thread): Item[] {
  return thread.turns.flatMap((turn) => (turn.abandoned ? [] : turn.items));
}

export function everyThread(transcript: Transcript): Thread[] {
  return [transcript.main, ...transcript.agents];
}

/** A record's line in the main conversation, or -1. */
export function lineOf(transcript: Transcript, uuid: string | null): number {
  return uuid === null ? -1 : transcript.records.findIndex((record) => record.uuid === uuid);
}

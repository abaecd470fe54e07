import type { Item, Subagent, Thread, Transcript } from '../model/transcript.ts';
import { lineOf } from '../transcript/transcript.ts';

/** What a session's file copied from earlier sessions. */
export interface Inheritance {
  /** The last record of the copied history. */
  inheritedThrough: string | null;
  /** Prompts and replies that another session in the archive is the home of. */
  borrowed: string[];
}

export const NO_INHERITANCE: Inheritance = { inheritedThrough: null, borrowed: [] };

export interface Ownership {
  /** The copied history ends at this line of the main conversation. */
  lastInheritedLine: number;
  /** Whether an item is part of it, and so is shown folded. */
  isInherited: (item: Item, thread: Thread) => boolean;
  /** Whether an item is counted and indexed in another session instead. */
  isBorrowed: (item: Item, thread: Thread) => boolean;
}

export function ownershipOf(transcript: Transcript, inheritance: Inheritance): Ownership {
  const lastInheritedLine = lineOf(transcript, inheritance.inheritedThrough);
  const uuids = new Set(inheritance.borrowed);
  const agents = new Map<string | undefined, Subagent>(
    transcript.subagents.map((agent) => [agent.agent, agent]),
  );

  // Notices have no owner of their own, so they go with the copied history around them.
  const inMain = (item: Item) =>
    uuids.has(item.uuid) ||
    (item.kind === 'notice' && uuids.size > 0 && item.line <= lastInheritedLine);
  const isBorrowed = (item: Item, thread: Thread) => {
    if (thread.agent === undefined) return inMain(item);
    const start = agents.get(thread.agent)?.startedBy;
    return start !== undefined && start.agent === undefined && inMain(start.call);
  };
  const isInherited = (item: Item, thread: Thread) =>
    thread.agent === undefined && item.line <= lastInheritedLine;
  return { lastInheritedLine, isInherited, isBorrowed };
}

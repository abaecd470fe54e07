import type { Parent } from '../../model/catalogue.ts';
import {
  isDirected,
  isMessageLine,
  isPromptOrReply,
  isRecorded,
  type Claim,
  type Line,
  type LineageFacts,
  type Reason,
} from '../../model/lineage.ts';
import { append, compare } from '../../util/collections.ts';
import { copiesOfShared, Overlaps, type LineCopy } from './overlap.ts';
import { chooseParents } from './parents.ts';

export interface Descent {
  /** Set even if the parent is not in the archive. The fork point is a uuid in the parent's file. */
  parent: Parent | null;
  reason: Reason | null;
  /** The uuid, in this session, of the last record of the copied prefix. */
  inheritedThrough: string | null;
  /** Prompts and replies in that prefix. */
  inheritedMessages: number;
  parentMessages: number | null;
  /** Uuids of the prompts and replies that are indexed and counted in an earlier session. */
  borrowed: string[];
  /** The session's file starts later than the history that it inherited, as after a compaction. */
  lacksEarlyHistory: boolean;
}

/** A session, its parent, and where the two part, as indexes into their lines. */
interface Split {
  session: LineageFacts;
  claim: Claim | undefined;
  parent: LineageFacts | undefined;
  /** The session's last copied line, or -1. */
  through: number;
  /** The last of the parent's lines that the session holds. */
  leftAt: number | undefined;
}

/** With no parent to compare with, the results of a stamped tool call are taken as copied too. */
function throughResults({ lines }: LineageFacts, through: number): number {
  let end = through;
  while (end >= 0 && lines[end + 1]?.role === 'result') end += 1;
  return end;
}

function kindOf(split: Split, claim: Claim, overlaps: Overlaps): Parent['kind'] {
  const { session, parent, through, leftAt } = split;
  const plan = session.plan && session.plan.at > through && session.lines[session.plan.at];
  if (plan && (!parent || overlaps.positionIn(parent, plan) === undefined)) return 'handoff';
  if (claim.reason === 'request-stamp' || claim.reason === 'fork-stamp') return 'fork';
  const wentOn = leftAt !== undefined && parent?.lines.slice(leftAt + 1).some(isPromptOrReply);
  return wentOn ? 'fork' : 'continuation';
}

function forkPointOf({ session, parent, through, leftAt }: Split): string | null {
  if (parent)
    return parent.lines.slice(0, (leftAt ?? -1) + 1).findLast(isPromptOrReply)?.uuid ?? null;
  const line = session.lines.slice(0, through + 1).findLast(isPromptOrReply);
  return line?.origin ?? line?.uuid ?? null;
}

/** Counts as a reader would on the page. */
function countMessages(lines: Line[]): number {
  return lines.filter(({ role, hasText }) => role === 'prompt' || hasText).length;
}

function describe(split: Split, borrowed: Map<string, string[]>, overlaps: Overlaps): Descent {
  const { session, claim, parent, through } = split;
  const inherited = session.lines.slice(0, through + 1);
  const opening = inherited.find(isMessageLine);
  return {
    parent: claim
      ? {
          id: claim.parent,
          kind: kindOf(split, claim, overlaps),
          evidence: isRecorded(claim.reason) ? 'recorded' : 'inferred',
          directionKnown: isDirected(claim.reason),
          forkPoint: forkPointOf(split),
        }
      : null,
    reason: claim?.reason ?? null,
    inheritedThrough: inherited.at(-1)?.uuid ?? null,
    inheritedMessages: countMessages(inherited),
    parentMessages: parent ? countMessages(parent.lines) : null,
    borrowed: borrowed.get(session.id) ?? [],
    lacksEarlyHistory: !!opening && !opening.withdrawn && opening.role !== 'prompt',
  };
}

/** Orders sessions by the time of their first own message, but never before their parent. */
function parentsFirst(splits: Map<string, Split>): Set<Split> {
  const startOf = ({ session, through }: Split) =>
    session.lines.find((line, at) => at > through && line.time !== undefined)?.time ?? Infinity;
  const byStart = [...splits.values()]
    .map((split) => ({ split, start: startOf(split) }))
    .sort((a, b) => compare(a.start, b.start));

  const ordered = new Set<Split>();
  for (const { split } of byStart) {
    const chain: Split[] = [];
    let next: Split | undefined = split;
    for (; next && !ordered.has(next); next = next.parent && splits.get(next.parent.id)) {
      chain.push(next);
    }
    for (const ancestor of chain.reverse()) ordered.add(ancestor);
  }
  return ordered;
}

/** A shared message belongs to the session that wrote it, or else to the first that has a copy. */
function borrowedMessages(ordered: Split[], overlaps: Overlaps): Map<string, string[]> {
  const copiedThrough = new Map(ordered.map(({ session, through }) => [session, through]));
  const isOwn = ({ session, at }: LineCopy) => at > (copiedThrough.get(session) ?? -1);

  const shared = copiesOfShared([...copiedThrough.keys()], (line) => overlaps.keyOf(line));
  const borrowed = new Map<string, string[]>();
  for (const copies of shared) {
    const readable = copies.filter(({ line }) => isPromptOrReply(line) && !line.withdrawn);
    const owner = readable.find(isOwn) ?? readable[0];
    for (const { session, line } of readable) {
      if (session !== owner?.session) append(borrowed, session.id, line.uuid);
    }
  }
  return borrowed;
}

/** Every session's descent, parents before children. The input's order makes no difference. */
export function resolveLineage(facts: LineageFacts[]): Map<string, Descent> {
  const sorted = facts.toSorted((a, b) => compare(a.id, b.id));
  const sessions = new Map(sorted.map((session) => [session.id, session]));
  const overlaps = new Overlaps(sorted);
  const claims = chooseParents(sessions, overlaps);

  function splitOf(session: LineageFacts): Split {
    const claim = claims.get(session.id);
    const parent = claim && sessions.get(claim.parent);
    const shared = parent && overlaps.sharedEnd(session, parent);
    const through = shared?.child ?? throughResults(session, claim?.through ?? -1);
    return { session, claim, parent, through, leftAt: shared?.parent };
  }

  const ordered = [
    ...parentsFirst(new Map(sorted.map((session) => [session.id, splitOf(session)]))),
  ];
  const borrowed = borrowedMessages(ordered, overlaps);
  return new Map(ordered.map((split) => [split.session.id, describe(split, borrowed, overlaps)]));
}

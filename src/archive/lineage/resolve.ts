import type { Parent } from '../../model/catalogue.ts';
import {
  isDirected,
  isLandmark,
  isRecorded,
  isSpoken,
  type Claim,
  type LineageFacts,
  type Reason,
} from '../../model/lineage.ts';
import { append, compare } from '../../util/collections.ts';
import { countMessages } from './facts.ts';
import { holdersOfShared, type Holding } from './holders.ts';
import { Overlaps } from './overlap.ts';
import { chooseParents } from './parents.ts';

export interface Descent {
  /** Also when it is not in the archive. Its fork point is a uuid of the parent's records. */
  parent: Parent | null;
  reason: Reason | null;
  /** The uuid, in this session, of the last record of the copied prefix. */
  inheritedThrough: string | null;
  /** Prompts and replies in that prefix. */
  inheritedMessages: number;
  parentMessages: number | null;
  /** Uuids of the prompts and replies that are indexed and counted in an earlier session. */
  borrowed: string[];
  /** Its file starts later than the history it inherited, as after a compaction. */
  lacksEarlyHistory: boolean;
}

/** A session's place in its family, before it is put into words. */
interface Placement {
  session: LineageFacts;
  claim: Claim | undefined;
  parent: LineageFacts | undefined;
  /** Its last copied line, or -1. */
  through: number;
  /** The last of the parent's lines that it holds. */
  leftAt: number | undefined;
}

/** With no parent to compare with, a stamp on a tool call stands for its results too. */
function throughResults({ lines }: LineageFacts, through: number): number {
  let end = through;
  while (end >= 0 && lines[end + 1]?.role === 'result') end += 1;
  return end;
}

function kindOf(placement: Placement, claim: Claim, overlaps: Overlaps): Parent['kind'] {
  const { session, parent, through, leftAt } = placement;
  const plan = session.plan && session.plan.at > through && session.lines[session.plan.at];
  if (plan && (!parent || overlaps.positionIn(parent, plan) === undefined)) return 'handoff';
  if (claim.reason === 'request-stamp' || claim.reason === 'fork-stamp') return 'fork';
  const wentOn = leftAt !== undefined && parent?.lines.slice(leftAt + 1).some(isSpoken);
  return wentOn ? 'fork' : 'continuation';
}

function forkPointOf({ session, parent, through, leftAt }: Placement): string | null {
  if (parent) return parent.lines.slice(0, (leftAt ?? -1) + 1).findLast(isSpoken)?.uuid ?? null;
  const line = session.lines.slice(0, through + 1).findLast(isSpoken);
  return line?.origin ?? line?.uuid ?? null;
}

function describe(placement: Placement, borrowed: string[], overlaps: Overlaps): Descent {
  const { session, claim, parent, through } = placement;
  const inherited = session.lines.slice(0, through + 1);
  const opening = inherited.find(isLandmark);
  return {
    parent: claim
      ? {
          id: claim.parent,
          kind: kindOf(placement, claim, overlaps),
          evidence: isRecorded(claim.reason) ? 'recorded' : 'inferred',
          directionKnown: isDirected(claim.reason),
          forkPoint: forkPointOf(placement),
        }
      : null,
    reason: claim?.reason ?? null,
    inheritedThrough: inherited.at(-1)?.uuid ?? null,
    inheritedMessages: countMessages(inherited),
    parentMessages: parent ? countMessages(parent.lines) : null,
    borrowed,
    lacksEarlyHistory: !!opening && !opening.withdrawn && opening.role !== 'prompt',
  };
}

/** Oldest first by their first own message, but never before their parent. */
function parentsFirst(placements: Map<string, Placement>): Set<Placement> {
  const startOf = ({ session, through }: Placement) =>
    session.lines.find((line, at) => at > through && line.time !== undefined)?.time ?? Infinity;
  const byStart = [...placements.values()]
    .map((placement) => ({ placement, start: startOf(placement) }))
    .sort((a, b) => compare(a.start, b.start));

  const ordered = new Set<Placement>();
  for (const { placement } of byStart) {
    const line: Placement[] = [];
    let next: Placement | undefined = placement;
    for (; next && !ordered.has(next); next = next.parent && placements.get(next.parent.id)) {
      line.push(next);
    }
    for (const ancestor of line.reverse()) ordered.add(ancestor);
  }
  return ordered;
}

/** A shared message belongs to the session that wrote it or, failing that, to its first holder. */
function borrowedMessages(ordered: Placement[], overlaps: Overlaps): Map<string, string[]> {
  const copiedThrough = new Map(ordered.map(({ session, through }) => [session, through]));
  const isOwn = ({ session, at }: Holding) => at > (copiedThrough.get(session) ?? -1);

  const borrowed = new Map<string, string[]>();
  for (const holders of holdersOfShared([...copiedThrough.keys()], (line) =>
    overlaps.keyOf(line),
  )) {
    const readable = holders.filter(({ line }) => isSpoken(line) && !line.withdrawn);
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

  function place(session: LineageFacts): Placement {
    const claim = claims.get(session.id);
    const parent = claim && sessions.get(claim.parent);
    const shared = parent && overlaps.sharedEnd(session, parent);
    const through = shared?.child ?? throughResults(session, claim?.through ?? -1);
    return { session, claim, parent, through, leftAt: shared?.parent };
  }

  const ordered = [...parentsFirst(new Map(sorted.map((session) => [session.id, place(session)])))];
  const borrowed = borrowedMessages(ordered, overlaps);
  return new Map(
    ordered.map((placement) => {
      const { id } = placement.session;
      return [id, describe(placement, borrowed.get(id) ?? [], overlaps)];
    }),
  );
}

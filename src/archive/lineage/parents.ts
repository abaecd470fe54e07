// Gives each session at most one parent, from its recorded and inferred claims, with no cycles.
import {
  isDirected,
  isRecorded,
  isReplyLine,
  type Claim,
  type LineageFacts,
} from '../../model/lineage.ts';
import { append, DisjointSets } from '../../util/collections.ts';
import { standIn } from '../../util/ids.ts';
import { inferredClaims } from './inferred.ts';
import type { Overlaps } from './overlap.ts';

/** Records name a session by its own id, even where it is stored under a stand-in. */
function storedId(id: string, sessions: Map<string, LineageFacts>): string {
  return !sessions.has(id) && sessions.has(standIn(id)) ? standIn(id) : id;
}

/** The claims that the agent itself recorded, the best first. */
function recordedClaims(
  session: LineageFacts,
  predecessors: LineageFacts[],
  sessions: Map<string, LineageFacts>,
  overlaps: Overlaps,
): Claim[] {
  const { stamps, carriedId, lacksOwnId, plan } = session;
  const moves = predecessors
    .map((old): Claim => {
      const through = overlaps.sharedEnd(session, old)?.child ?? -1;
      return { parent: old.id, reason: 'continued-in', through };
    })
    .sort((a, b) => b.through - a.through);

  // A stamp names the session that made a reply. One that passed the reply on is a nearer parent.
  const [stamp] = stamps;
  const [move] = moves;
  const isMoveNearer =
    stamp && move && move.parent !== stamp.parent && move.through >= stamp.through;
  const claims = isMoveNearer ? [...moves, ...stamps] : [...stamps, ...moves];
  if (carriedId && (!lacksOwnId || sessions.has(carriedId.parent))) claims.push(carriedId);
  if (plan?.id !== undefined) claims.push({ parent: plan.id, reason: 'plan-path', through: -1 });
  return claims
    .map((claim) => ({ ...claim, parent: storedId(claim.parent, sessions) }))
    .filter(({ parent }) => parent !== session.id);
}

/**
 * An unmarked copy inherits stamps and plan prompts, which then name its grandparent. The inferred
 * parent wins if it accounts for lines past those.
 */
function overridesRecorded(
  inferred: Claim,
  recorded: Claim,
  { lines, plan }: LineageFacts,
): boolean {
  if (inferred.parent === recorded.parent || recorded.reason === 'continued-in') return false;
  if (recorded.reason === 'plan-path') return inferred.through >= (plan?.at ?? 0);
  return lines.slice(recorded.through + 1, inferred.through + 1).some(isReplyLine);
}

function inOrderOfTrust(session: LineageFacts, recorded: Claim[], inferred: Claim[]): Claim[] {
  const [written] = recorded;
  const [deepest, ...others] = inferred;
  return written && deepest && overridesRecorded(deepest, written, session)
    ? [deepest, ...recorded, ...others]
    : [...recorded, ...inferred];
}

function weakness({ reason }: Claim): number {
  return isRecorded(reason) ? 0 : isDirected(reason) ? 1 : 2;
}

/** `sessions` must be in a fixed order, which decides where a cycle is broken. */
export function chooseParents(
  sessions: Map<string, LineageFacts>,
  overlaps: Overlaps,
): Map<string, Claim> {
  const predecessors = new Map<string, LineageFacts[]>();
  for (const session of sessions.values()) {
    for (const successor of session.continuedIn)
      append(predecessors, storedId(successor, sessions), session);
  }
  const recorded = new Map<string, Claim[]>();
  for (const [id, session] of sessions)
    recorded.set(id, recordedClaims(session, predecessors.get(id) ?? [], sessions, overlaps));
  const inferred = inferredClaims([...sessions.values()], recorded);
  const candidates = [...sessions].flatMap(([id, session]) => {
    const claims = inOrderOfTrust(session, recorded.get(id) ?? [], inferred.get(id) ?? []);
    return claims.map((claim, choice) => ({ id, claim, choice }));
  });
  candidates.sort((a, b) => a.choice - b.choice || weakness(a.claim) - weakness(b.claim));

  const trees = new DisjointSets();
  const parents = new Map<string, Claim>();
  for (const { id, claim } of candidates) {
    if (!parents.has(id) && trees.join(id, claim.parent)) parents.set(id, claim);
  }
  return parents;
}

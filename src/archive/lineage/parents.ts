// From competing claims to at most one parent a session, with no cycles.
import {
  isDirected,
  isRecorded,
  isReplyLine,
  type Claim,
  type LineageFacts,
} from '../../model/lineage.ts';
import { DisjointSets } from '../../util/collections.ts';
import { inferredClaims } from './inferred.ts';
import type { Overlaps } from './overlap.ts';
import { recordedClaims } from './recorded.ts';

/** A plain copy inherits stamps and plan prompts, which then name its grandparent. */
function reachesPast(inferred: Claim, recorded: Claim, { lines, plan }: LineageFacts): boolean {
  if (inferred.parent === recorded.parent || recorded.reason === 'continued-in') return false;
  if (recorded.reason === 'plan-path') return inferred.through >= (plan?.at ?? 0);
  return lines.slice(recorded.through + 1, inferred.through + 1).some(isReplyLine);
}

function inOrderOfTrust(session: LineageFacts, recorded: Claim[], inferred: Claim[]): Claim[] {
  const [written] = recorded;
  const [deepest, ...others] = inferred;
  return written && deepest && reachesPast(deepest, written, session)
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
  const recorded = recordedClaims(sessions, overlaps);
  const inferred = inferredClaims([...sessions.values()], recorded);
  const candidates = [...sessions]
    .flatMap(([id, session]) =>
      inOrderOfTrust(session, recorded.get(id) ?? [], inferred.get(id) ?? []).map(
        (claim, choice) => ({ id, claim, choice }),
      ),
    )
    .sort((a, b) => a.choice - b.choice || weakness(a.claim) - weakness(b.claim));

  const trees = new DisjointSets();
  const parents = new Map<string, Claim>();
  for (const { id, claim } of candidates) {
    if (!parents.has(id) && trees.join(id, claim.parent)) parents.set(id, claim);
  }
  return parents;
}

// Parents that the agent wrote down.
import type { Claim, LineageFacts, RecordedReason } from '../../model/lineage.ts';
import { append } from '../../util/collections.ts';
import type { Overlaps } from './overlap.ts';

type Recorded = Claim<RecordedReason>;

function carriedClaims(session: LineageFacts, present: Map<string, LineageFacts>): Recorded[] {
  const { carriedId, lacksOwnId } = session;
  return !carriedId || (lacksOwnId && !present.has(carriedId.parent)) ? [] : [carriedId];
}

function planClaims({ plan }: LineageFacts): Recorded[] {
  return plan?.id === undefined ? [] : [{ parent: plan.id, reason: 'plan-path', through: -1 }];
}

/** Each session's recorded claims, the best first. */
export function recordedClaims(
  sessions: Map<string, LineageFacts>,
  overlaps: Overlaps,
): Map<string, Recorded[]> {
  const predecessors = new Map<string, LineageFacts[]>();
  for (const session of sessions.values()) {
    for (const successor of session.continuedIn) append(predecessors, successor, session);
  }

  function claimsOf(session: LineageFacts): Recorded[] {
    const { stamps } = session;
    const moves = (predecessors.get(session.id) ?? [])
      .map((old): Recorded => {
        const through = overlaps.sharedEnd(session, old)?.child ?? -1;
        return { parent: old.id, reason: 'continued-in', through };
      })
      .sort((a, b) => b.through - a.through);

    // A stamp names who made a reply. The session that passed it on unchanged is the nearer one.
    const [stamp] = stamps;
    const [move] = moves;
    const isMoveNearer =
      stamp && move && move.parent !== stamp.parent && move.through >= stamp.through;
    return [
      ...(isMoveNearer ? [...moves, ...stamps] : [...stamps, ...moves]),
      ...carriedClaims(session, sessions),
      ...planClaims(session),
    ].filter(({ parent }) => parent !== session.id);
  }

  return new Map([...sessions].map(([id, session]) => [id, claimsOf(session)]));
}

// Infers the parents that no record names. A session descends from whichever session wrote the last
// message that it copied. No two sessions are compared whole.
import {
  isDirected,
  isReplyLine,
  type Claim,
  type InferredReason,
  type LineageFacts,
} from '../../model/lineage.ts';
import { compare } from '../../util/collections.ts';
import { copiesOfShared, type LineCopy } from './overlap.ts';

type Inferred = Claim<InferredReason>;

/** Negative when `a` looks more like the original than `b`. */
type Test = (a: LineCopy, b: LineCopy) => number;

function prefer(has: (copy: LineCopy, other: LineCopy) => boolean): Test {
  return (a, b) => Number(has(b, a)) - Number(has(a, b));
}

/** Queue records are not copied, so a session with an earlier one already existed at this line. */
function hadQueueRecord({ session, line }: LineCopy): boolean {
  return (session.firstQueuedAt ?? Infinity) <= (line.time ?? -Infinity);
}

/** The tests that can tell an original from its copy, strongest first. */
const TESTS: [InferredReason, Test][] = [
  [
    'earlier-replies',
    prefer((a, b) => isReplyLine(a.line) && (a.line.time ?? Infinity) < (b.line.time ?? -Infinity)),
  ],
  ['queue-lines', prefer(hadQueueRecord)],
  ['background-copy', prefer(({ line }) => !line.background)],
  // A session with fewer messages before the line is no prefix, but a copy that left some out.
  [
    'prefix',
    prefer((a, b) => !a.nextMessage && !!b.nextMessage && a.messagesBefore >= b.messagesBefore),
  ],
];

function decidingTest(a: LineCopy, b: LineCopy): (typeof TESTS)[number] | undefined {
  return TESTS.find(([, test]) => test(a, b) !== 0);
}

const byTests: Test = (a, b) => decidingTest(a, b)?.[1](a, b) ?? 0;

/** Breaks a tie in the same way at every run. Unlike the tests, it proves nothing. */
function byLikelihood(a: LineCopy, b: LineCopy): number {
  return (
    b.messagesBefore - a.messagesBefore ||
    compare(a.nextMessage?.time ?? Infinity, b.nextMessage?.time ?? Infinity) ||
    compare(a.session.id, b.session.id)
  );
}

function reasonToPrefer(a: LineCopy, b: LineCopy): InferredReason {
  const [reason, test] = decidingTest(a, b) ?? [];
  return reason && test && test(a, b) < 0 ? reason : 'shared-history';
}

/** A fork's file opens with its own queue record, so replies older than that record are copies. */
function lastReplyOlderThanQueue({ lines, opensWithQueue, firstQueuedAt }: LineageFacts): number {
  if (!opensWithQueue || firstQueuedAt === undefined) return -1;
  let last = -1;
  for (const [at, line] of lines.entries()) {
    if (!isReplyLine(line) || line.time === undefined) continue;
    if (line.time >= firstQueuedAt) break;
    last = at;
  }
  return last;
}

/** An index into each session's lines. */
type LastLines = Map<LineageFacts, number>;

function isPast({ session, at }: LineCopy, lastLines: LastLines): boolean {
  return at > (lastLines.get(session) ?? -1);
}

function advance(lastLines: LastLines, copy: LineCopy): void {
  if (isPast(copy, lastLines)) lastLines.set(copy.session, copy.at);
}

class Inference {
  /** The last line of each session that is certainly a copy. */
  readonly #proven: LastLines = new Map();
  /** The last line of each session that was credited to another, if only to break a tie. */
  readonly #attributed: LastLines = new Map();
  /** Sessions whose parent is recorded in a way that a copy of them would not inherit. */
  readonly #withOwnParent = new Set<LineageFacts>();
  /** The copies that a writer only tied with. It may have got its older lines from their sessions. */
  readonly #ties = new Map<LineageFacts, LineCopy[]>();
  readonly #claims = new Map<LineageFacts, Map<string, Inferred>>();

  constructor(sessions: LineageFacts[], recorded: Map<string, Claim[]>) {
    for (const session of sessions) {
      const claims = recorded.get(session.id) ?? [];
      if (claims.some(({ reason }) => reason === 'continued-in' || reason === 'carried-id')) {
        this.#withOwnParent.add(session);
      }
      const ends = claims.map(({ through }) => through);
      this.#proven.set(session, Math.max(lastReplyOlderThanQueue(session), ...ends));
    }
  }

  /** Decides which session wrote a line, and gives the others a claim to descend from that one. */
  attribute(copies: LineCopy[]): void {
    const candidates = copies.filter((copy) => isPast(copy, this.#proven));
    const author = this.#likeliest(candidates.length > 0 ? candidates : copies);
    const ties = candidates.filter((other) => other !== author && byTests(author, other) >= 0);
    const isCertain = candidates.length > 0 && ties.length === 0;
    const sessions = new Set(copies.map(({ session }) => session));

    for (const copy of copies) {
      if (copy === author) continue;
      const { session, at } = copy;
      const reason = isCertain ? reasonToPrefer(author, copy) : 'shared-history';
      advance(this.#attributed, copy);
      if (isDirected(reason)) advance(this.#proven, copy);
      const mayBeIndirect = this.#ties.get(session)?.some((tie) => sessions.has(tie.session));
      this.#claim(session, {
        parent: author.session.id,
        reason: mayBeIndirect ? 'shared-history' : reason,
        through: at,
      });
    }
    if (candidates.length > 0) this.#ties.set(author.session, ties);
  }

  claimsOf(session: LineageFacts): Inferred[] {
    return [...(this.#claims.get(session)?.values() ?? [])].sort((a, b) => b.through - a.through);
  }

  #likeliest(copies: LineCopy[]): LineCopy {
    const isUnattributed = prefer((copy) => isPast(copy, this.#attributed));
    const hasOwnParent = prefer(({ session }) => this.#withOwnParent.has(session));
    const order: Test = (a, b) =>
      byTests(a, b) || isUnattributed(a, b) || hasOwnParent(a, b) || byLikelihood(a, b);
    return copies.reduce((a, b) => (order(a, b) <= 0 ? a : b));
  }

  #claim(session: LineageFacts, claim: Inferred): void {
    const claims = this.#claims.get(session) ?? new Map<string, Inferred>();
    const earlier = claims.get(claim.parent) ?? claim;
    claims.set(claim.parent, {
      parent: claim.parent,
      reason: isDirected(earlier.reason) ? earlier.reason : claim.reason,
      through: Math.max(earlier.through, claim.through),
    });
    this.#claims.set(session, claims);
  }
}

function newestFirst(groups: LineCopy[][]): LineCopy[][] {
  return groups
    .map((copies) => ({
      copies,
      time: copies.reduce((time, { line }) => Math.min(time, line.time ?? Infinity), Infinity),
      at: copies.reduce((deepest, { at }) => Math.max(deepest, at), 0),
    }))
    .sort((a, b) => compare(b.time, a.time) || b.at - a.at)
    .map(({ copies }) => copies);
}

/** Each session's inferred claims, the one that explains most of its history first. */
export function inferredClaims(
  sessions: LineageFacts[],
  recorded: Map<string, Claim[]>,
): Map<string, Inferred[]> {
  const inference = new Inference(sessions, recorded);
  // Matched by uuid alone: a fork that gives lines new uuids counts as the writer of those.
  const shared = copiesOfShared(sessions, ({ uuid }) => uuid);
  for (const copies of newestFirst(shared)) inference.attribute(copies);
  return new Map(sessions.map((session) => [session.id, inference.claimsOf(session)]));
}

// Parents that nobody wrote down. Each shared line was first written by one of its holders, and a
// session descends from whoever wrote the last line it copied. No two sessions are compared whole.
import {
  isDirected,
  isReplyLine,
  type Claim,
  type InferredReason,
  type LineageFacts,
} from '../../model/lineage.ts';
import { compare } from '../../util/collections.ts';
import { holdersOfShared, newestFirst, type Holding } from './holders.ts';

type Inferred = Claim<InferredReason>;

/** Negative when `a` looks more like the original than `b`. */
type Test = (a: Holding, b: Holding) => number;

function prefer(has: (holding: Holding, other: Holding) => boolean): Test {
  return (a, b) => Number(has(b, a)) - Number(has(a, b));
}

function wasQueueing({ session, line }: Holding): boolean {
  return (session.firstQueuedAt ?? Infinity) <= (line.time ?? -Infinity);
}

/** The tests that can tell an original from its copy, strongest first. */
const TESTS: [InferredReason, Test][] = [
  [
    'earlier-replies',
    prefer((a, b) => isReplyLine(a.line) && (a.line.time ?? Infinity) < (b.line.time ?? -Infinity)),
  ],
  ['queue-lines', prefer(wasQueueing)],
  ['background-copy', prefer(({ line }) => !line.background)],
  // With a shorter front it is no prefix, but a copy that left something out.
  ['prefix', prefer((a, b) => !a.next && !!b.next && a.front >= b.front)],
];

function byTests(a: Holding, b: Holding): number {
  for (const [, test] of TESTS) {
    const order = test(a, b);
    if (order !== 0) return order;
  }
  return 0;
}

/** Settles ties the same way every time. It proves nothing. */
function byLikelihood(a: Holding, b: Holding): number {
  return (
    b.front - a.front ||
    compare(a.next?.time ?? Infinity, b.next?.time ?? Infinity) ||
    compare(a.session.id, b.session.id)
  );
}

function reasonToPrefer(a: Holding, b: Holding): InferredReason {
  const [reason, test] = TESTS.find(([, test]) => test(a, b) !== 0) ?? [];
  return reason && test && test(a, b) < 0 ? reason : 'shared-history';
}

/** A fork's first queue line is written ahead of the copy, above replies that are older than it. */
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
type Marks = Map<LineageFacts, number>;

function isPast({ session, at }: Holding, marks: Marks): boolean {
  return at > (marks.get(session) ?? -1);
}

function advance(marks: Marks, holding: Holding): void {
  if (isPast(holding, marks)) marks.set(holding.session, holding.at);
}

class Inference {
  /** The last line of each session that is certainly a copy. */
  readonly #proven: Marks = new Map();
  /** The last line of each that was put down to another session, if only to settle a tie. */
  readonly #conceded: Marks = new Map();
  /** Sessions with a recorded parent that a copy of them would not have inherited. */
  readonly #anchored = new Set<LineageFacts>();
  /** Those that a session beat only in a tie. It may have had its older lines through them. */
  readonly #rivals = new Map<LineageFacts, LineageFacts[]>();
  readonly #claims = new Map<LineageFacts, Map<string, Inferred>>();

  constructor(sessions: LineageFacts[], recorded: Map<string, Claim[]>) {
    for (const session of sessions) {
      const claims = recorded.get(session.id) ?? [];
      if (claims.some(({ reason }) => reason === 'continued-in' || reason === 'carried-id')) {
        this.#anchored.add(session);
      }
      const ends = claims.map(({ through }) => through);
      this.#proven.set(session, Math.max(lastReplyOlderThanQueue(session), ...ends));
    }
  }

  /** Decides who wrote one line, and gives its other holders a claim to descend from them. */
  attribute(holders: Holding[]): void {
    const suspects = holders.filter((holder) => isPast(holder, this.#proven));
    const author = this.#likeliest(suspects.length > 0 ? suspects : holders);
    const rivals = suspects.filter((other) => other !== author && byTests(author, other) >= 0);
    const isCertain = suspects.length > 0 && rivals.length === 0;
    const holding = new Set(holders.map(({ session }) => session));

    for (const holder of holders) {
      if (holder === author) continue;
      const { session, at } = holder;
      const reason = isCertain ? reasonToPrefer(author, holder) : 'shared-history';
      advance(this.#conceded, holder);
      if (isDirected(reason)) advance(this.#proven, holder);
      const mayBeSecondHand = this.#rivals.get(session)?.some((rival) => holding.has(rival));
      this.#claim(session, {
        parent: author.session.id,
        reason: mayBeSecondHand ? 'shared-history' : reason,
        through: at,
      });
    }
    if (suspects.length > 0)
      this.#rivals.set(
        author.session,
        rivals.map(({ session }) => session),
      );
  }

  claimsOf(session: LineageFacts): Inferred[] {
    return [...(this.#claims.get(session)?.values() ?? [])].sort((a, b) => b.through - a.through);
  }

  #likeliest(holders: Holding[]): Holding {
    const isUnattached = prefer((holder) => isPast(holder, this.#conceded));
    const isAnchored = prefer(({ session }) => this.#anchored.has(session));
    return holders.reduce((a, b) =>
      (byTests(a, b) || isUnattached(a, b) || isAnchored(a, b) || byLikelihood(a, b)) <= 0 ? a : b,
    );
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

/** Each session's inferred claims, the one that explains most of its history first. */
export function inferredClaims(
  sessions: LineageFacts[],
  recorded: Map<string, Claim[]>,
): Map<string, Inferred[]> {
  const inference = new Inference(sessions, recorded);
  // By plain uuid: a fork that renames its lines is the first writer of the new names.
  const shared = holdersOfShared(sessions, ({ uuid }) => uuid);
  for (const holders of newestFirst(shared)) inference.attribute(holders);
  return new Map(sessions.map((session) => [session.id, inference.claimsOf(session)]));
}

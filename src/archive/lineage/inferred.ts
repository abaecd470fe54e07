// Parents that nobody wrote down. Each shared line was first written by one of its holders, and a
// session descends from whoever wrote the last line it copied. No two sessions are compared whole.
import { compare } from '../../model/collections.ts';
import { isDirected, type Claim, type InferredReason } from './claim.ts';
import { isReplyLine, type LineageFacts } from './facts.ts';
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

class Inference {
  /** The last line of each session that is certainly a copy. */
  readonly #proven = new Map<LineageFacts, number>();
  /** The last line of each that was put down to another session, if only to settle a tie. */
  readonly #conceded = new Map<LineageFacts, number>();
  readonly #claims = new Map<LineageFacts, Map<string, Inferred>>();

  constructor(sessions: LineageFacts[], recorded: Map<string, Claim[]>) {
    for (const session of sessions) {
      const ends = (recorded.get(session.id) ?? []).map(({ through }) => through);
      this.#proven.set(session, Math.max(lastReplyOlderThanQueue(session), ...ends));
    }
  }

  /** Decides who wrote one line, and gives its other holders a claim to descend from them. */
  attribute(holders: Holding[]): void {
    const suspects = holders.filter(({ session, at }) => at > (this.#proven.get(session) ?? -1));
    const isUnattached = prefer(({ session, at }) => at > (this.#conceded.get(session) ?? -1));
    const author = (suspects.length > 0 ? suspects : holders).reduce((a, b) =>
      (byTests(a, b) || isUnattached(a, b) || byLikelihood(a, b)) <= 0 ? a : b,
    );
    const isCertain =
      suspects.length > 0 &&
      suspects.every((other) => other === author || byTests(author, other) < 0);

    for (const holder of holders) {
      if (holder === author) continue;
      const reason = isCertain ? reasonToPrefer(author, holder) : 'shared-history';
      this.#claim(holder.session, { parent: author.session.id, reason, through: holder.at });
    }
  }

  claimsOf(session: LineageFacts): Inferred[] {
    return [...(this.#claims.get(session)?.values() ?? [])].sort((a, b) => b.through - a.through);
  }

  #claim(session: LineageFacts, claim: Inferred): void {
    for (const ends of isDirected(claim.reason)
      ? [this.#conceded, this.#proven]
      : [this.#conceded]) {
      ends.set(session, Math.max(claim.through, ends.get(session) ?? -1));
    }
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

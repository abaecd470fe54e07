// Sorts sessions into circles: the sets within which anything is shared or named. Lineage and token
// counts never reach across circles, so each is worked out alone, and only when it changes.
import { crc32 } from 'node:zlib';
import { isMessageLine, type LineageFacts } from '../../model/lineage.ts';
import type { ReplyUsage } from '../../transcript/usage.ts';
import { DisjointSets, distinct, groupBy, sum } from '../../util/collections.ts';
import { standIn } from '../../util/ids.ts';

/**
 * Short hashes of all that could tie a session to another. Two that are equal by chance only make
 * a circle larger than it needs to be.
 */
export function tiesOf(lineage: LineageFacts, replies: ReplyUsage[]): Uint32Array {
  const { id, lines, stamps, carriedId, plan, continuedIn } = lineage;
  const named = [
    ...stamps.map(({ parent }) => parent),
    carriedId?.parent,
    plan?.id,
    ...continuedIn,
  ];
  const ties = distinct([
    id,
    ...distinct(named).flatMap((name) => [name, standIn(name)]),
    ...lines.flatMap((line) =>
      isMessageLine(line) || line.withdrawn || line.origin ? [line.uuid, line.origin] : [],
    ),
    ...replies.flatMap(({ marks }) => marks),
  ]);
  return Uint32Array.from(ties, (tie) => crc32(tie));
}

/** The ids in each circle, in the order given. */
export function circlesOf(ties: Map<string, Uint32Array>): string[][] {
  const ids = [...ties.keys()];
  // There are millions of ties. Each is packed with its session's index into one number, to be sorted.
  const packed = new Float64Array(sum(ties.values(), ({ length }) => length));
  // A power of two, so that dividing by it is exact.
  const room = 2 ** Math.ceil(Math.log2(ids.length));
  let end = 0;
  [...ties.values()].forEach((own, index) => {
    for (const tie of own) packed[end++] = tie * room + index;
  });

  const sets = new DisjointSets();
  let [lastTie, lastId] = [-1, ''];
  for (const number of packed.sort()) {
    const tie = Math.floor(number / room);
    const id = ids[number - tie * room] ?? '';
    if (tie === lastTie) sets.join(id, lastId);
    lastTie = tie;
    lastId = id;
  }
  return [...groupBy(ids, (id) => sets.find(id)).values()];
}

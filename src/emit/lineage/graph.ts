// A family as a git graph: a row for each point, and a lane for each session.
import type { Relative } from '../../archive/lineage/families.ts';
import {
  foldLine,
  type Fold,
  type Point,
  type PointKind,
  type PromptLine,
} from '../../archive/lineage/prompt-line.ts';
import { routes } from '../../model/routes.ts';
import { groupBy } from '../../util/collections.ts';
import { plural } from '../../util/format.ts';
import { detailOf, edgeWords } from './words.ts';

export interface GraphRow {
  kind: PointKind | 'fold' | 'session';
  lane: number;
  /** The lanes that start from this row. */
  forks: number[];
  route: string | undefined;
  label?: string | undefined;
  text: string;
  /** The facts after a session's title. */
  detail?: string;
  /** A session's edge to its parent is inferred. */
  isInferred?: boolean;
  /** The title of the row's session, where the rows of its forks have come in between. */
  resumes?: string | undefined;
}

const WORDS: Record<PointKind, { label?: string; counted: string }> = {
  prompt: { counted: 'prompt' },
  inherited: { label: 'Inherited', counted: 'inherited prompt' },
  rewound: { label: 'Rewound', counted: 'rewound prompt' },
  compaction: { label: 'Compacted', counted: 'compaction' },
  withdrawn: { label: 'Withdrawn', counted: 'withdrawn message' },
};

function describePoint(point: Point | Fold) {
  const route = routes.message(point.address);
  if (point.kind !== 'fold')
    return { kind: point.kind, route, label: WORDS[point.kind].label, text: point.text };
  const counts = Object.entries(WORDS).flatMap(([kind, { counted }]) => {
    const amount = point.counts[kind as PointKind];
    return amount ? plural(amount, counted) : [];
  });
  return { kind: point.kind, route, text: `… ${counts.join(', ')}` };
}

function describeSession(session: Relative, isPlaced: boolean) {
  const { id, title, state, parent } = session;
  const isInferred = parent?.evidence === 'inferred';
  return {
    kind: 'session' as const,
    route: state === 'present' ? routes.session(id) : undefined,
    label: parent ? edgeWords(parent).name + (isPlaced ? '' : ', point unknown') : undefined,
    text: title,
    detail: detailOf(session) + (isInferred ? ' · inferred' : ''),
    isInferred,
  };
}

/**
 * `nodes` is a section of a family, its top first. A fork's rows follow the point that it left, or
 * the end of its parent's line if that point is unknown.
 */
export function graphOf(nodes: Relative[], lineOf: (id: string) => PromptLine): GraphRow[] {
  const children = groupBy(nodes.slice(1), ({ parent }) => parent?.id);
  let lanes = 0;

  function rowsOf(session: Relative, isPlaced: boolean): GraphRow[] {
    const lane = lanes++;
    const own = children.get(session.id) ?? [];
    const wanted = new Set(own.map(({ parent }) => parent?.forkPoint));
    const line = foldLine(lineOf(session.id), (uuid) => wanted.has(uuid));
    const places = new Map<string | null | undefined, number>(
      line.flatMap((point, at) =>
        point.kind === 'fold' ? [] : point.forkPoints.map((uuid) => [uuid, at + 1] as const),
      ),
    );
    const placeOf = ({ parent }: Relative) => places.get(parent?.forkPoint);
    const leaving = groupBy(own, (fork) => placeOf(fork) ?? line.length);
    const stops = [describeSession(session, isPlaced), ...line.map(describePoint)];

    // Lanes are given out from the last fork to the first, so that no two lines cross.
    const rows: GraphRow[] = [];
    for (const [at, stop] of [...stops.entries()].reverse()) {
      const forks: number[] = [];
      for (const fork of leaving.get(at)?.toReversed() ?? []) {
        forks.push(lanes);
        rows.unshift(...rowsOf(fork, placeOf(fork) !== undefined || line.length === 0));
      }
      const resumes = leaving.has(at - 1) ? session.title : undefined;
      rows.unshift({ ...stop, lane, forks, resumes });
    }
    return rows;
  }

  return nodes.slice(0, 1).flatMap((top) => rowsOf(top, true));
}

/** The lines and points alone. Mermaid is given no text, so no prompt can change the drawing. */
export function toGitGraph(rows: GraphRow[]): string {
  const branchOf = (lane: number) => (lane === 0 ? 'main' : `s${lane}`);
  const types: Partial<Record<GraphRow['kind'], string>> = {
    session: 'HIGHLIGHT',
    compaction: 'HIGHLIGHT',
    rewound: 'REVERSE',
  };
  // family.css styles each point, and the line that leads to it, by these ids.
  const statements = rows.flatMap(({ kind, lane, forks, isInferred }, at) => [
    `checkout ${branchOf(lane)}`,
    `commit id:"${kind}-${at}${forks.length > 0 ? '-left' : ''}${isInferred ? '-inferred' : ''}" type:${types[kind] ?? 'NORMAL'}`,
    ...forks.map((fork) => `branch ${branchOf(fork)} order: ${fork}`),
  ]);
  return ['gitGraph TB:', ...statements].join('\n');
}

// A session as a line of its prompts, for the family's graph. Long runs are folded here, since
// every session's line is held in memory.
import type { MessageAddress } from '../../model/routes.ts';
import type { Item, Turn } from '../../model/transcript.ts';
import { excerptOf } from '../../transcript/title.ts';
import { cleanText, shorten } from '../../util/text.ts';
import type { SessionReading } from '../summary.ts';

export type PointKind = 'prompt' | 'inherited' | 'rewound' | 'compaction' | 'withdrawn';

export interface Point {
  kind: PointKind;
  address: MessageAddress;
  /** The start of a prompt. Empty for a compaction and for what was withdrawn. */
  text: string;
  /** The uuids of the fork points that lie between this point and the next. */
  forkPoints: string[];
}

/** A run of points that are only counted. Its address is the first one's. */
export interface Fold {
  kind: 'fold';
  address: MessageAddress;
  counts: Partial<Record<PointKind, number>>;
}

export type PromptLine = (Point | Fold)[];

const TEXT_LENGTH = 110;
/** A line of up to this many points is not folded. */
const SHORT_LINE = 8;
const KEPT_AT_EACH_END = 2;
/** Further rewinds and compactions are counted in the folds. */
const MOST_MARKS = 6;

function foldOf(run: PromptLine): PromptLine {
  const [first, second] = run;
  if (!first || !second) return run;
  const counts: Fold['counts'] = {};
  for (const point of run) {
    const own = point.kind === 'fold' ? point.counts : { [point.kind]: 1 };
    for (const [kind, amount] of Object.entries(own) as [PointKind, number][])
      counts[kind] = (counts[kind] ?? 0) + amount;
  }
  return [{ kind: 'fold', address: first.address, counts }];
}

/** Folds all but the ends, the first rewinds and compactions, and each fork point and its successor. */
export function foldLine(line: PromptLine, isForkPoint: (uuid: string) => boolean): PromptLine {
  if (line.length <= SHORT_LINE) return line;
  const isLeft = (point?: Point | Fold) =>
    point?.kind !== 'fold' && point?.forkPoints.some(isForkPoint);
  const marks = line.filter(
    ({ kind }, at) => kind === 'compaction' || (kind === 'rewound' && line[at - 1]?.kind !== kind),
  );
  const kept = new Set([
    ...line.slice(0, KEPT_AT_EACH_END),
    ...line.slice(-KEPT_AT_EACH_END),
    ...marks.slice(0, MOST_MARKS),
    ...line.filter((point, at) => isLeft(point) || isLeft(line[at - 1])),
  ]);
  const run: PromptLine = [];
  const folded: PromptLine = [];
  for (const point of line) {
    if (point.kind !== 'fold' && kept.has(point)) folded.push(...foldOf(run.splice(0)), point);
    else run.push(point);
  }
  return folded;
}

function kindOf(item: Item, { abandoned }: Turn): PointKind | undefined {
  if (abandoned?.kind === 'resubmit') return undefined;
  if (item.kind === 'prompt' && !item.midTurn) return abandoned ? 'rewound' : 'prompt';
  if (item.kind !== 'notice') return undefined;
  if (item.notice === 'compaction') return 'compaction';
  return item.mayBePrompt ? 'withdrawn' : undefined;
}

/** `forkPoints` are the uuids of the messages at which other sessions left this one. */
export function promptLineOf(reading: SessionReading, forkPoints: Set<string>): PromptLine {
  const { transcript, addresses, lastInheritedLine } = reading;
  const items = new Map<MessageAddress, Item>();
  const byLine = new Map<number, Point>();
  for (const turn of transcript.main.turns) {
    for (const item of turn.items) {
      const kind = kindOf(item, turn);
      const address = addresses.get(item);
      if (!kind || !address || byLine.has(item.line)) continue;
      items.set(address, item);
      byLine.set(item.line, { kind, address, text: '', forkPoints: [] });
    }
  }

  // An inherited point is drawn on an ancestor's line, and here only if a fork left from it.
  const shown = new Set<Point>();
  let latest: Point | undefined;
  transcript.records.forEach(({ uuid }, line) => {
    const point = byLine.get(line);
    // A withdrawn prompt looks the same as the withdrawn results that follow it.
    const isRepeat =
      point?.kind === 'withdrawn' && latest?.kind === 'withdrawn' && shown.has(latest);
    if (point && !isRepeat) {
      latest = point;
      if (line > lastInheritedLine) shown.add(point);
      else if (point.kind === 'prompt') point.kind = 'inherited';
    }
    if (!latest || !uuid || !forkPoints.has(uuid)) return;
    latest.forkPoints.push(uuid);
    shown.add(latest);
  });

  // Excerpts are slow to make, so only the points that are kept get one.
  return foldLine([...shown], () => true).map((point) => {
    const item = items.get(point.address);
    if (point.kind === 'fold' || item?.kind !== 'prompt') return point;
    return { ...point, text: shorten(cleanText(excerptOf(item)), TEXT_LENGTH) };
  });
}

// A tree of turns, not of records: parallel calls and progress records fork the chain all the time.
import type { Agent } from '../agents/agent.ts';
import { REWIND, textOf, type StoredRecord } from '../model/records.ts';
import type { Turn } from '../model/transcript.ts';
import { groupBy } from '../util/collections.ts';

interface TurnNode {
  turn: Turn;
  /** Its prompt, a rewind, or the first record of a reply that was tried more than once. */
  opener: StoredRecord | undefined;
  parent: TurnNode | undefined;
  children: TurnNode[];
  /** Once the tree is complete, `answered` and `lastLine` cover the turns below this one too. */
  answered: boolean;
  lastLine: number;
}

interface TurnTree {
  turns: Turn[];
  /** Each record's turn. A prompt that only replays an earlier one has none. */
  turnOf: Map<StoredRecord, Turn>;
  /** The turn that each turn followed. */
  parentOf: Map<Turn, Turn | undefined>;
  rewinds: string[];
}

function newNode(parent?: TurnNode, opener?: StoredRecord): TurnNode {
  const node = { turn: { items: [] }, opener, parent, children: [], answered: false, lastLine: -1 };
  parent?.children.push(node);
  return node;
}

function markAbandoned(nodes: TurnNode[]): string[] {
  for (const { parent, answered, lastLine } of nodes.toReversed()) {
    if (!parent) continue;
    parent.answered ||= answered;
    parent.lastLine = Math.max(parent.lastLine, lastLine);
  }
  const rewinds: string[] = [];
  for (const { turn, children } of nodes) {
    const latest = children.reduce((line, child) => Math.max(line, child.lastLine), -1);
    const liveIndex = children.findIndex((child) => child.lastLine === latest);
    children.forEach((child, index) => {
      const branch = child.opener?.uuid ?? '';
      // An unanswered prompt after the live one is a queued message with a stale parent.
      const wasLeft = index < liveIndex || (index > liveIndex && child.answered);
      if (wasLeft && child.answered) rewinds.push(branch);
      const kind = child.answered ? 'rewind' : 'resubmit';
      child.turn.abandoned = turn.abandoned ?? (wasLeft ? { kind, branch } : undefined);
    });
  }
  return rewinds;
}

/** The replies that answer the same prompt as another reply. */
function retriesIn(records: StoredRecord[]): Set<StoredRecord> {
  const replies = records.filter(({ opensReply }) => opensReply);
  const byPrompt = [...groupBy(replies, ({ parentUuid }) => parentUuid).values()];
  return new Set(byPrompt.filter(({ length }) => length > 1).flat());
}

export function buildTurnTree(
  agent: Agent,
  records: StoredRecord[],
  prompts: Set<StoredRecord>,
): TurnTree {
  const root = newNode();
  const nodes = [root];
  const turnOf = new Map<StoredRecord, Turn>();
  const nodeOf = new Map<string, TurnNode>();
  const caveats = new Set<string>();
  const openings = new Map<string, TurnNode>();
  const retries = retriesIn(records);
  let latest = root;

  const baseOf = (record: StoredRecord): TurnNode => {
    if (record.type === REWIND)
      return record.parentUuid === undefined ? root : (nodeOf.get(record.parentUuid) ?? latest);
    const isBoundary = record.subtype === 'compact_boundary';
    if (!record.message && !isBoundary) return latest;
    const parent = isBoundary ? record.logicalParentUuid : record.parentUuid;
    if (parent !== undefined) return nodeOf.get(parent) ?? latest;
    const followsPlanning = agent.handsOverPlan(textOf(record.message?.content));
    return prompts.has(record) && !followsPlanning ? root : latest;
  };

  records.forEach((record, line) => {
    let node = baseOf(record);
    // Old versions name one caveat record as the parent of many prompts, which are no branches.
    if (record.parentUuid && caveats.has(record.parentUuid)) nodeOf.delete(record.parentUuid);
    let isReplay = false;
    if (prompts.has(record)) {
      const opening = `${record.timestamp ?? line}/${textOf(record.message?.content)}`;
      const earlier = openings.get(opening);
      isReplay = earlier?.parent === node;
      node = earlier && isReplay ? earlier : newNode(node, record);
      if (!isReplay) nodes.push(node);
      openings.set(opening, node);
    } else if (retries.has(record) || record.type === REWIND) {
      node = newNode(node, record);
      nodes.push(node);
    }
    if (!isReplay) turnOf.set(record, node.turn);
    if (record.uuid) nodeOf.set(record.uuid, node);
    if (record.uuid && agent.isBoilerplate(record)) caveats.add(record.uuid);
    if (record.message ?? record.type === REWIND) node.lastLine = line;
    node.answered ||= agent.isReply(record);
    latest = node;
  });

  const parentOf = new Map(nodes.map(({ turn, parent }) => [turn, parent?.turn]));
  return { rewinds: markAbandoned(nodes), turns: [...parentOf.keys()], turnOf, parentOf };
}

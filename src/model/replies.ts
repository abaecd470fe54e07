// Tells which records make up one reply. They share a message id, but some gateways give every
// reply the same one.
import { distinct, groupBy, runsOf, sum } from '../util/collections.ts';
import { asNumber, asString } from '../util/json.ts';
import { blocksOf, holdsResult, inlineSubagents, keyOf, type StoredRecord } from './records.ts';

/** An assistant record, with how many prompts and how many user records of any kind precede it. */
interface Line {
  record: StoredRecord;
  turn: number;
  step: number;
}

/** Lines with no user record between them. A reply that makes parallel calls can span several. */
type Stretch = [Line, ...Line[]];

/** The size of the request that the record answers, or 0 if that is not recorded. */
export function requestSizeOf({ message }: StoredRecord): number {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } =
    message?.usage ?? {};
  return sum(
    [input_tokens, cache_read_input_tokens, cache_creation_input_tokens],
    (tokens) => asNumber(tokens) ?? 0,
  );
}

/** What each block is known by in a copy: a call by its id, and any other by its words. */
export function blockMarksOf(record: StoredRecord): string[] {
  return blocksOf(record).map(({ id, text, thinking }) =>
    (asString(id ?? text ?? thinking) ?? '').trim(),
  );
}

function linesOf(thread: StoredRecord[]): Line[] {
  let [turn, step] = [0, 0];
  return thread.flatMap((record) => {
    if (record.type === 'assistant' && record.message) return { record, turn, step };
    if (record.type !== 'user' && !record.withdrawn) return [];
    step += 1;
    if (record.message && !record.isMeta && !holdsResult(record)) turn += 1;
    return [];
  });
}

/** Some gateways give the counts only on a reply's last line. */
function sizeOf(stretch: Stretch): number {
  return requestSizeOf((stretch.at(-1) ?? stretch[0]).record);
}

function sizesDiffer(stretches: Stretch[]): boolean {
  return distinct(stretches.map(sizeOf).filter(Boolean)).length > 1;
}

/** Whether the stretches that share an id are more than one reply. */
function areSeveral(stretches: Stretch[], isOnlyId: boolean): boolean {
  const [first, ...later] = stretches;
  if (!first || later.length === 0) return false;
  if (sizesDiffer(stretches)) return true;
  // One reply seldom speaks again after a call's result, and then other replies stand beside it.
  const opensWithWords = ([{ record }]: Stretch) => blocksOf(record)[0]?.type !== 'tool_use';
  if (isOnlyId && later.some(opensWithWords)) return true;
  // After another prompt, only a replay of the same blocks is the same reply.
  const lines = stretches.flat();
  const inFirstTurn = lines.filter(({ turn }) => turn === first[0].turn);
  const countBlocks = (some: Line[]) =>
    new Set(some.flatMap(({ record }) => blockMarksOf(record))).size;
  return inFirstTurn.length < lines.length && countBlocks(inFirstTurn) < countBlocks(lines);
}

/** Each request is larger than the last, so where sizes are recorded, equal ones mean one reply. */
function repliesAmong(stretches: Stretch[]): Line[][] {
  if (!sizesDiffer(stretches)) return stretches;
  const requestOf = (stretch: Stretch) => `${stretch[0].turn}/${sizeOf(stretch)}`;
  return runsOf(stretches, requestOf).map((run) => run.flat());
}

/**
 * An id for each assistant record's reply, by the record's key. It is the message id, unless the
 * records show that several replies have that. `records` may hold subagents' records too.
 */
export function replyIdsOf(records: StoredRecord[]): Map<string, string> {
  const main = records.filter(({ isSidechain }) => !isSidechain);
  const uses = [main, ...inlineSubagents(records).values()].flatMap((thread) => {
    const byId = groupBy(linesOf(thread), ({ record }) => record.message?.id);
    return [...byId].flatMap(([id, lines]) => {
      const stretches = runsOf(lines, ({ step }) => step);
      return id === undefined ? [] : { id, stretches, isOnlyId: byId.size === 1 };
    });
  });
  const reused = new Set(
    uses.flatMap(({ id, stretches, isOnlyId }) => (areSeveral(stretches, isOnlyId) ? id : [])),
  );

  const ids = new Map<string, string>();
  for (const { id, stretches } of uses) {
    for (const reply of reused.has(id) ? repliesAmong(stretches) : [stretches.flat()]) {
      const keys = reply.map(({ record }) => keyOf(record));
      for (const key of keys) ids.set(key, reused.has(id) ? `${id}/${keys[0] ?? ''}` : id);
    }
  }
  return ids;
}

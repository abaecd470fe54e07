// Finds the other records that repeat a withdrawn record or depend on it, and must go with it.
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../agents/agent.ts';
import { callsIn, type StoredCall } from '../agents/calls.ts';
import { delegationOf, pathsOf } from '../model/actions.ts';
import { blocksOf, keyOf, textOf, unwrap, type StoredRecord } from '../model/records.ts';
import { distinct, groupBy } from '../util/collections.ts';
import { asString, type JsonObject } from '../util/json.ts';
import { normalisePath } from '../util/paths.ts';
import type { Tombstone } from './layout.ts';

/** A shorter text, such as "yes", occurs too often for a match to show that a record is a copy. */
const DISTINCTIVE_LENGTH = 12;

export function distinctive(texts: string[]): string[] {
  return distinct(texts).filter(({ length }) => length >= DISTINCTIVE_LENGTH);
}

export function collapseSpaces(texts: (string | undefined)[]): string[] {
  return texts.map((text = '') => text.replace(/\s+/g, ' ').trim()).filter(Boolean);
}

/** What was said, thought, queued or returned, in a form that can be looked for in other records. */
export function textsOf(record: StoredRecord): string[] {
  const { content, attachment, customTitle } = unwrap(record);
  const inBlocks = blocksOf(record).map(
    (block) => asString(block.text ?? block.thinking) ?? textOf(block.content),
  );
  return collapseSpaces([...inBlocks, textOf(content ?? attachment?.prompt), customTitle]);
}

/** A slash or shell command as the line that was typed, and as the part after its name. */
export function commandIn(
  agent: Agent,
  record: StoredRecord,
): { line: string; rest: string } | undefined {
  for (const part of agent.partsOf(unwrap(record))) {
    const [rest = ''] = collapseSpaces([part.text]);
    if (part.kind === 'command') return { line: `${part.name} ${rest}`.trim(), rest };
    if (part.kind === 'notice' && part.notice === 'shell' && rest)
      return { line: `!${rest}`, rest };
  }
  return undefined;
}

function callBlocks(record: StoredRecord): JsonObject[] {
  return blocksOf(record).filter((block) => block.type === 'tool_use' && block.id);
}

/**
 * The records with a result or a repeat of a call in `callers`. Some formats reuse call ids, so
 * inputs are compared too.
 */
export function answersTo(callers: StoredRecord[], records: StoredRecord[]): StoredRecord[] {
  const calls = groupBy(callers.flatMap(callBlocks), ({ id }) => id);
  // A result can come before its call.
  const open = new Set<unknown>(calls.keys());
  return records.filter((record) => {
    const repeats = callBlocks(record).filter((call) => {
      const isSame = calls.get(call.id)?.some((one) => isDeepStrictEqual(one.input, call.input));
      if (isSame) open.add(call.id);
      else open.delete(call.id);
      return isSame;
    });
    return repeats.length > 0 || blocksOf(record).some(({ tool_use_id }) => open.has(tool_use_id));
  });
}

/** The asides of these replies: reasoning or a refusal, which is stored just before its reply. */
export function asidesBefore(replies: Set<string>, records: StoredRecord[]): StoredRecord[] {
  return records.filter((record, at) => {
    const next = records[at + 1];
    const isAside =
      record.key?.startsWith('aside/') &&
      record.type === 'assistant' &&
      callBlocks(record).length === 0;
    return isAside && next?.type === 'assistant' && replies.has(keyOf(next));
  });
}

/** Recognises what repeats the given records, or only makes sense with them. */
export function copyFinder(
  agent: Agent,
  withdrawn: StoredRecord[],
  replyIds: Map<string, string>,
): (record: StoredRecord) => boolean {
  const ids = new Set<unknown>(
    callsIn(agent, withdrawn).flatMap(({ id, action }) => [
      id,
      action.taskId,
      delegationOf(action).subagent,
    ]),
  );
  const commandUuids = new Set(
    withdrawn.flatMap((record) => (commandIn(agent, record) && record.uuid) ?? []),
  );
  // Expansions are left out, since every use of a skill or a command is given the same one.
  const originals = withdrawn.filter((record) => !agent.dependenceOf(record).isExpansion);
  const commands = originals
    .flatMap((record) => commandIn(agent, record) ?? [])
    .filter(({ rest }) => rest);
  // A title, a summary or a queued copy may have these words without the tags around them.
  const spoken = originals.flatMap((record) => wordsIn(agent, record));
  const long = distinctive([
    ...originals.flatMap(textsOf),
    ...spoken,
    ...commands.map(({ line }) => line),
  ]);

  // Results are left out, since parallel calls often return the same words at the same time.
  const messages = originals.filter(
    (record) => !blocksOf(record).some(({ tool_use_id }) => tool_use_id),
  );
  const momentOf = (record: StoredRecord) =>
    replyIds.get(keyOf(record)) ?? record.timestamp ?? keyOf(record);
  const repeats = new Set(
    messages.flatMap((record) => textsOf(record).map((text) => `${momentOf(record)}/${text}`)),
  );
  const typed = new Set([
    ...messages.filter(({ type }) => type !== 'assistant').flatMap(textsOf),
    ...spoken,
    ...commands.flatMap(({ line, rest }) => [line, rest]),
  ]);

  return (record) => {
    const texts = textsOf(record);
    const [first = ''] = texts;
    const { reportsOn, followsCommand, isQueued, isRelay } = agent.dependenceOf(record);
    if (reportsOn.some((id) => ids.has(id))) return true;
    if (followsCommand && commandUuids.has(record.parentUuid ?? '')) return true;

    const quotesOriginal = () =>
      texts.some((text) => long.some((original) => text.includes(original)));
    if (record.type === 'custom-title') {
      // A fork's default title is the start of its first prompt.
      const title = agent.withoutForkSuffix(first);
      return (
        title !== '' &&
        (quotesOriginal() || [...typed, ...long].some((text) => text.startsWith(title)))
      );
    }
    if (isQueued && [...texts, ...wordsIn(agent, record)].some((text) => typed.has(text)))
      return true;
    if (isRelay && quotesOriginal()) return true;
    return texts.some((text) => repeats.has(`${momentOf(record)}/${text}`));
  };
}

type FileCall = StoredCall & { path: string; result: StoredRecord };

/** The answered calls that name a file, once for each file. */
export function fileCalls(calls: StoredCall[]): FileCall[] {
  return calls.flatMap(({ result, ...call }) =>
    result
      ? pathsOf(call.action).map((path) => ({ ...call, result, path: normalisePath(path) }))
      : [],
  );
}

/** An edit's result holds the whole earlier file, and so what a withdrawn call read or wrote there. */
export function fileCopyTombstones(
  agent: Agent,
  records: StoredRecord[],
  withdrawn: FileCall[],
): Tombstone[] {
  const byPath = groupBy(withdrawn, ({ path }) => path);
  const isLater = ({ path, result }: FileCall) => {
    const time = unwrap(result).timestamp ?? 'unknown';
    return byPath.get(path)?.some(({ record }) => time >= (unwrap(record).timestamp ?? ''));
  };
  return (withdrawn.length === 0 ? [] : fileCalls(callsIn(agent, records)))
    .filter((edit) => agent.carriesFile(edit.result) && isLater(edit))
    .map(({ result }) => ({ fileCopy: keyOf(result) }));
}

/** What a person or another agent said in a record. */
export function wordsIn(agent: Agent, record: StoredRecord): string[] {
  const parts = agent.partsOf(unwrap(record));
  return collapseSpaces(
    parts.flatMap(({ kind, text }) => (kind === 'typed' || kind === 'message' ? text : [])),
  );
}

// A message leaves more of itself in a session than its own record.
import { isDeepStrictEqual } from 'node:util';
import { blocksOf, isCaveat, keyOf, type StoredRecord } from '../model/records.ts';
import { groupBy } from '../util/collections.ts';
import type { JsonObject } from '../util/json.ts';
import { commandIn, distinctive, textsOf } from './texts.ts';

export function withoutForkSuffix(title: string): string {
  return title.replace(/(?:…|\.{3})?(?: \((?:fork|branch)[^)]*\))*$/i, '');
}

function callsIn(record: StoredRecord): JsonObject[] {
  return blocksOf(record).filter((block) => block.type === 'tool_use' && block.id);
}

/** The results of the calls in `callers`, and any repeat of a call. Some formats give many calls one id. */
export function answersTo(callers: StoredRecord[], records: StoredRecord[]): StoredRecord[] {
  const calls = groupBy(callers.flatMap(callsIn), ({ id }) => id);
  // A result can come before its call.
  const open = new Set<unknown>(calls.keys());
  return records.filter((record) => {
    const repeats = callsIn(record).filter((call) => {
      const isSame = calls.get(call.id)?.some((one) => isDeepStrictEqual(one.input, call.input));
      if (isSame) open.add(call.id);
      else open.delete(call.id);
      return isSame;
    });
    return repeats.length > 0 || blocksOf(record).some(({ tool_use_id }) => open.has(tool_use_id));
  });
}

/** What a history has beside a reply, its reasoning or a refusal, is stored just before that reply. */
export function asidesBefore(replies: Set<string>, records: StoredRecord[]): StoredRecord[] {
  return records.filter((record, at) => {
    const next = records[at + 1];
    const isSaid =
      record.key?.startsWith('aside/') &&
      record.type === 'assistant' &&
      callsIn(record).length === 0;
    return isSaid && next?.type === 'assistant' && replies.has(keyOf(next));
  });
}

const NOTIFICATION = /^<(?:task|agent)-notification>.*?<tool-use-id>(.*?)</;
const COMMAND_OUTPUT = /^<(?:bash|local-command)-std(?:out|err)>/;

/** Recognises what only makes sense with the given records: it names their call, or follows their command. */
function dependantFinder(
  originals: StoredRecord[],
): (record: StoredRecord, text: string) => boolean {
  const calls = new Set<unknown>(originals.flatMap(callsIn).map(({ id }) => id));
  const commands = new Set(originals.flatMap((record) => (commandIn(record) && record.uuid) ?? []));
  return (record, text) => {
    const { sourceToolUseID, parentToolUseID, toolUseId, parentUuid = '', isMeta } = record;
    const named = [sourceToolUseID, parentToolUseID, toolUseId, NOTIFICATION.exec(text)?.[1]];
    if (named.some((id) => calls.has(id))) return true;
    return commands.has(parentUuid) && (isMeta ? !isCaveat(record) : COMMAND_OUTPUT.test(text));
  };
}

/** Recognises what repeats the given records, or only makes sense with them. */
export function copyFinder(withdrawn: StoredRecord[]): (record: StoredRecord) => boolean {
  const dependsOn = dependantFinder(withdrawn);
  // Every use of a skill or a command is given the same expansion.
  const originals = withdrawn.filter(({ isMeta }) => !isMeta);
  const commands = originals
    .flatMap((record) => commandIn(record) ?? [])
    .filter(({ rest }) => rest);
  const long = distinctive([...originals.flatMap(textsOf), ...commands.map(({ line }) => line)]);

  // Calls that are made together often return the same words at the same time.
  const said = originals.filter(
    (record) => !blocksOf(record).some(({ tool_use_id }) => tool_use_id),
  );
  const occasionOf = (record: StoredRecord) =>
    record.message?.id ?? record.timestamp ?? keyOf(record);
  const repeats = new Set(
    said.flatMap((record) => textsOf(record).map((text) => `${occasionOf(record)}/${text}`)),
  );
  const typed = new Set([
    ...said.filter(({ type }) => type !== 'assistant').flatMap(textsOf),
    ...commands.flatMap(({ line, rest }) => [line, rest]),
  ]);

  return (record) => {
    const texts = textsOf(record);
    const [first = ''] = texts;
    if (dependsOn(record, first)) return true;

    const holdsOne = () => texts.some((text) => long.some((original) => text.includes(original)));
    if (record.type === 'custom-title') {
      // A fork's default title is the start of its first prompt.
      const title = withoutForkSuffix(first);
      return (
        title !== '' && (holdsOne() || [...typed, ...long].some((text) => text.startsWith(title)))
      );
    }
    const isQueued = record.type === 'queue-operation' || record.attachment !== undefined;
    if (isQueued && texts.some((text) => typed.has(text))) return true;
    const relays =
      isQueued ||
      record.isCompactSummary ||
      record.isMeta ||
      record.toolUseResult?.agentId ||
      first.startsWith('<task-notification>');
    if (relays && holdsOne()) return true;
    return texts.some((text) => repeats.has(`${occasionOf(record)}/${text}`));
  };
}

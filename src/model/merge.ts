import { asString } from '../util/json.ts';
import { blocksOf, keyOf, textOf, type StoredRecord } from './records.ts';
import { blockMarksOf, replyIdsOf } from './replies.ts';

/** If the source has every stored message but gives some other parents, its order and parents win. */
function relinked(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const copies = new Map(incoming.map((record) => [keyOf(record), record]));
  const missing = stored.filter((record) => !copies.has(keyOf(record)));
  const hasMoved = (record: StoredRecord) =>
    record.uuid !== undefined && record.parentUuid !== copies.get(keyOf(record))?.parentUuid;
  if (missing.some(({ uuid }) => uuid) || !stored.some(hasMoved)) return stored;
  const byKey = new Map(stored.map((record) => [keyOf(record), record]));
  const moved = [...copies].flatMap(([key, { parentUuid }]) => {
    const record = byKey.get(key);
    return record ? { ...record, parentUuid } : [];
  });
  return [...moved, ...missing];
}

/**
 * Nothing stored is lost or moved. An incoming record replaces its stored copy, unless that is
 * withdrawn. A new one goes just before the next incoming record that is stored, or else last.
 */
function mergeInOrder(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const storedKeys = new Set(stored.map(keyOf));
  const matches = new Map<string, { record: StoredRecord; newBefore: StoredRecord[] }>();
  let unplaced: StoredRecord[] = [];
  for (const record of incoming) {
    if (storedKeys.has(keyOf(record))) {
      matches.set(keyOf(record), { record, newBefore: unplaced });
      unplaced = [];
    } else {
      unplaced.push(record);
    }
  }
  const merged = stored.flatMap((record) => {
    const match = matches.get(keyOf(record));
    return match ? [...match.newBefore, record.withdrawn ? record : match.record] : [record];
  });
  // Incoming records that share no key with the store, such as an earlier page, go by their time.
  const start = matches.size === 0 ? incoming.find(({ message }) => message)?.timestamp : undefined;
  const later = start ? merged.findIndex(({ timestamp = '' }) => timestamp > start) : -1;
  if (later === -1) return merged.concat(unplaced);
  return [...merged.slice(0, later), ...unplaced, ...merged.slice(later)];
}

/** The ids that a record can be recognised by, also in an old log that has no uuids. */
function idsOf(record: StoredRecord): (string | undefined)[] {
  const results = blocksOf(record).map((block) => asString(block.tool_use_id));
  const id = record.message?.id;
  const blocks = id === undefined ? [] : blockMarksOf(record).map((mark) => `${id}/${mark}`);
  return [keyOf(record), ...blocks, ...results];
}

/** The records of a print-mode log that the session file does not have. */
function onlyPrinted(printed: StoredRecord[], confirmed: StoredRecord[]): StoredRecord[] {
  // A withdrawn block is known only by the reply that it was part of.
  const replies = confirmed.some(({ withdrawn }) => withdrawn) ? replyIdsOf(confirmed) : [];
  const known = new Set([...confirmed.flatMap(idsOf), ...replies.values()]);
  known.delete(undefined);
  const texts = new Set(confirmed.map(({ message }) => textOf(message?.content)));
  texts.delete('');
  return printed.filter((record) => {
    const { message, parentToolUseID, parentUuid } = record;
    const ids = [...idsOf(record), ...(message ? [message.id] : [parentToolUseID, parentUuid])];
    const isRepeat = message?.id === undefined && texts.has(textOf(message?.content));
    return !isRepeat && !ids.some((id) => known.has(id));
  });
}

/** A session file's records come first, then those that only a print-mode log has. */
export function mergeRecords(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const all = stored.concat(incoming);
  const isPrinted = ({ provisional }: StoredRecord) => provisional === true;
  const isConfirmed = (record: StoredRecord) => !isPrinted(record);
  if (!all.some(isPrinted) || !all.some((record) => isConfirmed(record) && !record.withdrawn))
    return mergeInOrder(all.some(isPrinted) ? stored : relinked(stored, incoming), incoming);
  const confirmed = mergeInOrder(stored.filter(isConfirmed), incoming.filter(isConfirmed));
  const printed = mergeInOrder(stored.filter(isPrinted), incoming.filter(isPrinted));
  return confirmed.concat(onlyPrinted(printed, confirmed));
}

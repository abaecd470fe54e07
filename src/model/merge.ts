import { asString } from '../util/json.ts';
import { blocksOf, keyOf, textOf, type StoredRecord } from './records.ts';

function winner(stored: StoredRecord, incoming: StoredRecord): StoredRecord {
  return stored.withdrawn ? stored : incoming;
}

/**
 * Nothing stored is lost or moved. An incoming record replaces its stored copy; a new one goes
 * just before the next incoming record that is already stored, or else at the end.
 */
function weave(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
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
    return match ? [...match.newBefore, winner(record, match.record)] : [record];
  });
  // A part that shares nothing with the rest, such as an earlier page, is placed by its time.
  const start = matches.size === 0 ? incoming.find(({ message }) => message)?.timestamp : undefined;
  const later = start ? merged.findIndex(({ timestamp = '' }) => timestamp > start) : -1;
  if (later === -1) return merged.concat(unplaced);
  return [...merged.slice(0, later), ...unplaced, ...merged.slice(later)];
}

/** What a record can be known by, also in an old log that has no uuids. */
function signsOf(record: StoredRecord): (string | undefined)[] {
  const results = blocksOf(record).map((block) => asString(block.tool_use_id));
  return [keyOf(record), record.message?.id, ...results];
}

function unsuperseded(printed: StoredRecord[], firm: StoredRecord[]): StoredRecord[] {
  const known = new Set(firm.flatMap(signsOf));
  known.delete(undefined);
  const texts = new Set(firm.map(({ message }) => textOf(message?.content)));
  texts.delete('');
  return printed.filter((record) => {
    const { message, parentToolUseID, parentUuid } = record;
    const signs = [...signsOf(record), ...(message ? [] : [parentToolUseID, parentUuid])];
    const isRepeat = message?.id === undefined && texts.has(textOf(message?.content));
    return !isRepeat && !signs.some((sign) => known.has(sign));
  });
}

/** Whichever came first, a session file's records stand, and then what only a printed log has. */
export function mergeRecords(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const all = stored.concat(incoming);
  const isPrinted = ({ provisional }: StoredRecord) => provisional === true;
  const isFirm = (record: StoredRecord) => !isPrinted(record);
  if (!all.some(isPrinted) || !all.some((record) => isFirm(record) && !record.withdrawn))
    return weave(stored, incoming);
  const firm = weave(stored.filter(isFirm), incoming.filter(isFirm));
  const printed = weave(stored.filter(isPrinted), incoming.filter(isPrinted));
  return firm.concat(unsuperseded(printed, firm));
}

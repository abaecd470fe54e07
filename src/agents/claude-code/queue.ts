import { keyOf, textOf, type StoredRecord } from '../../model/records.ts';
import { append } from '../../util/collections.ts';

function queuedText(record: StoredRecord): string {
  // A withdrawn message has no text to match, but still takes its turn in the queue.
  if (record.withdrawn && record.operation === 'enqueue') return keyOf(record);
  return textOf(record.attachment?.prompt ?? record.message?.content ?? record.content).trim();
}

/**
 * Messages typed mid-turn whose only copy is their queue record. Maps the `remove` record, which
 * marks when the message took effect, to the `enqueue` record that has its text.
 */
export function queuedMessages(
  records: StoredRecord[],
  prompts: Set<StoredRecord>,
): Map<StoredRecord, StoredRecord> {
  const found = new Map<StoredRecord, StoredRecord>();
  let waiting = new Set<StoredRecord>();
  const removals = new Map<string, StoredRecord[]>();
  const earlyEchoes = new Set<string>();

  for (const record of records) {
    if (record.operation === 'enqueue') waiting.add(record);
    else if (record.operation === 'popAll') waiting = new Set();
    else if (record.operation !== undefined) {
      const named = queuedText(record);
      const [oldest] = waiting;
      const message = named ? [...waiting].find((line) => queuedText(line) === named) : oldest;
      if (!message) continue;
      waiting.delete(message);
      const text = queuedText(message);
      if (record.operation !== 'remove' || /^\/[\w:-]+(?:\s|$)/.test(text)) continue;
      if (earlyEchoes.delete(text)) continue;
      found.set(record, message);
      append(removals, text, record);
    } else if (record.type === 'user' || record.attachment?.type === 'queued_command') {
      const echoed = removals.get(queuedText(record))?.shift();
      if (echoed) found.delete(echoed);
      else if (record.attachment) earlyEchoes.add(queuedText(record));
      if (!prompts.has(record)) continue;
      removals.clear();
      earlyEchoes.clear();
    }
  }
  return found;
}

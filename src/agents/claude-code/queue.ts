// A message that arrives mid-turn is queued. Most are recorded again when they are delivered, but
// before version 2.1.97 one that was fed into the running turn has only its queue records. The
// record that takes a message out seldom names it, and some messages are never taken out at all.
import { textOf, toBlocks, type StoredRecord } from '../../model/records.ts';
import { append, distinct } from '../../util/collections.ts';
import { asString } from '../../util/json.ts';
import type { Part } from '../agent.ts';
import { contentOf, partsOf } from './speakers.ts';

function textsIn(record: StoredRecord): string[] {
  const content = contentOf(record);
  return distinct(
    [textOf(content), ...toBlocks(content).map(({ text }) => asString(text))].map((text) =>
      text?.trim(),
    ),
  );
}

/** The queue's records since it was last known to be empty. */
class Queue {
  private readonly records: StoredRecord[] = [];
  /** The `enqueue` records that have no copy so far, by their text, with their places in `records`. */
  private readonly uncopied = new Map<string, number[]>();
  private readonly exits: number[] = [];
  /** The places of the records that a copy accounts for. */
  private readonly delivered = new Set<number>();
  /** Copies that were written before the record that took their message out. */
  private earlyCopies = 0;

  add(record: StoredRecord): void {
    const at = this.records.push(record) - 1;
    if (record.operation === 'enqueue') append(this.uncopied, textsIn(record)[0] ?? '', at);
    else if (record.operation === 'popAll') this.uncopied.clear();
    else if (record.operation !== 'remove' || this.earlyCopies === 0) this.exits.push(at);
    else {
      this.earlyCopies -= 1;
      this.delivered.add(at);
    }
  }

  /** Returns whether the record is a queued message's copy. */
  deliver(copy: StoredRecord): boolean {
    const text = textsIn(copy).find((some) => some && this.uncopied.get(some)?.length);
    const entry = text && this.uncopied.get(text)?.pop();
    if (!text || typeof entry !== 'number') return false;
    this.delivered.add(entry);
    const exitBy = (operation: string) =>
      this.exits.findLastIndex((at) => {
        const exit = this.records[at];
        return (
          at > entry && exit?.operation === operation && ['', text].includes(textsIn(exit)[0] ?? '')
        );
      });
    const dequeued = copy.attachment ? -1 : exitBy('dequeue');
    // A notification can become a user record with no exit at all, and must not claim another's.
    const wasRemoved = dequeued === -1 && (copy.attachment ?? isTyped(copy));
    const index = wasRemoved ? exitBy('remove') : dequeued;
    if (index !== -1) this.delivered.add(this.exits.splice(index, 1)[0] ?? -1);
    else if (copy.attachment) this.earlyCopies += 1;
    return true;
  }

  /** Each `remove` that no copy accounts for, with the `enqueue` of the message that it took. */
  removals(): [StoredRecord, StoredRecord][] {
    let typed: StoredRecord[] = [];
    let others: StoredRecord[] = [];
    const removes: StoredRecord[] = [];
    const taken = new Set<StoredRecord>();
    const named: [StoredRecord, StoredRecord][] = [];
    for (const record of this.records.filter((_, at) => !this.delivered.has(at))) {
      const [text] = textsIn(record);
      if (record.operation === 'enqueue') (isTyped(record) ? typed : others).push(record);
      else if (record.operation === 'popAll') [typed, others] = [[], []];
      else if (text) {
        const waiting = isTyped(record) ? typed : others;
        const at = waiting.findLastIndex((entry) => textsIn(entry)[0] === text);
        const [entry] = at === -1 ? [] : waiting.splice(at, 1);
        if (entry && record.operation === 'remove') named.push([record, entry]);
      } else {
        // What a person typed goes first, and the longer a message has waited, the likelier it is stale.
        const entry = typed.pop() ?? others.pop();
        if (!entry || record.operation !== 'remove') continue;
        taken.add(entry);
        removes.push(record);
      }
    }
    // That settles which messages were taken. They were delivered in the order that they came.
    const entries = this.records.filter((record) => taken.has(record));
    return [
      ...named,
      ...entries.map((entry, at): [StoredRecord, StoredRecord] => [removes[at] ?? entry, entry]),
    ];
  }
}

function isTyped(record: StoredRecord): boolean {
  return record.withdrawn ?? partsOf(record).some(({ kind }) => kind === 'typed');
}

export function queuedMessages(
  records: StoredRecord[],
  prompts: Set<StoredRecord>,
): Map<StoredRecord, StoredRecord> {
  const queues = [new Queue()];
  let wasDequeued = false;
  for (const record of records) {
    const queue = queues.at(-1);
    if (record.operation !== undefined) queue?.add(record);
    else if (record.type === 'user' || record.attachment?.type === 'queued_command') {
      const isCopy = queue?.deliver(record) ?? false;
      // A prompt that did not wait shows that nothing else was waiting.
      if (prompts.has(record) && !isCopy && !wasDequeued) queues.push(new Queue());
    }
    if (record.operation === 'dequeue' || record.type === 'assistant')
      wasDequeued = record.type !== 'assistant';
  }
  // A slash command is recorded again in other words. A message may also open with a path.
  const isCommand = (entry: StoredRecord) => {
    const [, name, rest] = /^(\/[\w:-]+)(\s|$)/.exec(textsIn(entry)[0] ?? '') ?? [];
    const isRun = (part: Part) => part.kind === 'command' && part.name === name;
    return name !== undefined && (rest === '' || records.some((one) => partsOf(one).some(isRun)));
  };
  return new Map(
    queues.flatMap((queue) => queue.removals()).filter(([, entry]) => !isCommand(entry)),
  );
}

// Puts a path's records in an order that the Messages API accepts: a person speaks first, and each
// reply's calls are answered at once.
import { randomUUID } from 'node:crypto';
import { blocksOf, toBlocks, type StoredRecord } from '../../../model/records.ts';
import type { ToolCall } from '../../../model/transcript.ts';
import { runsOf } from '../../../util/collections.ts';
import { asObject, type JsonObject } from '../../../util/json.ts';
import type { Restoration, Step } from '../../agent.ts';
import { SYNTHETIC_MODEL } from '../records.ts';
import { contentOf } from '../speakers.ts';
import { apiName, asContent, resultBlock, sendable, textBlock, withMovedPaths } from './blocks.ts';

/** A record to write, short of its place in the chain. */
export interface Entry {
  /** The record that it is made from. The one that opens a history with no prompt has none. */
  source: StoredRecord | undefined;
  fields: JsonObject;
}

const WITHDRAWN = '[A message was withdrawn here.]';
const NO_START = '[The archive does not hold the start of this conversation.]';

function userEntry(source: Entry['source'], blocks: JsonObject[], marks?: JsonObject): Entry {
  const message = { role: 'user', content: asContent(blocks) };
  return { source, fields: { type: 'user', message, ...marks } };
}

/** Anything but a reply or a result. Recaps and hooks' messages never reached the model. */
function otherEntry({ record, items }: Step, { readImage }: Restoration): Entry | [] {
  const { type, subtype, attachment, withdrawn } = record;
  const entry = (fields: JsonObject) => ({ source: record, fields });
  if (subtype === 'compact_boundary') {
    const { trigger = 'manual', preTokens = 0 } = record.compactMetadata ?? {};
    const compactMetadata = { trigger, preTokens };
    return entry({ type, subtype, content: 'Conversation compacted', compactMetadata });
  }
  if (withdrawn) return type === 'user' ? userEntry(record, [textBlock(WITHDRAWN)]) : [];

  const blocks = sendable(contentOf(record), readImage);
  if (blocks.length === 0) return [];
  if (type === 'user') {
    const { isMeta, isCompactSummary, sourceToolUseID, origin, promptSource, rowSource } = record;
    const marks = { isMeta, isCompactSummary, sourceToolUseID, origin, promptSource, rowSource };
    return userEntry(record, blocks, marks);
  }
  if (subtype === 'local_command') return entry({ type, subtype, content: asContent(blocks) });

  // Old versions kept a message that came mid-turn only in the queue, which is not read on resuming.
  const isOnlyQueued = type === 'queue-operation' && items.length > 0;
  if (!isOnlyQueued && attachment?.type !== 'queued_command') return [];
  const commandMode = items.some(({ kind }) => kind === 'prompt') ? 'prompt' : 'task-notification';
  return entry({
    type: 'attachment',
    attachment: { type: 'queued_command', commandMode, ...attachment, prompt: asContent(blocks) },
  });
}

/** An orphaned result is a call with no name. */
function isSent(item: Step['items'][number]): boolean {
  return item.kind === 'reply' || (item.kind === 'call' && item.name !== '');
}

class ReplyWriter {
  private readonly records: Map<string | undefined, StoredRecord>;
  private readonly ids = new Set<string>();

  constructor(
    path: Step[],
    private readonly restoration: Restoration,
  ) {
    this.records = new Map(path.map(({ record }) => [record.uuid, record]));
  }

  /** The records of one reply, and then the results of its calls. */
  write(reply: Step[]): Entry[] {
    // Claude Code joins all records with one id into a message, wherever they stand.
    const id = this.unique(reply[0]?.record.message?.id, 'msg');
    const results: Entry[] = [];
    const entries = reply.map(({ record, items }): Entry => {
      const content = items.filter(isSent).map((item) => {
        if (item.kind !== 'call') return textBlock(item.text);
        const callId = this.unique(item.id, 'toolu');
        results.push(this.result(item, callId, record));
        const input = withMovedPaths(item.input, this.restoration.move);
        return { type: 'tool_use', id: callId, name: apiName(item.name), input };
      });
      if (record.withdrawn) content.push(textBlock(WITHDRAWN));
      // Claude Code would switch to a model that is named here. With no usage either, nothing that
      // adds up tokens can count these twice.
      const model = record.message?.model === SYNTHETIC_MODEL ? SYNTHETIC_MODEL : undefined;
      const message = { id, type: 'message', role: 'assistant', model, content };
      return { source: record, fields: { type: 'assistant', message } };
    });
    return [...entries, ...results];
  }

  private result({ id, result }: ToolCall, callId: string, caller: StoredRecord): Entry {
    const record = result && this.records.get(result.uuid);
    const stored =
      record &&
      blocksOf(record).find((block) => block.type === 'tool_result' && block.tool_use_id === id);
    return userEntry(record ?? caller, [resultBlock(callId, stored, this.restoration.readImage)]);
  }

  /** Some gateways use an id again. */
  private unique(given: string | undefined, prefix: string): string {
    const own = apiName(given ?? '');
    const id = own && !this.ids.has(own) ? own : `${prefix}_${randomUUID()}`;
    this.ids.add(id);
    return id;
  }
}

/** Words that came in a result's record would, in one of their own, be taken for a new prompt. */
function rejoined(entries: Entry[]): Entry[] {
  return runsOf(entries, ({ source }) => source).flatMap((run) => {
    const [{ source }] = run;
    if (run.length === 1 || source?.type !== 'user') return run;
    return userEntry(
      source,
      run.flatMap(({ fields }) => toBlocks(asObject(fields.message).content)),
    );
  });
}

/** Empty if nothing in the path can be sent. */
export function historyOf(path: Step[], restoration: Restoration): Entry[] {
  const isReply = ({ record }: Step) => record.type === 'assistant';
  const steps = path.flatMap((step) => {
    if (isReply(step)) return step.record.withdrawn || step.items.some(isSent) ? { step } : [];
    const others = [otherEntry(step, restoration)].flat();
    // A result is written with its call, and stays here only to end that call's reply.
    return others.length > 0 || step.record.message ? { step, others } : [];
  });
  const replies = new ReplyWriter(path, restoration);
  const ordered = runsOf(steps, ({ step }) => isReply(step)).flatMap((run) =>
    isReply(run[0].step)
      ? replies.write(run.map(({ step }) => step))
      : run.flatMap(({ others = [] }) => others),
  );

  const entries = rejoined(ordered);
  const first = entries.findIndex(({ fields }) => fields.message);
  if (first === -1) return [];
  const opening = userEntry(undefined, [textBlock(NO_START)], { isMeta: true });
  return entries[first]?.fields.type === 'user' ? entries : entries.toSpliced(first, 0, opening);
}

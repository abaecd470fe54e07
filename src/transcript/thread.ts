// Turns one thread's records into turns of items, in file order.
import {
  noticePart,
  type Agent,
  type NoticePart,
  type Part,
  type RecordedCall,
} from '../agents/agent.ts';
import {
  imagesOf,
  plainPart,
  recordedCall,
  recordedResult,
  type FindOutput,
} from '../agents/calls.ts';
import type { Image } from '../model/actions.ts';
import { blocksOf, textOf, uuidOf, type StoredRecord } from '../model/records.ts';
import { anchorOf } from '../model/routes.ts';
import type { Item, ToolCall, Turn } from '../model/transcript.ts';
import { append, count, groupBy, type Counts } from '../util/collections.ts';
import { safeId } from '../util/ids.ts';
import { asString, type Json, type JsonObject } from '../util/json.ts';
import { unixLines } from '../util/text.ts';
import { callLinker, type LinkableItem } from './reports.ts';
import { buildTurnTree } from './turns.ts';

export const WITHDRAWN_LABEL = 'This message was withdrawn';

/** The records that would have been shown, and so leave a notice when they are withdrawn. */
const SHOWN_TYPES = new Set(['user', 'assistant', 'system', 'attachment', 'queue-operation']);

/** An item while its thread is being read. A call gets its action once its result is known. */
type OpenItem = Exclude<LinkableItem, ToolCall> | OpenCall;
type OpenCall = Omit<ToolCall, 'action' | 'result'> & RecordedCall;

class ItemReader {
  private readonly ordinals: Counts = new Map();
  private readonly unanswered = new Map<Json | undefined, OpenCall[]>();

  /** Results that have no call so far. A result is sometimes written a line or two before its call. */
  private readonly orphans = new Map<Json | undefined, OpenCall>();
  /** The orphans whose call came after all. The call is shown instead of them. */
  private readonly adopted = new Set<OpenItem>();
  /** Of this turn. A reply's records sometimes repeat its earlier blocks. */
  private readonly blocksSeen = new Set<string>();
  private readonly blocksSinceResult = new Set<string>();
  private record: StoredRecord = { type: '' };
  private line = 0;

  constructor(
    private readonly agent: Agent,
    private readonly findOutput: FindOutput | undefined,
  ) {}

  read(record: StoredRecord, line: number, isPrompt: boolean): OpenItem[] {
    this.record = record;
    this.line = line;
    // A record with `data` wraps a subagent's message, which belongs to that subagent's thread.
    if (this.agent.isHidden(record) || record.data) return [];
    if (isPrompt) for (const seen of [this.blocksSeen, this.blocksSinceResult]) seen.clear();
    if (record.withdrawn) {
      const part = noticePart('withdrawn', WITHDRAWN_LABEL);
      const mayBePrompt = record.type === 'user';
      return SHOWN_TYPES.has(record.type) ? [this.notice({ ...part, mayBePrompt })] : [];
    }

    const parts = this.agent.partsOf(record);
    const blocks = blocksOf(record);
    if (record.type === 'assistant' && parts.length === 0) return this.assistantBlocks(blocks);
    const others = this.itemsOfParts(parts, isPrompt);
    return [
      ...blocks.flatMap((block) => (block.type === 'tool_result' ? this.result(block) : [])),
      ...others,
    ];
  }

  /** Call once every record has been read. */
  finish(item: OpenItem): LinkableItem | [] {
    if (item.kind !== 'call') return item;
    return this.adopted.has(item) ? [] : Object.assign(item, { action: this.agent.actionOf(item) });
  }

  /** What every item has. The commonest items add to it with `Object.assign`, as spreading is slow. */
  private base() {
    const { timestamp: time, speaker } = this.record;
    const uuid = safeId(uuidOf(this.record));
    count(this.ordinals, uuid);
    return {
      uuid,
      anchor: anchorOf(uuid, this.ordinals.get(uuid)),
      line: this.line,
      time,
      speaker,
    };
  }

  private notice(part: NoticePart, images: Image[] = []): OpenItem {
    return { ...this.base(), ...part, text: unixLines(part.text), images };
  }

  private assistantBlocks(blocks: JsonObject[]): OpenItem[] {
    const identityOf = ({ type, id, text, thinking }: JsonObject) => {
      const own = asString(id ?? text ?? thinking);
      return own && [this.record.message?.id ?? this.line, asString(type), own].join('/');
    };
    // A gateway may give every reply one id. So the same words after a result are said again,
    // unless their record repeats a call too.
    const repeatsCall = blocks.some(
      (block) => block.id && this.blocksSeen.has(identityOf(block) ?? ''),
    );
    return blocks.flatMap((block) => {
      const identity = identityOf(block);
      if (!identity) return this.assistantBlock(block);
      if ((repeatsCall ? this.blocksSeen : this.blocksSinceResult).has(identity)) return [];
      for (const seen of [this.blocksSeen, this.blocksSinceResult]) seen.add(identity);
      return this.assistantBlock(block);
    });
  }

  private assistantBlock(block: JsonObject): OpenItem | [] {
    const text = unixLines(asString(block.text ?? block.thinking) ?? '');
    if (block.type === 'tool_result') return this.result(block);
    if (block.type === 'tool_use') return this.call(block);
    if (block.type !== 'text' && block.type !== 'thinking')
      return this.notice(plainPart(block), imagesOf([block]));
    if (text.trim() === '') return [];
    return Object.assign(this.base(), {
      kind: block.type === 'text' ? 'reply' : 'thinking',
      text,
    } as const);
  }

  private newCall(block: JsonObject): OpenCall {
    const own = { kind: 'call' as const, id: asString(block.id), subagents: [] };
    return Object.assign(this.base(), recordedCall(block), own);
  }

  private call(block: JsonObject): OpenCall {
    const call = this.newCall(block);
    const orphan = this.orphans.get(block.id);
    if (!orphan) {
      append(this.unanswered, block.id, call);
      return call;
    }
    this.orphans.delete(block.id);
    this.adopted.add(orphan);
    return Object.assign(call, { result: orphan.result, alias: orphan.uuid });
  }

  private result(block: JsonObject): OpenCall | [] {
    const id = block.tool_use_id;
    const result = recordedResult(block, this.record, this.findOutput);
    const call = this.unanswered.get(id)?.shift();
    this.blocksSinceResult.clear();
    if (call) {
      call.result = result;
      // A result within a reply's record has an address of its own.
      if (this.record.type === 'assistant' && result.uuid !== call.uuid)
        call.alias = safeId(result.uuid);
      return [];
    }
    const orphan = { ...this.newCall({ id }), result };
    if (id !== undefined) this.orphans.set(id, orphan);
    return orphan;
  }

  private itemsOfParts(parts: Part[], isPrompt: boolean): OpenItem[] {
    const isCommandPrompt = ({ kind }: Part) => isPrompt && kind === 'command';
    const typed = parts.find((part) => part.kind === 'typed' || isCommandPrompt(part));
    // Taken first, so that the prompt gets the record's plain anchor whatever was injected before it.
    const typedBase = typed && this.base();
    const withImages = typed ?? parts.find(({ kind }) => kind === 'notice');
    const { attachment, message, content } = this.record;

    return parts.flatMap((part): OpenItem | [] => {
      const images =
        part === withImages ? imagesOf(attachment?.prompt ?? message?.content ?? content) : [];
      const text = unixLines(part.text);
      if (part.kind === 'message') return { ...this.base(), ...part, text };
      if (part.kind === 'notice')
        return part.notice === 'output' && text.trim() === '' ? [] : this.notice(part, images);
      if (part.kind === 'command' && part !== typed)
        return this.notice(noticePart('command', part.name, text));

      const base = (part === typed ? typedBase : undefined) ?? this.base();
      const own =
        part.kind === 'command'
          ? { command: part.name }
          : { pieces: part.pieces, byAuthor: part.byAuthor, speaker: part.speaker ?? base.speaker };
      const isPlan = this.agent.handsOverPlan(text);
      return { ...base, ...own, kind: 'prompt', text, images, midTurn: !isPrompt, isPlan };
    });
  }
}

/**
 * Where the queue does not say what it delivered, any message in it may have been cited. One that
 * is not shown leads to its copy, or else to what followed it.
 */
function addQueueAliases(records: StoredRecord[], shown: Set<StoredRecord>, items: Item[]): void {
  if (!records.some(({ operation, content }) => operation === 'remove' && !content)) return;
  const inOrder = items.toSorted((a, b) => a.line - b.line);
  const textAt = (line: number) =>
    textOf(records[line]?.attachment?.prompt ?? records[line]?.message?.content);
  const copies = groupBy(
    inOrder.filter(({ kind }) => kind !== 'call'),
    ({ line }) => textAt(line),
  );
  let next = 0;
  records.forEach((record, line) => {
    while ((inOrder[next]?.line ?? Infinity) < line) next += 1;
    if (record.operation !== 'enqueue' || shown.has(record) || record.withdrawn) return;
    const item =
      copies.get(textOf(record.content))?.find((copy) => copy.line > line) ??
      inOrder[next] ??
      inOrder.at(-1);
    if (item) (item.queuedAs ??= []).push(safeId(uuidOf(record)));
  });
}

export function readThread(
  agent: Agent,
  records: StoredRecord[],
  findOutput: FindOutput | undefined,
): { turns: Turn[]; rewinds: string[] } {
  const prompts = agent.promptsIn(records);
  const { turns, turnOf, rewinds } = buildTurnTree(agent, records, prompts);
  const queued = agent.queuedMessages(records, prompts);
  const reader = new ItemReader(agent, findOutput);

  const read = records.flatMap((record, line) => {
    const shown = record.type === 'queue-operation' ? queued.get(record) : record;
    const turn = turnOf.get(record);
    return shown && turn ? { turn, items: reader.read(shown, line, prompts.has(record)) } : [];
  });
  const link = callLinker(agent);
  for (const { turn, items } of read)
    for (const item of items.flatMap((one) => reader.finish(one)).flatMap(link))
      turn.items.push(item);
  addQueueAliases(
    records,
    new Set(queued.values()),
    turns.flatMap(({ items }) => items),
  );
  return { turns: turns.filter((turn) => turn.items.length > 0), rewinds };
}

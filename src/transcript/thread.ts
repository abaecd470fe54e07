// Turns one thread's records into turns of items, in file order.
import {
  noticePart,
  type Agent,
  type NoticePart,
  type Part,
  type RecordedCall,
} from '../agents/agent.ts';
import { imagesOf, recordedCall, recordedResult, type FindOutput } from '../agents/calls.ts';
import type { Image } from '../model/actions.ts';
import { blocksOf, toBlocks, uuidOf, type StoredRecord } from '../model/records.ts';
import { anchorOf } from '../model/routes.ts';
import type { Item, Notice, ToolCall, Turn } from '../model/transcript.ts';
import { append, count, type Counts } from '../util/collections.ts';
import { safeId } from '../util/ids.ts';
import { asString, type Json, type JsonObject } from '../util/json.ts';
import { unixLines } from '../util/text.ts';
import { buildTurnTree } from './turns.ts';

export const WITHDRAWN_LABEL = 'This message was withdrawn';

/** The records that would have been shown, and so leave a notice when they are withdrawn. */
const SHOWN_TYPES = new Set(['user', 'assistant', 'system', 'attachment', 'queue-operation']);

/** A block that is no text, thinking, call or result, shown plainly as a notice. */
function plainPart(block: JsonObject): NoticePart {
  if (block.type === 'redacted_thinking') return noticePart('other', 'Encrypted thinking');
  if (block.type === 'image') return noticePart('other', 'Image');
  if (block.type === 'document') {
    const name = asString(block.title) ?? asString(block.media_type) ?? 'a document';
    return noticePart('other', `Attached ${name}`, asString(block.data));
  }
  const json = JSON.stringify(block.block ?? block, null, 2);
  return noticePart('other', 'Block of an unknown kind', json);
}

/** A call while its thread is being read. It gets its action once all that answers it is known. */
type OpenCall = Omit<ToolCall, 'action' | 'result'> & RecordedCall;
type OpenItem = Exclude<Item, ToolCall> | OpenCall;

class ItemReader {
  private readonly ordinals: Counts = new Map();
  private readonly unanswered = new Map<Json | undefined, OpenCall[]>();
  private readonly calls = new Map<string | undefined, OpenCall>();
  /** Results that have no call so far. A result is sometimes written a line or two before its call. */
  private readonly orphans = new Map<Json | undefined, OpenCall>();
  /** The orphans whose call came after all. The call is shown instead of them. */
  private readonly adopted = new Set<OpenItem>();
  private readonly blocksSeen = new Set<string>();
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
    if (isPrompt) this.blocksSeen.clear();
    if (record.withdrawn)
      return SHOWN_TYPES.has(record.type)
        ? [this.notice(noticePart('withdrawn', WITHDRAWN_LABEL))]
        : [];

    const notice = this.agent.noticeOf(record);
    if (notice) return this.wholeNotice(notice);
    if (record.type === 'assistant')
      return blocksOf(record).flatMap((block) => this.assistantBlock(block));

    const content = record.attachment?.prompt ?? record.message?.content ?? record.content;
    const results = blocksOf(record).filter((block) => block.type === 'tool_result');
    const others = this.userContent(content, isPrompt);
    return [...results.flatMap((block) => this.result(block)), ...others];
  }

  /** Call once every record has been read. */
  finish(item: OpenItem): Item | [] {
    if (item.kind !== 'call') return item;
    return this.adopted.has(item) ? [] : { ...item, action: this.agent.actionOf(item) };
  }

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

  private notice({ callId, ...part }: NoticePart, images: Image[] = []): Notice {
    return { ...this.base(), ...part, text: unixLines(part.text), images };
  }

  private wholeNotice(part: NoticePart): Notice[] {
    const images = imagesOf(this.record.message?.content);
    const skill = this.calls.get(part.callId ?? '');
    if (!skill || skill.followUp !== undefined || images.length > 0)
      return [this.notice(part, images)];
    skill.followUp = unixLines(part.text);
    return [];
  }

  private assistantBlock(block: JsonObject): OpenItem | [] {
    const text = unixLines(asString(block.text ?? block.thinking) ?? '');
    // A reply's lines sometimes repeat its earlier blocks.
    const identity = [
      this.record.message?.id ?? this.line,
      asString(block.type),
      asString(block.id) ?? text,
    ].join('/');
    if (block.id ?? text) {
      if (this.blocksSeen.has(identity)) return [];
      this.blocksSeen.add(identity);
    }
    if (block.type === 'tool_use') return this.call(block);
    if (block.type !== 'text' && block.type !== 'thinking')
      return this.notice(plainPart(block), imagesOf([block]));
    if (text.trim() === '') return [];
    return { ...this.base(), kind: block.type === 'text' ? 'reply' : 'thinking', text };
  }

  private newCall(block: JsonObject): OpenCall {
    const id = asString(block.id);
    const call: OpenCall = {
      ...this.base(),
      ...recordedCall(block),
      kind: 'call',
      id,
      subagents: [],
    };
    this.calls.set(id, call);
    return call;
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
    if (call) {
      call.result = result;
      return [];
    }
    const orphan = { ...this.newCall({ id }), result };
    if (id !== undefined) this.orphans.set(id, orphan);
    return orphan;
  }

  /** A user record's parts, with all that was typed joined as one part. */
  private partsOf(content: Json | undefined): Part[] {
    const parts = toBlocks(content).flatMap((block) => {
      if (block.type === 'text') return this.agent.partsOfText(asString(block.text) ?? '');
      return block.type === 'image' || block.type === 'tool_result' ? [] : [plainPart(block)];
    });
    const [first, ...others] = parts.filter((part) => part.kind === 'typed');
    if (first) first.text = [first, ...others].map((part) => part.text).join('\n\n');
    return parts.filter((part) => part.kind !== 'typed' || part === first);
  }

  private userContent(content: Json | undefined, isPrompt: boolean): OpenItem[] {
    const parts = this.partsOf(content);
    const images = imagesOf(content);
    let typed = parts.find(
      (part) => part.kind === 'typed' || (isPrompt && part.kind === 'command'),
    );
    if (!typed && (isPrompt || images.length > 0))
      parts.push((typed = { kind: 'typed', text: '' }));
    // Taken first, so that the prompt gets the record's plain anchor whatever was injected before it.
    const base = typed && this.base();

    return parts.flatMap((part): OpenItem | [] => {
      if (part.kind === 'notice') {
        const call = part.isProse ? this.calls.get(part.callId ?? '') : undefined;
        if (call) call.followUp ??= unixLines(part.text);
        return part.notice === 'output' && part.text.trim() === '' ? [] : this.notice(part);
      }
      const command = part.kind === 'command' ? part.name : undefined;
      const text = unixLines(part.text);
      if (part !== typed || !base || this.record.type === 'system')
        return this.notice(noticePart(command ? 'command' : 'output', command ?? 'Output', text));
      const isPlan = this.agent.handsOverPlan(text);
      return { ...base, kind: 'prompt', text, images, command, midTurn: !isPrompt, isPlan };
    });
  }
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
  for (const { turn, items } of read)
    for (const item of items.flatMap((one) => reader.finish(one))) turn.items.push(item);
  return { turns: turns.filter((turn) => turn.items.length > 0), rewinds };
}

import {
  blocksOf,
  isCaveat,
  SYNTHETIC_MODEL,
  uuidOf,
  type StoredRecord,
} from '../model/records.ts';
import { anchorOf } from '../model/routes.ts';
import { append, count, type Counts } from '../util/collections.ts';
import { safeId } from '../util/ids.ts';
import { asObject, asString, isObject, type Json, type JsonObject } from '../util/json.ts';
import { unixLines } from '../util/text.ts';
import { promptsOf, type InjectedPart } from './classify.ts';
import { imagesOf, partsOf, plainPart, resultOf, type FindOutput } from './content.ts';
import { noticeOf } from './notices.ts';
import { unechoedMessages } from './queue.ts';
import { growTurns } from './turns.ts';
import type { Image, Item, ToolCall, Turn } from './types.ts';

/** Turns one thread's records into items, in file order. */
class ItemReader {
  private readonly ordinals: Counts = new Map();
  private readonly unanswered = new Map<Json | undefined, ToolCall[]>();
  private readonly calls = new Map<string | undefined, ToolCall>();
  /** Results that have no call so far. Claude Code sometimes writes a result a line or two early. */
  private readonly orphans = new Map<Json | undefined, ToolCall>();
  /** Those whose call came after all, and took them over. */
  readonly adopted = new Set<Item>();
  private readonly blocksSeen = new Set<string>();
  private record: StoredRecord = { type: '' };
  private line = 0;

  constructor(private readonly findOutput: FindOutput) {}

  read(record: StoredRecord, line: number, isPrompt: boolean): Item[] {
    this.record = record;
    this.line = line;
    // A record with `data` wraps a subagent's message, which belongs to that subagent's thread.
    if (isCaveat(record) || record.data) return [];
    if (isPrompt) this.blocksSeen.clear();
    const notice = noticeOf(record);
    if (notice) return this.wholeNotice(notice);
    if (record.type === 'assistant') return blocksOf(record).flatMap((block) => this.said(block));
    const content = record.attachment?.prompt ?? record.message?.content ?? record.content;
    const results = blocksOf(record).filter((block) => block.type === 'tool_result');
    const others = this.received(content, isPrompt);
    return [...results.flatMap((block) => this.answer(block)), ...others];
  }

  private place() {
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

  private notice({ notice, label, text, isProse }: InjectedPart, images: Image[] = []): Item {
    return {
      ...this.place(),
      kind: 'notice',
      notice,
      label,
      text: unixLines(text),
      images,
      isProse,
    };
  }

  private wholeNotice(part: InjectedPart): Item[] {
    const images = imagesOf(this.record.message?.content);
    const skill = this.calls.get(this.record.sourceToolUseID ?? '');
    if (!skill || skill.followUp !== undefined || images.length > 0)
      return [this.notice(part, images)];
    skill.followUp = unixLines(part.text);
    return [];
  }

  private said(block: JsonObject): Item[] {
    const message = this.record.message;
    const text = unixLines(asString(block.text ?? block.thinking) ?? '');
    // A reply's lines sometimes repeat its earlier blocks.
    const identity = [
      message?.id ?? this.line,
      asString(block.type),
      asString(block.id) ?? text,
    ].join('/');
    if (block.id ?? text) {
      if (this.blocksSeen.has(identity)) return [];
      this.blocksSeen.add(identity);
    }
    if (block.type === 'tool_use') return [this.call(block)];
    if (block.type === 'image') {
      return [
        this.notice(
          { kind: 'notice', notice: 'other', label: 'Image', text: '' },
          imagesOf([block]),
        ),
      ];
    }
    if (block.type !== 'text' && block.type !== 'thinking') return [this.notice(plainPart(block))];
    const isFiller = message?.model === SYNTHETIC_MODEL && text === 'No response requested.';
    if (isFiller || text.trim() === '') return [];
    return [{ ...this.place(), kind: block.type === 'text' ? 'reply' : 'thinking', text }];
  }

  private newCall(block: JsonObject): ToolCall {
    const { input = {} } = block;
    const call: ToolCall = {
      ...this.place(),
      kind: 'call',
      id: asString(block.id),
      name: asString(block.name) ?? '',
      input: isObject(input) || input === null ? asObject(input) : { input },
      result: undefined,
      agents: [],
    };
    this.calls.set(call.id, call);
    return call;
  }

  private call(block: JsonObject): ToolCall {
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

  private answer(block: JsonObject): Item[] {
    const id = block.tool_use_id;
    const result = resultOf(block, this.record, this.findOutput);
    const call = this.unanswered.get(id)?.shift();
    if (call) {
      call.result = result;
      return [];
    }
    const orphan = { ...this.newCall({ id }), result };
    if (id !== undefined) this.orphans.set(id, orphan);
    return [orphan];
  }

  private received(content: Json | undefined, isPrompt: boolean): Item[] {
    const parts = partsOf(content);
    const images = imagesOf(content);
    const isLocal = this.record.type === 'system';
    let typed = parts.find(
      (part) => part.kind === 'typed' || (isPrompt && part.kind === 'command'),
    );
    if (!typed && (isPrompt || images.length > 0))
      parts.push((typed = { kind: 'typed', text: '' }));
    // The prompt has the record's own anchor, whatever was injected before it.
    const place = typed && this.place();

    return parts.flatMap((part): Item | Item[] => {
      if (part.kind === 'notice') {
        const call = part.isProse ? this.calls.get(part.toolUseId ?? '') : undefined;
        if (call) call.followUp ??= unixLines(part.text);
        return part.notice === 'output' && part.text.trim() === '' ? [] : this.notice(part);
      }
      const command = part.kind === 'command' ? part.name : undefined;
      const text = unixLines(part.text);
      if (part === typed && place && !isLocal) {
        return { ...place, kind: 'prompt', text, images, command, midTurn: !isPrompt };
      }
      const notice = command ? 'command' : 'output';
      return this.notice({ kind: 'notice', notice, label: command ?? 'Output', text });
    });
  }
}

export function readThread(
  records: StoredRecord[],
  findOutput: FindOutput,
): { turns: Turn[]; rewinds: string[] } {
  const prompts = promptsOf(records);
  const { turns, turnOf, rewinds } = growTurns(records, prompts);
  const midTurn = unechoedMessages(records, prompts);
  const reader = new ItemReader(findOutput);
  records.forEach((record, line) => {
    const shown = record.type === 'queue-operation' ? midTurn.get(record) : record;
    const turn = turnOf.get(record);
    if (!shown || !turn) return;
    for (const item of reader.read(shown, line, prompts.has(record))) turn.items.push(item);
  });
  for (const turn of reader.adopted.size > 0 ? turns : [])
    turn.items = turn.items.filter((item) => !reader.adopted.has(item));
  return { turns: turns.filter((turn) => turn.items.length > 0), rewinds };
}

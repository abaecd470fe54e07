// Writes a coding agent's conversation in the form that `agents/common/` reads.
import type { NOTICES } from '../../agents/common/agent.ts';
import { REWIND, USAGE, type StoredRecord } from '../../model/records.ts';
import type { Usage } from '../../model/usage.ts';
import { count } from '../../util/collections.ts';
import { derivedUuid, hash } from '../../util/ids.ts';
import { asString, type Json, type JsonObject } from '../../util/json.ts';
import { callBlock, resultBlock } from '../compose.ts';
import { keepContent, type BlockFiles } from '../pick.ts';
import type { ReadReport } from '../source.ts';

/** What each record is stamped with, until the reader changes it. */
export type Setting = Pick<StoredRecord, 'timestamp' | 'cwd' | 'gitBranch' | 'version'>;

export interface Outcome {
  isError?: boolean | undefined;
  status?: 'refused' | 'interrupted' | undefined;
  exitCode?: number | undefined;
  /** The subagent that the call started. */
  agentId?: string | undefined;
  /** Hunks as the `diff` package gives them. */
  structuredPatch?: Json | undefined;
  /** The whole file before the call. */
  originalFile?: string | undefined;
  /** The call made the file. */
  type?: 'create' | undefined;
}

/**
 * A record's uuid, and so its address, is made from `scope` and the key that it is added with. A
 * key must stay the same when the file grows or is rewritten, and must not depend on a line number.
 * Copies of a record in two sessions are known by having one uuid. Adding a key again replaces its
 * record.
 */
export class ThreadBuilder {
  private readonly byUuid = new Map<string, StoredRecord>();
  setting: Setting = {};
  model: string | undefined;
  /** The session that the next records were copied from, if they are copies. */
  copiedFrom: string | undefined;
  /** The next record's parent. */
  leaf: string | undefined;

  constructor(
    private readonly scope: string,
    private readonly files: BlockFiles,
  ) {}

  get records(): StoredRecord[] {
    return [...this.byUuid.values()];
  }

  /** `content` is text, or text and image blocks as Anthropic's API has them. */
  prompt(key: string, content: Json): StoredRecord {
    return this.message(key, 'user', content);
  }

  reply(key: string, text: string): StoredRecord {
    return this.message(key, 'assistant', [{ type: 'text', text }]);
  }

  thinking(key: string, thinking: string): StoredRecord {
    return this.message(key, 'assistant', [{ type: 'thinking', thinking }]);
  }

  call(id: string, name: string, input: Json | undefined): StoredRecord {
    return this.message(`call/${id}`, 'assistant', [callBlock(id, name, input)]);
  }

  result(id: string, content: Json | undefined, { isError, ...rest }: Outcome = {}): StoredRecord {
    const block = resultBlock(id, content, isError === true || rest.status !== undefined);
    const record = this.message(`result/${id}`, 'user', [block]);
    if (Object.values<unknown>(rest).some((value) => value !== undefined))
      record.toolUseResult = rest;
    return record;
  }

  /** What one request used, in a record that shows nothing. `input` leaves out the cache's tokens. */
  usage(key: string, { input, output, cacheRead, cacheWrite }: Usage): StoredRecord {
    const usage = {
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    };
    const message = { model: this.model, usage, content: [] };
    return this.add(`usage/${key}`, { type: USAGE, message });
  }

  /** What neither side said. `label` is ours, and `content` may be anyone's. */
  notice(key: string, kind: (typeof NOTICES)[number], label: string, content = ''): StoredRecord {
    return this.add(key, { type: 'system', subtype: kind, description: label, content });
  }

  /** What another agent said. A report is shown at the call that started `subagent`. */
  agentMessage(key: string, speaker: string, content: string, subagent?: string): StoredRecord {
    const subtype = subagent === undefined ? 'message' : 'report';
    return this.add(key, { type: 'system', subtype, speaker, content, toolUseId: subagent });
  }

  compaction(key: string, summary?: string): void {
    this.add(key, { type: 'system', subtype: 'compact_boundary', logicalParentUuid: this.leaf });
    if (summary?.trim()) this.notice(`summary/${key}`, 'summary', 'Summary that was kept', summary);
  }

  /** Abandons the turns after the one that holds `leaf`, or all, even if nothing new follows. */
  rewind(key: string, leaf: string | undefined): void {
    this.leaf = leaf;
    this.add(`rewind/${key}`, { type: REWIND });
  }

  /** Takes back the records that were added after `leaf`, or all. */
  dropAfter(leaf: string | undefined): void {
    const uuids = [...this.byUuid.keys()];
    for (const uuid of uuids.slice(uuids.indexOf(leaf ?? '') + 1)) this.byUuid.delete(uuid);
    this.leaf = leaf;
  }

  private message(key: string, type: 'user' | 'assistant', content: Json): StoredRecord {
    const model = type === 'assistant' ? this.model : undefined;
    return this.add(key, { type, message: { model, content: keepContent(content, this.files) } });
  }

  private add(key: string, fields: StoredRecord): StoredRecord {
    const uuid = derivedUuid(`${this.scope}/${key}`);
    const earlier = this.byUuid.get(uuid);
    const parentUuid = earlier ? earlier.parentUuid : this.leaf;
    const sessionId = this.copiedFrom;
    const forkedFrom = sessionId === undefined ? undefined : { sessionId, messageUuid: uuid };
    const record = { ...fields, uuid, parentUuid, forkedFrom, ...this.setting };
    this.byUuid.set(uuid, record);
    if (!earlier) this.leaf = uuid;
    return record;
  }
}

/** A call's id, from a key that is unique. Agents' own ids can repeat, even within a session. */
export function callIdOf(key: string): string {
  return `call_${hash(key, 24)}`;
}

/** Says which session this one was forked from. */
export function forkPointer(parentSessionId: string): StoredRecord {
  return { type: 'fork-context-ref', key: 'fork-context-ref/start/1', parentSessionId };
}

/** An image block, from base64 or a `data:` address. */
export function imageBlock(data: Json | undefined): JsonObject {
  return { type: 'image', data: asString(data)?.replace(/^data:[^,]{0,200},/, '') };
}

/** The type is printed in the run's summary, so anything that is not a plain name is hidden. */
export function countUnknown({ unknownTypes }: ReadReport, type: Json | undefined): void {
  count(unknownTypes, typeof type === 'string' && /^[$\w.-]{1,40}$/.test(type) ? type : 'other');
}

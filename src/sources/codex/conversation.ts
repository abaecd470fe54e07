// Turns a rollout's lines into records. Most things are written twice, as an event and as an item
// of the model's history: prompts are taken from the first, and all else from the second.
import { asNumber, asObject, asString, type JsonObject } from '../../util/json.ts';
import { countUnknown, type ThreadBuilder } from '../common/thread.ts';
import { toIsoTime } from '../pick.ts';
import type { ReadReport } from '../source.ts';
import { Calls } from './calls.ts';
import { imagesIn, textIn } from './content.ts';
import { Keys } from './keys.ts';
import { Messages } from './messages.ts';
import { Subagents } from './subagents.ts';
import { Tokens } from './tokens.ts';

/** Where a conversation stood, so that a rewind can return there. */
export interface Position {
  leaf: string | undefined;
  scope: string;
  total: number | undefined;
}

/** Bookkeeping, and events that repeat what is read elsewhere. */
const IGNORED =
  /^(?:world_state|inter_agent_\w+|ghost_snapshot|additional_tools|compaction|agent_(?:message|reasoning\w*)|thread_settings_applied|context_compacted|collab_\w+|dynamic_tool_\w+|web_search_end|view_image_tool_call|item_started|\w+_begin|AgentMessage|Reasoning|Plan|ContextCompaction|CollabAgentToolCall|DynamicToolCall|WebSearch|ImageView)$/;

/** Paginated files put most events in an item of their own. */
function contentOf(line: JsonObject): JsonObject {
  const payload = asObject(line.payload ?? line);
  return payload.type === 'item_completed' ? asObject(payload.item) : payload;
}

export class Conversation {
  private readonly keys: Keys;
  private readonly messages: Messages;
  private readonly subagents: Subagents;
  private readonly calls: Calls;
  private readonly tokens: Tokens;
  /** Where each live turn began. */
  private readonly turnStarts: Position[] = [];
  private turnStart: Position | undefined;
  private isReviewing = false;
  private hasPassedCopy = false;
  title: string | undefined;

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly report: ReadReport,
    id: string,
  ) {
    this.keys = new Keys(id);
    this.subagents = new Subagents(thread, this.keys);
    this.messages = new Messages(thread, this.keys, this.subagents);
    this.calls = new Calls(thread, this.keys, this.subagents);
    this.tokens = new Tokens(thread, this.keys);
  }

  get position(): Position {
    return { leaf: this.thread.leaf, scope: this.keys.scope, total: this.tokens.total };
  }

  /** Call before a file's lines, with its first. */
  open({ cwd, git, cli_version, timestamp }: JsonObject): void {
    this.thread.setting = {
      timestamp: toIsoTime(timestamp),
      cwd: asString(cwd),
      gitBranch: asString(asObject(git).branch),
      version: asString(cli_version),
    };
  }

  /** For a file that goes on from a point in another, as its running count of tokens does. */
  continueFrom(position: Position, key: string): void {
    this.returnTo(position, key);
    this.tokens.total = position.total;
  }

  /** Copied turns that are rewound before anything new is said are no part of a fork. */
  private returnTo({ leaf, scope }: Position, key: string): void {
    const { thread } = this;
    this.keys.scope = scope;
    if (leaf === thread.leaf) return;
    if (thread.records.every(({ forkedFrom }) => forkedFrom)) thread.dropAfter(leaf);
    else thread.rewind(key, leaf);
  }

  /** For a line of the history that a subagent was given, which its parent shows. */
  passOver(line: JsonObject): void {
    const content = contentOf(line);
    if (content.type === 'token_count') this.tokens.counted(content);
    this.hasPassedCopy ||= line.type === 'response_item';
  }

  read(line: JsonObject): void {
    const { thread, keys } = this;
    const content = contentOf(line);
    // A copy has the time at which it was made, and a line without an envelope has none.
    const isTimed = line.payload !== undefined || thread.leaf !== undefined;
    if (isTimed)
      thread.setting.timestamp = thread.copiedFrom ? undefined : toIsoTime(line.timestamp);
    if (this.hasPassedCopy)
      thread.notice(keys.next('copy'), 'other', 'Started with a copy of the conversation so far');
    this.hasPassedCopy = false;

    if (line.type === 'event_msg') this.event(content);
    else if (line.type === 'response_item' || (line.type && !line.payload))
      this.item(content, !line.payload);
    else if (line.type === 'session_meta') keys.startThread(asString(content.id));
    else if (line.type === 'token_usage_record') this.tokens.recorded(content);
    else if (line.type === 'compacted') this.messages.compaction(asString(content.message));
    else if (line.type === 'turn_context') {
      thread.model = asString(content.model) ?? thread.model;
      thread.setting.cwd = asString(content.cwd) ?? thread.setting.cwd;
    } else if (line.type) this.unknown(line);
  }

  private prompt(text: string, images: JsonObject[]): void {
    this.turnStarts.push(this.turnStart ?? this.position);
    this.turnStart = undefined;
    this.messages.prompt(text, images);
  }

  private item(item: JsonObject, isBare: boolean): void {
    const { messages } = this;
    if (item.type === 'reasoning') messages.reasoning(item);
    else if (item.type === 'agent_message') this.subagents.message(item);
    else if (item.type !== 'message') {
      if (!this.calls.item(item)) this.unknown(item);
    } else if (item.role === 'assistant') messages.reply(textIn(item.content));
    else if (item.role === 'user' && !messages.context(item) && isBare)
      this.prompt(textIn(item.content), []);
  }

  private event(event: JsonObject): void {
    const { thread, keys } = this;
    switch (event.type) {
      case 'task_started':
      case 'turn_started':
        this.turnStart = this.position;
        keys.startTurn(asString(event.turn_id));
        break;
      case 'user_message':
      case 'UserMessage':
        // A review's prompt is generated. Early versions gave injected context a `kind`.
        if (this.isReviewing || (event.kind && event.kind !== 'plain')) break;
        this.prompt(asString(event.message) ?? textIn(event.content), imagesIn(event.content));
        break;
      case 'entered_review_mode':
      case 'EnteredReviewMode':
        this.isReviewing = true;
        thread.notice(keys.next('review'), 'command', '/review', asString(event.user_facing_hint));
        break;
      case 'exited_review_mode':
      case 'ExitedReviewMode':
        this.isReviewing = false;
        break;
      case 'turn_aborted':
        this.isReviewing = false;
        thread.notice(keys.next('aborted'), 'interruption', 'Interrupted');
        break;
      case 'task_complete':
      case 'turn_complete':
      case 'error': {
        const message = asString(event.message ?? asObject(event.error).message);
        if (message) thread.notice(`${keys.scope}/error`, 'error', 'Error', message);
        break;
      }
      case 'thread_rolled_back': {
        const turns = Math.max(0, asNumber(event.num_turns) ?? 0);
        const [start] = turns > 0 ? this.turnStarts.splice(-turns) : [];
        if (start) this.returnTo(start, keys.next('rollback'));
        break;
      }
      case 'thread_name_updated':
        this.title = asString(event.thread_name);
        break;
      case 'token_count':
        this.tokens.counted(event);
        break;
      case 'sub_agent_activity':
      case 'SubAgentActivity':
        this.subagents.activity(event);
        break;
      default:
        if (!this.calls.event(event)) this.unknown(event);
    }
  }

  private unknown({ type }: JsonObject): void {
    if (!IGNORED.test(asString(type) ?? '')) countUnknown(this.report, type);
  }
}

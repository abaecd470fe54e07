// Turns one thread's events into records.
import { asObject, asObjects, asString, type Json, type JsonObject } from '../../util/json.ts';
import { callIdOf, type ThreadBuilder } from '../common/thread.ts';
import { imagesIn, resultOf } from './results.ts';

export interface Call {
  id: string;
  name: string;
  /** The subagent that made it. */
  madeBy: string | undefined;
  /** The subagent that it started. */
  started?: Conversation;
  /** The person typed it after `!`. */
  isTyped: boolean;
}

export class Conversation {
  /** Where the thread stood before each prompt, by the prompt's event. */
  private readonly turnStarts = new Map<Json | undefined, string | undefined>();
  private lastThought = '';
  private lastReply = '';

  constructor(
    readonly thread: ThreadBuilder,
    /** The latest call with each of Copilot's ids, in any thread. */
    private readonly calls: Map<Json | undefined, Call>,
    readonly subagent: string | undefined,
  ) {}

  /** Tells whether the event is of a known type. */
  read(key: string, event: JsonObject): boolean {
    const { thread } = this;
    const data = asObject(event.data);
    const [content = '', message] = [data.content, data.message].map(asString);
    switch (event.type) {
      case 'user.message':
        this.turnStarts.set(event.id, thread.leaf);
        this.prompt(key, content, data);
        break;
      case 'assistant.message':
        thread.model = asString(data.model) ?? thread.model;
        this.think(key, asString(data.reasoningText) ?? '');
        this.reply(key, content);
        break;
      case 'assistant.reasoning':
        this.think(key, content);
        break;
      case 'tool.user_requested':
      case 'tool.execution_start':
        this.call(key, data, event.type === 'tool.user_requested');
        break;
      case 'tool.execution_complete':
        this.result(key, data);
        break;
      case 'system.notification': {
        const text = content.replace(/^<system_notification>|<\/system_notification>$/g, '');
        thread.notice(key, 'notification', 'Notification', text.trim());
        break;
      }
      case 'session.model_change':
        thread.model = asString(data.newModel) ?? thread.model;
        break;
      case 'session.compaction_complete':
        if (data.success !== false) thread.compaction(key, asString(data.summaryContent));
        break;
      case 'session.context_cleared':
        thread.notice(key, 'other', 'The context was cleared');
        break;
      case 'session.info':
        if (data.infoType !== 'rewind') break;
        // The rewound lines are gone from the file, but the store may have them.
        thread.rewind(key, thread.leaf);
        thread.notice(key, 'other', 'Rewound', message);
        break;
      case 'session.snapshot_rewind': {
        const { turnStarts } = this;
        const isHere = turnStarts.has(data.upToEventId);
        thread.rewind(key, isHere ? turnStarts.get(data.upToEventId) : thread.leaf);
        break;
      }
      case 'session.warning':
        thread.notice(key, 'other', 'Warning', message);
        break;
      case 'session.error':
        thread.notice(key, 'error', 'Error', message);
        break;
      case 'abort':
        thread.notice(key, 'interruption', 'Interrupted');
        break;
      default:
        return false;
    }
    return true;
  }

  /** A message with a `source` is injected, as a skill's text is, unless it is a subagent's task. */
  private prompt(key: string, text: string, data: JsonObject): void {
    const { thread } = this;
    const source = asString(data.source) || 'user';
    const isFromAgent = source.startsWith('agent-');
    this.lastReply = this.lastThought = '';
    if (data.isAutopilotContinuation) thread.notice(key, 'other', 'Continued on autopilot');
    else if (isFromAgent && !this.subagent) thread.agentMessage(key, 'Another agent', text);
    else if (isFromAgent || source === 'user') {
      const attachments = asObjects(data.attachments);
      thread.prompt(key, [{ type: 'text', text }, ...imagesIn(attachments)]);
      const names = attachments
        .flatMap((one) => (one.data ? [] : (asString(one.displayName ?? one.path) ?? [])))
        .filter((name) => !text.includes(name));
      if (names.length > 0) thread.notice(`${key}/files`, 'reminder', 'Attached', names.join('\n'));
    }
  }

  /** Reasoning may be written both as an event and in the message. */
  private think(key: string, text: string): void {
    if (text.trim() === '' || text === this.lastThought) return;
    this.lastThought = text;
    this.thread.thinking(`${key}/reasoning`, text);
  }

  private reply(key: string, text: string): void {
    if (text.trim() === '') return;
    this.lastReply = text;
    this.thread.reply(key, text);
  }

  private call(key: string, data: JsonObject, isTyped: boolean): void {
    const { thread, calls } = this;
    if (!isTyped && calls.get(data.toolCallId)?.isTyped) return;
    const [id, name = '', given] = [callIdOf(key), asString(data.toolName), data.arguments];
    calls.set(data.toolCallId, { id, name, madeBy: this.subagent, isTyped });
    const { command, summary } = asObject(given);
    if (isTyped) thread.notice(key, 'shell', 'Shell command', asString(command));
    else if (name === 'task_complete') {
      // This is the closing reply, which its result and an event then repeat.
      if (summary !== this.lastReply) this.reply(key, asString(summary) ?? '');
    } else {
      const isPatch = name === 'apply_patch' && typeof given === 'string';
      thread.call(id, name, isPatch ? { input: given } : given);
    }
  }

  private result(key: string, data: JsonObject): void {
    const { thread } = this;
    const call = this.calls.get(data.toolCallId);
    const { text, images, ...outcome } = resultOf(call?.name ?? '', data);
    if (call?.isTyped) thread.notice(key, 'output', 'Output', text);
    else if (call?.name !== 'task_complete') {
      // A subagent that failed to start has no thread to point to.
      const agentId =
        outcome.isError && !call?.started?.thread.leaf ? undefined : call?.started?.subagent;
      const content = [{ type: 'text', text }, ...images];
      thread.result(call?.id ?? callIdOf(key), content, { ...outcome, agentId });
    } else if (outcome.isError) thread.notice(key, 'error', 'Error', text);
  }
}

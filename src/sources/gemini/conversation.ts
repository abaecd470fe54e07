// Turns a chat's steps into records.
import { hash, isUuid } from '../../util/ids.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import { callIdOf, countUnknown, type ThreadBuilder } from '../common/thread.ts';
import { toIsoTime } from '../pick.ts';
import type { ReadReport } from '../source.ts';
import type { Entry, Step } from './log.ts';
import { acceptsSummary, imagesIn, isMadeUp, isSessionContext, partsOf, textsIn } from './parts.ts';
import { resultOf } from './results.ts';

const INJECTED =
  /^\s*(?:<(?:hook_context|system_note)>|System: Please continue\.$|\[Function Response: |Here is (?:a summary of changes in )?the user's editor context)/;
const REFERENCED_FILES = '\n--- Content from referenced files ---';
const SHELL_COMMAND =
  /^I ran the following shell command:\n```sh\n([^]*?)\n```\n\nThis produced the following result:\n```\n([^]*)\n```\s*$/;
const NO_REPLY = '[The previous response was interrupted before it completed.]';

function typedText({ content, displayContent }: JsonObject): string {
  const shown = textsIn(displayContent).join('');
  const sent = textsIn(content).filter((text) => !INJECTED.test(text));
  return shown || (sent.join('').split(REFERENCED_FILES, 1)[0] ?? '');
}

export class Conversation {
  private readonly leafBefore = new Map<Entry, string | undefined>();
  private readonly summaries = new Set<string>();
  /** The last reply's calls, by the ids that it gave them. Those with a result have none here. */
  private readonly calls = new Map<Json | undefined, string | undefined>();

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly report: ReadReport,
    private readonly id: string,
  ) {}

  read(step: Step): void {
    const { thread } = this;
    if ('rewindTo' in step) {
      thread.rewind(this.keyOf(step.rewindTo), this.leafBefore.get(step.rewindTo));
      return;
    }
    const { message, isSummary, isRestated } = step;
    this.leafBefore.set(step, thread.leaf);
    if (isRestated && !isSummary) return;
    thread.setting.timestamp = toIsoTime(message.timestamp) ?? thread.setting.timestamp;
    const key = this.keyOf(step);
    // Only whole turns are shown as abandoned, so the rest of this one is made a turn of its own.
    if (step.isRewoundTo && message.type === 'gemini') thread.rewind(`${key}/left`, thread.leaf);
    if (isSummary) this.compaction(textsIn(message.content).at(-1) ?? '');
    else if (message.type === 'user') this.user(key, message);
    else if (message.type === 'gemini') this.reply(key, message);
    else this.notice(key, message);
  }

  /** An imported session keeps its messages' ids. Only a uuid is sure to be no other session's. */
  private keyOf({ id }: Entry): string {
    return isUuid(id) ? id : `${this.id}/${id}`;
  }

  /** A summary is restated under a new id too, so it is known by its words. */
  private compaction(summary: string): void {
    const key = `${this.id}/compaction/${hash(summary)}`;
    if (this.summaries.has(key)) return;
    this.summaries.add(key);
    const snapshot = /^<state_snapshot>[^]*/m.exec(summary)?.[0];
    this.thread.compaction(key, snapshot ? `~~~~xml\n${snapshot.trim()}\n~~~~` : summary);
  }

  private user(key: string, message: JsonObject): void {
    const { thread } = this;
    const answers = partsOf(message.content).filter(({ functionResponse }) => functionResponse);
    answers.forEach((part, at) => this.answer(`${key}/${at}`, part));
    if (answers.length > 0 || isSessionContext(message)) return;
    const [text, images] = [typedText(message), imagesIn(message.content)];
    const [, command, output] = SHELL_COMMAND.exec(text) ?? [];
    if (command !== undefined) {
      thread.notice(key, 'shell', 'Shell command', command);
      thread.notice(`${key}/output`, 'output', 'Output', output);
    } else if (text.trim() || images.length > 0)
      thread.prompt(key, [{ type: 'text', text }, ...images]);
  }

  private reply(key: string, message: JsonObject): void {
    const { thread } = this;
    const text = textsIn(message.content).join('');
    if (acceptsSummary(message) || (isMadeUp(message) && text === NO_REPLY)) return;
    thread.model = asString(message.model) ?? thread.model;
    const thoughts = asObjects(message.thoughts).flatMap((thought) => {
      const [subject, description] = [thought.subject, thought.description].map(asString);
      return [subject && `**${subject}**`, description].filter(Boolean);
    });
    if (thoughts.length > 0) thread.thinking(`${key}/thoughts`, thoughts.join('\n\n'));
    if (text.trim()) thread.reply(key, text);
    if (isObject(message.tokens)) this.usage(key, message.tokens);

    this.calls.clear();
    const started = thread.setting.timestamp;
    asObjects(message.toolCalls).forEach((call, at) => {
      thread.setting.timestamp = started;
      const id = this.call(`${key}/${at}`, call);
      thread.setting.timestamp = toIsoTime(call.timestamp) ?? started;
      this.calls.set(call.id, this.result(id, call) ? undefined : id);
    });
  }

  private usage(key: string, tokens: JsonObject): void {
    const counted = (name: string) => asNumber(tokens[name]) ?? 0;
    this.thread.usage(key, {
      input: Math.max(0, counted('input') - counted('cached')),
      output: counted('output') + counted('thoughts'),
      cacheRead: counted('cached'),
      cacheWrite: 0,
    });
  }

  private call(key: string, { name, args }: JsonObject): string {
    const id = callIdOf(key);
    this.thread.call(id, asString(name) ?? '', args ?? {});
    return id;
  }

  private result(id: string, call: JsonObject): boolean {
    const result = resultOf(call);
    if (result) this.thread.result(id, ...result);
    return result !== undefined;
  }

  /** A result as it was sent to the model. Most repeat a call's own, but not every call is recorded. */
  private answer(key: string, part: JsonObject): void {
    const { id: given, name } = asObject(part.functionResponse);
    const id = this.calls.size === 0 ? this.call(key, { name }) : this.calls.get(given);
    if (id) this.result(id, { name, result: [part] });
  }

  private notice(key: string, { type, content }: JsonObject): void {
    const { thread } = this;
    const text = textsIn(content).join('').trim();
    if (type !== 'info' && type !== 'warning' && type !== 'error') countUnknown(this.report, type);
    else if (text === 'Request cancelled.') thread.notice(key, 'interruption', 'Interrupted');
    else if (text && type === 'error') thread.notice(key, 'error', 'Error', text);
    else if (text) thread.notice(key, 'other', type === 'info' ? 'Notice' : 'Warning', text);
  }
}

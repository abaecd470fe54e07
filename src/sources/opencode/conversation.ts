// Turns a session's messages into records.
import type { Usage } from '../../model/usage.ts';
import { hash } from '../../util/ids.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import { callIdOf, countUnknown, type ThreadBuilder } from '../common/thread.ts';
import { numberer } from '../compose.ts';
import { keep, toIsoTime } from '../pick.ts';
import type { ReadReport } from '../source.ts';
import { imagesIn, reportIn, resultOf } from './results.ts';
import type { Message } from './session.ts';

/** The known types of part. Those that are not read below are bookkeeping, or repeat the message. */
const KNOWN_PARTS =
  /^(?:text|reasoning|tool|file|subtask|compaction|agent|step-start|step-finish|snapshot|patch|retry)$/;
const USER_RAN_COMMAND = 'The following tool was executed by the user';

function textsIn(parts: JsonObject[]): string[] {
  return parts.flatMap(({ type, text }) => (type === 'text' && asString(text)) || []);
}

/** `ignored` text was shown to the person but not sent, and `synthetic` text the other way round. */
function saidIn(parts: JsonObject[]): string[] {
  return textsIn(parts.filter(({ synthetic, ignored }) => !synthetic && !ignored));
}

/** Up to version 1.3, `output` includes `reasoning`. A session can span both, so its total decides. */
function usageOf(tokens: JsonObject, version = ''): Usage {
  const { read, write } = asObject(tokens.cache);
  const [input = 0, output = 0, reasoning = 0, cacheRead = 0, cacheWrite = 0, total] = [
    ...[tokens.input, tokens.output, tokens.reasoning],
    ...[read, write, tokens.total],
  ].map(asNumber);
  const isApart = total
    ? total >= input + output + reasoning + cacheRead + cacheWrite
    : !/^(?:0|1\.[0-3])\./.test(version);
  return { input, output: isApart ? output + reasoning : output, cacheRead, cacheWrite };
}

export class Conversation {
  private readonly keys = new Map<Json | undefined, string>();
  private readonly numbered = numberer();
  /** The user messages that stand for a command typed after `!`. */
  private readonly shellRequests = new Set<Json | undefined>();
  private readonly createdAt: number;
  /** Subagents often start in the same millisecond, so their own id keeps their keys apart. */
  private readonly subagent: Json | undefined;

  constructor(
    private readonly thread: ThreadBuilder,
    { id, parentID, directory, version, time }: JsonObject,
    private readonly report: ReadReport,
  ) {
    thread.setting = { cwd: asString(directory), version: asString(version) };
    this.createdAt = asNumber(asObject(time).created) ?? 0;
    this.subagent = parentID ? id : undefined;
  }

  read(message: Message): void {
    const { role, time } = message.info;
    this.setTime(asObject(time).created);
    if (role === 'user') this.user(this.keyOf(message), message);
    else if (role === 'assistant') this.assistant(this.keyOf(message), message);
    else countUnknown(this.report, role);
    for (const { type } of message.parts)
      if (!KNOWN_PARTS.test(asString(type) ?? '')) countUnknown(this.report, type);
  }

  /** A fork gives its copies new ids, so a message is known by what they keep: its time and words. */
  private keyOf({ info, parts }: Message): string {
    const { id, role, parentID, time, model, path } = info;
    const mark =
      role === 'user'
        ? [saidIn(parts)[0], asObject(model).modelID]
        : [this.keys.get(parentID), asObject(path).cwd];
    const key = this.numbered(
      hash(JSON.stringify([this.subagent, role, asObject(time).created ?? id, mark])),
    );
    this.keys.set(id, key);
    return key;
  }

  /**
   * Only a fork has messages older than itself. They get the time at which they were copied, which
   * lets lineage tell the fork from its parent, as no record names that.
   */
  private setTime(given: Json | undefined): void {
    const time = asNumber(given);
    if (time) this.thread.setting.timestamp = toIsoTime(Math.max(time, this.createdAt));
  }

  /** Injected text is left out: it is instructions for the model, and the attached files' contents. */
  private user(key: string, { info, parts }: Message): void {
    const { thread } = this;
    const [text, images] = [saidIn(parts).join('\n\n'), imagesIn(parts)];
    if (text.trim() || images.length > 0) thread.prompt(key, [{ type: 'text', text }, ...images]);
    parts.forEach((part, index) => {
      const [partKey, words = ''] = [`${key}/${index}`, asString(part.text)];
      const name = asString(part.filename);
      if (part.type === 'subtask') {
        const label = `/${keep.id(part.command ?? null) ?? 'subtask'}`;
        thread.notice(partKey, 'command', label, asString(part.description));
      } else if (part.type === 'file') {
        if (name && !text.includes(name) && imagesIn([part]).length === 0)
          thread.notice(partKey, 'reminder', 'Attached file', name);
      } else if (part.ignored) thread.notice(partKey, 'notification', 'Notification', words);
      else if (part.synthetic && words === USER_RAN_COMMAND) this.shellRequests.add(info.id);
      else if (part.synthetic) {
        const { subagent, report } = reportIn(words);
        if (subagent && report) thread.agentMessage(partKey, 'A subagent', report, subagent);
      }
    });
  }

  private assistant(key: string, { info, parts }: Message): void {
    const { thread } = this;
    thread.model = asString(info.modelID) ?? thread.model;
    thread.setting.cwd = asString(asObject(info.path).cwd) ?? thread.setting.cwd;
    if (info.summary === true) {
      if (!info.error) thread.compaction(key, saidIn(parts).join('\n\n'));
    } else if (this.shellRequests.has(info.parentID) && !info.finish && parts.length === 1)
      this.shellCommand(key, asObject(parts[0]?.state));
    else parts.forEach((part, index) => this.part(`${key}/${index}`, part));

    const { name, data } = asObject(info.error);
    const message = asString(asObject(data).message ?? name);
    if (name === 'MessageAbortedError') thread.notice(`${key}/end`, 'interruption', 'Interrupted');
    else if (message) thread.notice(`${key}/end`, 'error', 'Error', message);

    const usage = usageOf(asObject(info.tokens), thread.setting.version);
    const isCopy = (asNumber(asObject(info.time).created) ?? Infinity) < this.createdAt;
    if (!isCopy && Object.values(usage).some(Boolean)) thread.usage(key, usage);
  }

  private shellCommand(key: string, { input, output }: JsonObject): void {
    this.thread.notice(`${key}/shell`, 'shell', 'Shell command', asString(asObject(input).command));
    if (output) this.thread.notice(`${key}/output`, 'output', 'Output', asString(output));
  }

  private part(key: string, part: JsonObject): void {
    const { thread } = this;
    const [state, text = ''] = [asObject(part.state), asString(part.text)];
    const { start, end } = asObject(state.time ?? part.time);
    this.setTime(start);
    if (part.type === 'tool') {
      const id = callIdOf(key);
      const name = asString(part.tool) ?? '';
      thread.call(id, name, state.input);
      if (state.status !== 'completed' && state.status !== 'error') return;
      this.setTime(end);
      thread.result(id, ...resultOf(name, state));
    } else if (text.trim() === '' || part.synthetic) return;
    else if (part.type === 'text') thread.reply(key, text);
    // OpenRouter puts this word in the place of encrypted reasoning.
    else if (part.type === 'reasoning' && text !== '[REDACTED]') thread.thinking(key, text);
  }
}

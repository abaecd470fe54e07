// Replays a chat's lines. They keep the model's history, which is cut and restated as it goes. The
// steps that come out are what happened: each message once, in its last form, and each rewind.
import {
  asArray,
  asObject,
  asObjects,
  asString,
  jsonText,
  without,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import { countUnknown } from '../common/thread.ts';
import type { ReadReport } from '../source.ts';
import { acceptsSummary, isMadeUp, isSessionContext, textsIn } from './parts.ts';

export interface Entry {
  id: string;
  message: JsonObject;
  /** It repeats an earlier message under a new id. */
  isRestated?: boolean;
  isSummary?: boolean;
  isRewoundTo?: boolean;
}

export type Step = Entry | { rewindTo: Entry };

const isSpoken = ({ type }: JsonObject) => type === 'user' || type === 'gemini';
const wordsOf = ({ message }: Entry) => textsIn(message.content).at(-1);

export class ChatLog {
  readonly steps: Step[] = [];
  header: JsonObject = {};
  private readonly byId = new Map<Json | undefined, Entry>();
  /** What the model would be sent now. */
  private history: Entry[] = [];
  /** The messages that no rewind has abandoned. */
  private readonly live: Entry[] = [];
  private hasBegun = false;

  constructor(private readonly report: ReadReport) {}

  read(line: JsonObject): void {
    if (line.$rewindTo !== undefined) this.rewind(line.$rewindTo);
    else if (line.$patch !== undefined) this.patch(asObject(line.$patch));
    else if (line.$set !== undefined) this.set(asObject(line.$set));
    else if (line.type !== undefined) this.add(line);
    else if (line.sessionId === undefined) countUnknown(this.report, Object.keys(line)[0]);
    else {
      this.set(without(line, 'messages'));
      for (const message of asObjects(line.messages)) this.add(message);
    }
  }

  private add(message: JsonObject, isRestated = false): void {
    const id = asString(message.id) ?? jsonText([message.timestamp ?? '', message.content ?? '']);
    const known = this.byId.get(id);
    if (known) {
      known.message = { ...known.message, ...message };
      return;
    }
    const [entry, previous] = [{ id, message, isRestated }, this.live.at(-1)];
    if (previous?.message.type === 'user' && acceptsSummary(message)) previous.isSummary = true;
    this.byId.set(id, entry);
    for (const list of [this.steps, this.history, this.live]) list.push(entry);
    this.hasBegun ||= isSpoken(message) && !isSessionContext(message);
  }

  private set(fields: JsonObject): void {
    this.header = { ...this.header, ...without(fields, 'messages') };
    if (!Array.isArray(fields.messages)) return;
    const messages = asObjects(fields.messages);
    const kept = new Set(messages.map(({ id }) => id));
    this.remove(({ id }) => !kept.has(id));
    // A file that opens with a history is the only record of it.
    const isRestated = this.hasBegun;
    for (const message of messages) if (!this.byId.has(message.id)) this.add(message, isRestated);
    this.history = messages.flatMap(({ id }) => this.byId.get(id) ?? []);
  }

  private patch(patch: JsonObject): void {
    const removed = new Set(asArray(patch.removeIds).flatMap((id) => this.byId.get(id) ?? []));
    const removedWords = new Set(Array.from(removed, wordsOf));
    for (const { id, content, toolCalls } of [patch, ...asObjects(patch.updates)]) {
      const message = this.byId.get(id)?.message;
      if (!message) continue;
      // Neighbours are joined for the model, and each is shown in its own place already.
      const isJoined = textsIn(content).some((text, at) => at > 0 && removedWords.has(text));
      if (content !== undefined && !isJoined) message.content = content;
      const results = new Map(asObjects(toolCalls).map((call) => [call.id, call.result]));
      for (const call of asObjects(message.toolCalls)) {
        const result = results.get(call.id);
        // An old output is masked to save the model's context. A reader still wants it.
        if (result && !jsonText(result).includes('<tool_output_masked>')) call.result = result;
      }
    }
    if (removed.size > 0) this.remove((entry) => removed.has(entry));
  }

  /** A history may be restated as ordinary lines. That shows only when the old ones are removed. */
  private remove(isRemoved: (entry: Entry) => boolean): void {
    const last = this.history.findLastIndex((entry) => isRemoved(entry) && isSpoken(entry.message));
    const later = last === -1 ? [] : this.history.slice(last + 1);
    const messages = later.map(({ message }) => message);
    const isRestated =
      messages.some((message) => isMadeUp(message) || isSessionContext(message)) &&
      messages.every((message) => message.type !== 'gemini' || isMadeUp(message));
    for (const entry of isRestated ? later : []) entry.isRestated ||= isSpoken(entry.message);
    this.history = this.history.filter((entry) => !isRemoved(entry));
  }

  private rewind(id: Json): void {
    const target = this.byId.get(id);
    if (!target) return;
    const from = this.history.lastIndexOf(target);
    const dropped = from === -1 ? [target] : this.history.splice(from);
    // A restated message stands for the one with its words, counting from the end.
    const hasItsWords = (entry: Entry) =>
      entry.message.type === target.message.type && wordsOf(entry) === wordsOf(target);
    let left = dropped.filter(hasItsWords).length;
    const at = target.isRestated
      ? this.live.findLastIndex((one) => !one.isRestated && hasItsWords(one) && --left === 0)
      : this.live.lastIndexOf(target);
    const [rewindTo] = at === -1 ? [] : this.live.splice(at);
    if (!rewindTo) return;
    rewindTo.isRewoundTo = true;
    this.steps.push({ rewindTo });
  }
}

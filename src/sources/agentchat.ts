// AutoGen's AgentChat: a team's or an agent's saved state, or a task's result.
import { textOf, type StoredRecord } from '../model/records.ts';
import {
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import {
  callBlock,
  historiesIn,
  identified,
  message,
  remark,
  resultBlock,
  tokens,
} from './compose.ts';
import { toIsoTime, type BlockFiles } from './pick.ts';
import { emptySession, type Format } from './source.ts';

function isMessage(object: JsonObject): boolean {
  if ('role' in object || !('content' in object)) return false;
  const { type = 'Message', source } = object;
  return /(?:Message|Event)$/.test(asString(type) ?? '') && ('type' in object || !!source);
}

/** A team's manager holds the whole thread, which each of its agents repeats in part. */
function messagesOf(state: JsonObject): JsonObject[] {
  const manager = asObjects(Object.values(asObject(state.agent_states))).find(
    (member) => member.message_thread,
  );
  const { message_thread, llm_context, llm_messages, messages } = manager ?? state;
  return asObjects(message_thread ?? asObject(llm_context).messages ?? llm_messages ?? messages);
}

function toBlock(part: Json): JsonObject {
  if (typeof part === 'string') return { type: 'text', text: part };
  if (isObject(part) && 'call_id' in part)
    return resultBlock(part.call_id, part.content, part.is_error);
  if (isObject(part) && 'arguments' in part) return callBlock(part.id, part.name, part.arguments);
  if (isObject(part) && typeof part.data === 'string') return { type: 'image', data: part.data };
  return { type: 'text', text: JSON.stringify(part) };
}

function recordsOf(all: JsonObject[], at: number, files: BlockFiles): StoredRecord[] {
  const [previous, entry = {}] = [all[at - 1], all[at]];
  const { type, source, content } = entry;
  if (type === 'ModelClientStreamingChunkEvent') return [];
  if (type === 'ToolCallSummaryMessage' && previous?.type === 'ToolCallExecutionEvent') return [];
  if (type === 'SystemMessage') return [remark('System prompt', textOf(content))];
  const blocks =
    type === 'ThoughtEvent'
      ? [{ type: 'thinking', thinking: content }]
      : [content ?? []].flat().map(toBlock);
  if (entry.thought) blocks.unshift({ type: 'thinking', thinking: entry.thought });
  if (typeof entry.target === 'string') blocks.push(toBlock(`Handed over to ${entry.target}.`));
  const isReceived = source === 'user' || blocks.some((block) => block.type === 'tool_result');
  const { prompt_tokens, completion_tokens } = asObject(entry.models_usage);
  // The output has a key, so it stays out of the chain of uuids and later messages keep theirs.
  const output = asString(asObject(entry.result).output);
  const printed = output
    ? [{ ...remark('Output of the code', output), key: `output/${at}/1` }]
    : [];
  return [
    ...printed,
    message(isReceived ? 'user' : 'assistant', blocks, files, {
      timestamp: toIsoTime(entry.created_at),
      speaker: source === 'user' ? undefined : (asString(source) ?? 'Agent'),
      usage: tokens(prompt_tokens, completion_tokens),
    }),
  ];
}

export const agentchat: Format = {
  name: 'agentchat',
  label: 'AutoGen AgentChat',
  sharesIds: true,
  recognises: (object) =>
    /^(?:Team|\w+Agent|\w+Manager)State$/.test(asString(object.type) ?? '') ||
    [object, ...messagesOf(object)].some(isMessage),
  *read(group, report) {
    for (const { name, history } of historiesIn(group, report, isMessage)) {
      const session = emptySession('', group.format);
      const all = messagesOf(history);
      session.main = all.flatMap((_, at) => recordsOf(all, at, session));
      yield identified(session, name, asString(all[0]?.id));
    }
  },
};

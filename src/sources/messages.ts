// Plain histories in Anthropic's or OpenAI's shape, and Agent Continuations, which pause one.
import { textOf, toBlocks, type StoredRecord } from '../model/records.ts';
import { derivedUuid } from '../util/ids.ts';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../util/json.ts';
import type { BlockFiles } from './blocks.ts';
import { message, remark, resultBlock } from './compose.ts';
import { chained, historiesIn } from './histories.ts';
import {
  asidesOf,
  callsOf,
  fromOpenAi,
  hasRole,
  identifiedWithAsides,
  isAside,
  toCall,
  withAsidesPlaced,
} from './openai.ts';
import { toIsoTime } from './pick.ts';
import { emptySession, type Format, type SourceSession } from './source.ts';

/** A message with a role, as a record. AutoGen's roles mislead, so it says who is speaking. */
export function recordOf(
  said: JsonObject,
  files: BlockFiles,
  isPrompt = said.role === 'user' || said.role === 'human',
  speaker = asString(said.name) ?? (isPrompt ? undefined : 'Assistant'),
): StoredRecord {
  const { role, content, tool_responses } = said;
  if (role === 'system' || role === 'developer') return remark('System prompt', textOf(content));
  const timestamp = toIsoTime(asString(said.timestamp ?? said.created_at));
  if (role === 'tool' || role === 'function' || tool_responses) {
    const results = asObjects(tool_responses ?? [said]).map((result) =>
      resultBlock(result.tool_call_id ?? result.name, result.content),
    );
    return message('user', results, files, { timestamp });
  }
  const parts = [content ?? []].flat().flatMap((part) => toBlocks(isObject(part) ? [part] : part));
  const blocks = [...parts.map(fromOpenAi), ...callsOf(said)];
  const model = asString(said.model);
  return message(isPrompt ? 'user' : 'assistant', blocks, files, { timestamp, speaker, model });
}

/** A paused run's records. Those of a subagent that it waits for are put in the session. */
function recordsOf(history: JsonObject, session: SourceSession): StoredRecord[] {
  const said = asObjects(history.messages);
  const system = textOf(history.system);
  const records = said.flatMap((one) => [
    ...asidesOf(one, session, asString(one.role && one.name)),
    ...(hasRole(one) ? [recordOf(one, session)] : []),
  ]);
  if (system) records.unshift(remark('System prompt', system));

  const made = new Set(
    said
      .filter(hasRole)
      .flatMap(callsOf)
      .map(({ id }) => id),
  );
  const verdicts = new Map(asObjects(history.processed).map(({ id, approved }) => [id, approved]));
  for (const request of asObjects(history.resume_request)) {
    const call = toCall(request);
    const key = derivedUuid(JSON.stringify(call));
    if (!made.has(call.id))
      records.push(message('assistant', [call], session, { key, speaker: 'Assistant' }));
    const verdict = verdicts.get(request.id);
    const state = verdict === true ? 'approved' : verdict === false ? 'not approved' : 'pending';
    const label = `Paused before ${asString(call.name) ?? 'a call'}: ${state}`;
    records.push({ ...remark(label), key: `paused/${key}/1` });
    if (!isObject(request.continuation)) continue;
    const meta = { type: 'agent-meta', key: 'agent-meta', toolUseId: asString(call.id) };
    const work = chained(key, recordsOf(request.continuation, session));
    session.agents.set(key, [meta, ...withAsidesPlaced(work)]);
  }
  return records;
}

function isEntry(object: JsonObject): boolean {
  return hasRole(object) || (isAside(object) && !('messages' in object));
}

function unwrapped(history: JsonObject): JsonObject {
  return asObject(history.continuation ?? history);
}

export const messages: Format = {
  name: 'messages',
  label: 'a message history',
  recognises: (object) => hasRole(object) || asObjects(unwrapped(object).messages).some(hasRole),
  *read(group, report) {
    for (const { name, history } of historiesIn(group, report, isEntry)) {
      const session = emptySession('', group.format);
      session.main = recordsOf(unwrapped(history), session);
      yield identifiedWithAsides(
        session,
        name,
        asString(history.session_id ?? history.conversation_id),
      );
    }
  },
};

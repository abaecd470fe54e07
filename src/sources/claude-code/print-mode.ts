// What `claude -p` prints: its messages as in a session file, less the prompt and the parent links.
import { keyOf, PRINT_SOURCE, textOf, type StoredRecord } from '../../model/records.ts';
import { append, groupBy } from '../../util/collections.ts';
import { derivedUuid, safeId } from '../../util/ids.ts';
import {
  asArray,
  asObject,
  asObjects,
  asString,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import { PREVIOUS, remark, subagentMeta } from '../compose.ts';
import { objectsIn } from '../documents.ts';
import { emptySession, type Format, type ReadReport, type SourceSession } from '../source.ts';
import { allowListed } from './allow-list.ts';
import { busiestModel, modelUsageByResult, withDetailsOf } from './print-usage.ts';

const TYPES = new Set<unknown>(['system', 'user', 'assistant', 'result']);

function isPrinted(line: JsonObject): boolean {
  return TYPES.has(line.type) && typeof line.session_id === 'string' && !('parentUuid' in line);
}

/** A line to store. A turn's tokens go to its last reply, since a message's own are placeholders. */
interface Printed {
  line: JsonObject;
  message: JsonObject;
  modelUsage?: JsonObject[];
}

/** Results can be printed late and together, after all the replies that they repeat. */
function isLate(result: JsonObject, said: Set<string>): boolean {
  return Boolean(result.result_index) && said.has(textOf(result.result));
}

function messagesOf(lines: JsonObject[]): { messages: Printed[]; repeats: string[] } {
  const byResult = modelUsageByResult(lines.filter(({ type }) => type === 'result'));
  const messages: Printed[] = [];
  const repeats: string[] = [];
  const said = new Set<string>();
  let reply: Printed | undefined;
  let isOpen = false;
  for (const line of lines) {
    if (line.type !== 'result') {
      const message: JsonObject = { ...asObject(line.message), usage: undefined };
      messages.push({ line, message });
      if (line.type !== 'assistant' || line.parent_tool_use_id) continue;
      said.add(textOf(message.content));
      [reply, isOpen] = [messages.at(-1), true];
      continue;
    }
    if (!isOpen && isLate(line, said)) repeats.push(safeId(asString(line.uuid) ?? ''));
    // With `--output-format json` the result is all there is.
    else if (!isOpen && line.result) {
      const message = { content: line.result };
      reply = { line: { ...line, type: 'assistant', subtype: undefined }, message };
      messages.push(reply);
    }
    if (reply) addResult(reply, line, byResult.get(line));
    if (line.is_error === true || line.errors) messages.push({ line, message: {} });
    isOpen = false;
  }
  return { messages, repeats };
}

function addResult(reply: Printed, { usage }: JsonObject, byModel: JsonObject[] | undefined): void {
  const isFirst = reply.message.usage === undefined;
  if (isFirst) reply.message.usage = usage;
  if (isFirst && !byModel) return;
  const model = reply.message.model ?? busiestModel(byModel);
  const added = byModel?.map((counts) =>
    counts.model === model ? withDetailsOf(asObject(usage), counts) : counts,
  );
  reply.modelUsage ??= isFirst ? [] : [asObject(reply.message.usage)];
  reply.modelUsage.push(...(added ?? [asObject(usage)]));
}

function messageOf({ message, modelUsage }: Printed): JsonObject {
  if (!modelUsage) return message;
  const model = message.model ?? busiestModel(modelUsage);
  return { ...message, model, usage: { ...asObject(message.usage), modelUsage } };
}

/** Each subagent's id, by the call that started it. Logs from 2025 name none. */
function subagentsByCall(lines: JsonObject[]): Map<Json | undefined, string> {
  const subagents = new Map<Json | undefined, string>();
  for (const line of lines) {
    const [block] = asObjects(asObject(line.message).content);
    const finished = asString(asObject(line.tool_use_result).agentId);
    if (finished) subagents.set(block?.tool_use_id, finished);
    if (typeof line.agent_id === 'string') subagents.set(line.parent_tool_use_id, line.agent_id);
  }
  return subagents;
}

function readRun(id: string, lines: JsonObject[], report: ReadReport): SourceSession {
  const session = emptySession(id, PRINT_SOURCE);
  const { cwd, claude_code_version: version } =
    lines.find(({ subtype }) => subtype === 'init') ?? {};
  const subagents = subagentsByCall(lines);
  let previous = id;
  const { messages, repeats } = messagesOf(lines);
  session.misfiled = repeats;
  for (const printed of messages) {
    const { line } = printed;
    const uuid = asString(line.uuid) ?? derivedUuid(previous + JSON.stringify(printed.message));
    if (line.type === 'result') {
      const errors = asArray(line.errors ?? [line.subtype ?? '']).flatMap((e) => asString(e) ?? []);
      const failure = remark('The run failed', errors.join('\n'));
      session.main.push({ ...failure, key: `result/${previous}/1`, parentUuid: previous });
      continue;
    }
    const envelope = { uuid, parentUuid: PREVIOUS, sessionId: id, cwd, version };
    const marks = {
      message: messageOf(printed),
      toolUseResult: line.tool_use_result,
      isMeta: line.isSynthetic,
    };
    const isShown = line.type !== 'system' || line.subtype === 'compact_boundary';
    const record =
      isShown && allowListed({ ...line, ...envelope, ...marks }, session, report.unknownTypes);
    if (!record) continue;
    previous = safeId(uuid);
    const call = asString(line.parent_tool_use_id);
    const subagent = subagents.get(call);
    if (call === undefined) session.main.push(record);
    else if (subagent === undefined) session.main.push(asProgressRecord(record, safeId(call)));
    else {
      const meta = subagentMeta({ toolUseId: safeId(call) });
      if (!session.subagents.has(safeId(subagent)))
        append(session.subagents, safeId(subagent), meta);
      append(session.subagents, safeId(subagent), record);
    }
  }
  session.main = asProvisional(session.main);
  for (const [subagent, records] of session.subagents)
    session.subagents.set(subagent, asProvisional(records));
  return session;
}

function asProgressRecord(message: StoredRecord, parentToolUseID: string): StoredRecord {
  const data = { type: 'agent_progress', message } as const;
  return { type: 'progress', uuid: message.uuid, parentToolUseID, data };
}

function asProvisional(records: StoredRecord[]): StoredRecord[] {
  const byKey = new Map(records.map((record) => [keyOf(record), record]));
  return [...byKey.values()].map((record) => ({ ...record, provisional: true }));
}

export const printMode: Format = {
  name: PRINT_SOURCE,
  label: 'a Claude Code print-mode log',
  recognises: isPrinted,
  *read({ files }, report) {
    for (const path of files) {
      const lines: JsonObject[] = [];
      for (const line of objectsIn(path, report.warn)) if (isPrinted(line)) lines.push(line);
      for (const [id = '', own] of groupBy(lines, (line) => asString(line.session_id)))
        yield readRun(safeId(id), own, report);
    }
  },
};

// Every coding agent but Claude Code is stored in one plain form, which its reader writes with
// `sources/common/thread.ts`. Only its tools keep their own names and inputs.
import type { CallStatus } from '../../model/actions.ts';
import type { LineageHints } from '../../model/lineage.ts';
import { blocksOf, LEFT_OUT, textOf, type StoredRecord } from '../../model/records.ts';
import type { NoticeKind } from '../../model/transcript.ts';
import { distinct } from '../../util/collections.ts';
import { without } from '../../util/json.ts';
import { noticePart, type Agent, type Part, type RecordedCall } from '../agent.ts';
import { carriesFile, dropFile } from '../claude-code/privacy.ts';
import { attachedBlocks, type Interpreter } from '../claude-code/results.ts';
import { useOtherTool } from '../claude-code/tools/other.ts';

export interface Dialect {
  /** The name that its replies go under. */
  assistant: string;
  resumeCommands: Agent['resumeCommands'];
  /** By a tool's name. One that is not listed is shown with all of its inputs. */
  tools: ReadonlyMap<string, Interpreter>;
}

/** The kinds of notice that a reader may write. Each is the subtype of a system record. */
export const NOTICES = [
  ...['command', 'shell', 'output', 'expansion', 'reminder', 'notification'],
  ...['error', 'interruption', 'summary', 'other'],
] as const satisfies NoticeKind[];

function isTyped(record: StoredRecord): boolean {
  return record.type === 'user' && blocksOf(record).some(({ type }) => type !== 'tool_result');
}

function partsOf(record: StoredRecord): Part[] {
  const { type, subtype, description, speaker = 'Another agent', sourceToolUseID } = record;
  const text = textOf(record.message?.content ?? record.content);
  if (isTyped(record)) return [{ kind: 'typed', text }];
  if (type !== 'system') return [];
  if (subtype === 'compact_boundary') return [noticePart('compaction', 'Compacted')];
  const about = { callId: sourceToolUseID, taskId: record.toolUseId };
  if (subtype === 'message' || subtype === 'report')
    return [{ kind: 'message', speaker, text, about, isReport: subtype === 'report' }];
  const notice = NOTICES.find((kind) => kind === subtype) ?? 'other';
  return [{ ...noticePart(notice, description ?? 'Notice', text), isProse: notice === 'summary' }];
}

function statusOf({ result }: RecordedCall): CallStatus {
  if (!result) return 'unanswered';
  const { status } = result.structured;
  if (status === 'refused' || status === 'interrupted') return status;
  return result.isError ? 'failed' : 'ok';
}

/** A copied record names the session that it came from, and a fork that copied none has a pointer. */
function lineageHints(id: string, thread: StoredRecord[], shown: StoredRecord[]): LineageHints {
  const through = shown.findLastIndex(({ forkedFrom }) => forkedFrom?.sessionId !== undefined);
  const parent =
    thread.find(({ type }) => type === 'fork-context-ref')?.parentSessionId ??
    shown[through]?.forkedFrom?.sessionId;
  const isFork = parent !== undefined && parent !== id;
  return { stamps: isFork ? [{ parent, reason: 'fork-stamp', through }] : [], continuedIn: [] };
}

function omitOutput(record: StoredRecord): void {
  if (record.subtype === 'output' || record.subtype === 'report') record.content = LEFT_OUT;
  record.toolUseResult &&= without(record.toolUseResult, 'structuredPatch', 'originalFile');
}

export function commonAgent({ assistant, resumeCommands, tools }: Dialect): Agent {
  return {
    assistant,
    resumeCommands,
    actionOf(call) {
      const action = (tools.get(call.name) ?? useOtherTool)(call);
      const output = [...action.output, ...attachedBlocks(call)];
      return { ...action, status: statusOf(call), output };
    },
    promptsIn: (thread) => new Set(thread.filter(isTyped)),
    isReply: ({ type, message }) => type === 'assistant' && message !== undefined,
    isBoilerplate: () => false,
    isHidden: () => false,
    partsOf,
    unknownNamesIn: () => [],
    queuedMessages: () => new Map(),
    handsOverPlan: () => false,
    titleOf: (main) => main.findLast(({ type }) => type === 'ai-title')?.aiTitle,
    withoutForkSuffix: (title) => title.replace(/ \(fork #\d+\)$/, ''),
    isCopied: ({ forkedFrom }) => forkedFrom !== undefined,
    lineageHints,
    dependenceOf: ({ subtype, sourceToolUseID, toolUseId, toolUseResult }) => ({
      reportsOn: distinct([sourceToolUseID, toolUseId]),
      isExpansion: subtype === 'expansion',
      followsCommand: subtype === 'output' || subtype === 'expansion',
      isQueued: false,
      isRelay: ['summary', 'report', 'message'].includes(subtype ?? '') || !!toolUseResult?.agentId,
    }),
    carriesFile,
    dropFile,
    omitOutput,
  };
}

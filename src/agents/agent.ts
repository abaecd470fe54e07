// What Stemma has to know about a coding agent in order to read its stored records.
import type { Action } from '../model/actions.ts';
import type { Line, LineageHints } from '../model/lineage.ts';
import type { StoredRecord } from '../model/records.ts';
import type {
  AgentMessage,
  Item,
  Notice,
  NoticeKind,
  Prompt,
  ToolResult,
} from '../model/transcript.ts';
import type { JsonObject } from '../util/json.ts';

/** A tool call as its records hold it. */
export interface RecordedCall {
  /** Empty for a result whose call is missing. */
  name: string;
  input: JsonObject;
  result: RecordedResult | undefined;
  /** What arrived for it later: a skill's instructions, or a background subagent's report. */
  followUp?: string | undefined;
}

export interface RecordedResult extends ToolResult {
  /** The blocks that are neither text nor an image. */
  otherBlocks: JsonObject[];
  /** What the agent recorded beside the text that the model saw. Often empty. */
  structured: JsonObject;
  /** The directory that the agent was in. */
  cwd?: string | undefined;
}

/** What a part says that it is about. A notification may give either id. */
export interface Reference {
  callId?: string | undefined;
  /** A subagent's id, or that of other work in the background. */
  taskId?: string | undefined;
}

/** A person's words. `speaker` names anyone but the session's author. */
export interface TypedPart extends Pick<Prompt, 'text' | 'pieces' | 'byAuthor'> {
  kind: 'typed';
  speaker?: string | undefined;
}

export interface MessagePart extends Pick<AgentMessage, 'kind' | 'text' | 'note'> {
  speaker: string;
  about?: Reference;
  /** It is a subagent's answer to the call that started it. */
  isReport?: boolean;
}

/** What the program wrote. */
export interface NoticePart extends Pick<
  Notice,
  | 'kind'
  | 'notice'
  | 'label'
  | 'text'
  | 'isProse'
  | 'isRecap'
  | 'mayBePrompt'
  | 'preview'
  | 'wasStopped'
> {
  about?: Reference;
}

export type Part =
  TypedPart | MessagePart | NoticePart | { kind: 'command'; name: string; text: string };

export function noticePart(notice: NoticeKind, label: string, text = ''): NoticePart {
  return { kind: 'notice', notice, label, text };
}

/** How a record may repeat or depend on others, which decides whether it is withdrawn with them. */
export interface Dependence {
  /** The ids of the calls, and of the subagents, that it reports on. */
  reportsOn: string[];
  /** Stock text, such as a skill's instructions, which every use is given alike. */
  isExpansion: boolean;
  /** The record is the output or the expansion of a command, if its parent record is a command. */
  followsCommand: boolean;
  /** The record is a queued message, which may be recorded a second time when it is sent. */
  isQueued: boolean;
  /** The program wrote the record, and may have quoted other messages in it. */
  isRelay: boolean;
}

/** A record on the path to a message, with the items that were read from it. */
export interface Step {
  record: StoredRecord;
  items: Item[];
}

export interface Restoration {
  /** The id of the session that the new one is a fork of. */
  original: string;
  /** Where the new session is to be launched. It exists, and its links are resolved. */
  directory: string;
  /** Gives the new place of a path in the old directory, and undefined for any other text. */
  move: (path: string) => string | undefined;
  readImage: (file: string) => Buffer | undefined;
}

/** A new session's file, which is not yet written. */
export interface RestoredSession {
  id: string;
  file: string;
  text: string;
  /** Resumes it, in its directory. */
  command: string;
  /** The records that it was made from. */
  sources: Set<StoredRecord>;
}

export interface Agent {
  /** The name that its replies go under. */
  assistant: string;
  /** Commands for the launch directory. Undefined when the session cannot be resumed. */
  resumeCommands: (id: string) => { resume: string; fork?: string } | undefined;
  /** Absent if the agent's sessions cannot be restored. Gives undefined for an empty history. */
  restore?: ((path: Step[], restoration: Restoration) => RestoredSession | undefined) | undefined;
  actionOf: (call: RecordedCall) => Action;

  /** The records of one thread that open a turn. */
  promptsIn: (thread: StoredRecord[]) => Set<StoredRecord>;
  /** Whether a model wrote the record. Some assistant records are made up by the program. */
  isReply: (record: StoredRecord) => boolean;
  /** Stock text that unrelated sessions can share, uuid and all. */
  isBoilerplate: (record: StoredRecord) => boolean;
  isHidden: (record: StoredRecord) => boolean;
  /** Who says what in any record but a model's reply. Tool results are left to `actionOf`. */
  partsOf: (record: StoredRecord) => Part[];
  /** The wrapper tags and origins in a record that are new to Stemma, as `tag NAME` and `origin NAME`. */
  unknownNamesIn: (record: StoredRecord) => string[];
  /** Messages held only by queue records. Maps each record that dequeued one to the one with its text. */
  queuedMessages: (
    thread: StoredRecord[],
    prompts: Set<StoredRecord>,
  ) => Map<StoredRecord, StoredRecord>;
  handsOverPlan: (prompt: string) => boolean;
  /** The title that a person or the agent gave the session. */
  titleOf: (main: StoredRecord[]) => string | undefined;
  /** Strips what the agent adds to a parent's title to make a fork's. */
  withoutForkSuffix: (title: string) => string;

  /** Whether the record is marked as copied from another session. */
  isCopied: (record: StoredRecord) => boolean;
  /** `shown` are the records of `thread` that `lines` stand for, in the same order. */
  lineageHints: (
    id: string,
    thread: StoredRecord[],
    shown: StoredRecord[],
    lines: Line[],
  ) => LineageHints;

  dependenceOf: (record: StoredRecord) => Dependence;
  /** Whether a result holds the whole of a file as it was before its call. */
  carriesFile: (result: StoredRecord) => boolean;
  /** Removes that copy of the file from the result, in place. */
  dropFile: (result: StoredRecord) => void;
  /** Takes out, in place, the output of tools that lies outside result blocks. */
  omitOutput: (record: StoredRecord) => void;
}

import type { JsonObject } from '../util/json.ts';
import type { Action, Image } from './actions.ts';
import type { StoredRecord } from './records.ts';

export interface ToolResult {
  /** The uuid of the record that holds it. */
  uuid: string;
  time?: string | undefined;
  /** What the model saw, with `\n` line ends. A spilled output is here in whole. */
  text: string;
  images: Image[];
  isError: boolean;
  /** The agent saved the output to a file of its own. */
  spilled?: boolean;
}

/** What every part of a conversation has. */
interface ItemBase {
  uuid: string;
  /** Its `#m-…` id. */
  anchor: string;
  /** The uuids of queue records that are not shown, and whose anchors and citations lead here. */
  queuedAs?: string[];
  /** The index of its record among the records of its thread. */
  line: number;
  time: string | undefined;
  /** A name, where the source has more speakers than a person and Claude. */
  speaker: string | undefined;
}

/** What a person typed. */
export interface Prompt extends ItemBase {
  kind: 'prompt';
  text: string;
  images: Image[];
  /** Its text in order, where that holds a paste long enough to be folded. */
  pieces?: { text: string; isPasted: boolean }[] | undefined;
  /** Its record says that the author typed it, as can happen in a subagent's thread too. */
  byAuthor?: boolean | undefined;
  /** Set for a slash command, whose arguments are then the text. */
  command?: string;
  /** Typed while the assistant was working. */
  midTurn?: boolean;
  /** The prompt hands this session a plan that was made earlier. */
  isPlan?: boolean;
}

export interface Reply extends ItemBase {
  kind: 'reply';
  text: string;
}

export interface Thinking extends ItemBase {
  kind: 'thinking';
  text: string;
}

/** What another agent said: a teammate, another session, or a subagent. It is Markdown. */
export interface AgentMessage extends ItemBase {
  kind: 'message';
  text: string;
  /** The program's line about it, such as that its sender has failed. */
  note?: string | undefined;
}

export interface ToolCall extends ItemBase {
  kind: 'call';
  id: string | undefined;
  action: Action;
  /** As recorded, to be counted or passed on and not interpreted. Empty when only a result exists. */
  name: string;
  input: JsonObject;
  result: ToolResult | undefined;
  /** A second uuid to find the call by: that of an early result, or of the record that relayed it. */
  alias?: string;
  /** The ids of the subagents that it started. */
  subagents: string[];
}

export type NoticeKind =
  | 'command'
  | 'expansion'
  | 'shell'
  | 'output'
  | 'reminder'
  | 'hook'
  | 'notification'
  | 'error'
  | 'interruption'
  | 'compaction'
  | 'summary'
  | 'withdrawn'
  | 'other';

/** Something that happened in the conversation, which neither side said. */
export interface Notice extends ItemBase {
  kind: 'notice';
  /** It tells of a background task that was stopped, and so has no result to wait for. */
  wasStopped?: boolean;
  notice: NoticeKind;
  label: string;
  text: string;
  images: Image[];
  /** It retells the conversation for someone who comes back to it. */
  isRecap?: boolean;
  /** It stands for a withdrawn message of the user's side, so a new exchange may start here. */
  mayBePrompt?: boolean;
  /** The text was written as Markdown. */
  isProse?: boolean;
  /** What to show while the notice is folded, if not the start of its text. */
  preview?: string | undefined;
  /** The call whose work it reports on. */
  call?: ToolCall | undefined;
  /** Where its text is shown, if not here. */
  shownAt?: { item: Item; linkText: string } | undefined;
}

export type Item = Prompt | AgentMessage | Reply | Thinking | ToolCall | Notice;

/** A branch that the conversation left. */
export interface Abandoned {
  kind: 'rewind' | 'resubmit';
  /** The uuid of its first prompt, the same for all of its turns. */
  branch: string;
}

/** A prompt and all that followed it. A thread's first turn, and a retried reply, may have no prompt. */
export interface Turn {
  items: Item[];
  abandoned?: Abandoned;
}

export interface Thread {
  /** A subagent's id. Undefined for the main conversation. */
  agent: string | undefined;
  turns: Turn[];
}

export interface Subagent extends Thread {
  agent: string;
  title: string;
  /** Such as "Explore". */
  type: string | undefined;
  /** The call that started it, and the subagent whose thread holds that call. */
  startedBy?: { call: ToolCall; agent: string | undefined };
}

export interface Transcript {
  main: Thread;
  subagents: Subagent[];
  /** The main conversation's records, which `line` counts. */
  records: StoredRecord[];
  /** The uuid of the first prompt of each branch that was answered and then left. */
  rewinds: string[];
}

/** Whether someone said it: a person, the assistant or another agent. */
export function isSpoken(item: Item): item is Prompt | Reply | AgentMessage {
  return item.kind === 'prompt' || item.kind === 'reply' || item.kind === 'message';
}

/** What the replies of a log go under, when nothing tells which assistant wrote them. */
export const UNNAMED_ASSISTANT = 'Assistant';

/** The other uuids that lead to an item. */
export function aliasesOf(item: Item): string[] {
  return [...(item.kind === 'call' && item.alias ? [item.alias] : []), ...(item.queuedAs ?? [])];
}

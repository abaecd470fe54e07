// What a tool call did, in words that hold for any coding agent. An agent's folder works this out
// once. Everything after it reads the action, and never a tool's name or the shape of its result.
import type { JsonObject } from '../util/json.ts';
import type { Hunk } from './hunks.ts';

export type CallStatus = 'ok' | 'failed' | 'refused' | 'interrupted' | 'unanswered';

/** The label of a result whose call was not recorded. */
export const NO_CALL = 'Result';

interface Common {
  /** What to call the tool on a page: "Bash", "Plan", "linear: create issue". */
  label: string;
  status: CallStatus;
  /** A few words on how it went, where the result says more than the other fields do. */
  outcome?: string | undefined;
  /** The inputs that no other field holds. They are shown as they are, so that none is lost. */
  inputs: JsonObject;
  /** What the person typed when they refused the call. `output` shows it. */
  refusalReason?: string | undefined;
  /** It failed only because a call beside it did. */
  wasCancelled?: true | undefined;
  /** The id under which its work goes on in the background. */
  taskId?: string | undefined;
  /** The result, less what only repeats the other fields. */
  output: Block[];
}

export interface Run extends Common {
  kind: 'run';
  command: string | undefined;
  shell: 'bash' | 'powershell';
  /** Everything that it printed, on any stream. */
  printed: string;
  exitCode?: number | undefined;
  inBackground?: boolean;
  /** What the agent itself noted that the command made. */
  recorded?: { commit?: string | undefined; pullRequest?: PullRequest | undefined };
}

export interface Read extends Common {
  kind: 'read';
  path: string | undefined;
  /** The whole file, if the call showed all of it. */
  text?: string | undefined;
  /** The lines that were shown, and how many the file has. */
  lines?: { first: number; count: number; total: number | undefined } | undefined;
}

export interface Change extends Common {
  kind: 'change';
  files: FileChange[];
}

export interface Search extends Common {
  kind: 'search';
  pattern: string;
  /** The folder or file that was searched. */
  path?: string | undefined;
  onWeb?: boolean;
  /** Set when the result is a list of files. */
  files?: string[] | undefined;
}

export interface Plan extends Common {
  kind: 'plan';
  /** As it was approved, which the person may have edited; otherwise as it was proposed. */
  text: string | undefined;
  proposed: string | undefined;
  /** The plan was not run here, and nothing tells whether it was turned down or handed off. */
  isUndecided: boolean;
}

export interface Todo extends Common {
  kind: 'todo';
  change:
    | { type: 'replace'; items: TodoItem[] }
    | { type: 'add'; id: string | undefined; text: string | undefined }
    | { type: 'update'; id: string | undefined; text?: string; status?: TodoStatus | 'dropped' };
}

export interface Ask extends Common {
  kind: 'ask';
  subject: string;
  questions: Question[];
}

export interface Delegate extends Common {
  kind: 'delegate';
  delegation: Delegation;
}

export interface Other extends Common {
  kind: 'other';
  subject: string | { path: string };
  /** The kind of work that it counts as, where a run of calls is summed up. */
  resembles?: 'run' | 'read' | 'search' | 'web' | undefined;
  /** The inputs that look like a command, a path or a text. Search and withdrawal read these. */
  command?: string | undefined;
  path?: string | undefined;
  texts: string[];
  /** A page that it fetched. */
  url?: string | undefined;
  /** Skills and workflows can start subagents too. */
  delegation: Delegation;
  /** A result whose call is missing may still tell of a change to a file. */
  change?: FileChange | undefined;
}

export type Action = Run | Read | Change | Search | Plan | Todo | Ask | Delegate | Other;

export interface PullRequest {
  title?: string | undefined;
  number: number;
  url: string;
}

export interface Replacement {
  before: string;
  after: string;
  everywhere: boolean;
  /** Deleting a line's text leaves its line break. */
  isLiteral?: boolean;
}

export type Edit =
  | { type: 'write'; text: string | undefined }
  | { type: 'replace'; replacements: Replacement[] }
  | { type: 'cell'; text: string | undefined; language: string; isDeleted: boolean }
  | { type: 'delete' };

/** What a call asked to do to one file, and what its result recorded. */
export interface FileChange {
  /** After any move. Empty when the call names no file. */
  path: string;
  movedFrom?: string;
  /** The call made the file. */
  isNew?: boolean;
  edit: Edit;
  /** The person changed the edit before accepting it. For a write, `text` is their version. */
  amended?: { text: string | undefined } | undefined;
  /** The patch that the agent recorded. */
  hunks?: Hunk[] | undefined;
  /** The file before the call: its text, or the uuid of the result of the edit that left it so. */
  original?: { text: string } | { leftBy: string } | 'withdrawn' | undefined;
  /** The file after the call, by this agent's rules for edits. Undefined when that cannot be known. */
  apply: (before: string | undefined) => string | undefined;
}

export interface TodoItem {
  text: string;
  status: TodoStatus;
  priority?: string | undefined;
}

/** What ties a call to a subagent that it may have started. */
export interface Delegation {
  task?: string | undefined;
  description?: string | undefined;
  /** Such as "Explore". */
  type?: string | undefined;
  subagent?: string | undefined;
  /** A workflow's run, which may have several subagents. */
  run?: string | undefined;
}

/** The files that a call read or changed, or tried to. */
export function pathsOf(action: Action): string[] {
  if (action.kind === 'change')
    return action.files.flatMap(({ movedFrom, path }) => [movedFrom ?? '', path]).filter(Boolean);
  return (action.kind === 'read' || action.kind === 'other') && action.path ? [action.path] : [];
}

export function commandOf(action: Action): string | undefined {
  return action.kind === 'run' || action.kind === 'other' ? action.command : undefined;
}

export function planOf(action: Action): string | undefined {
  return action.kind === 'plan' ? action.text : undefined;
}

export function delegationOf(action: Action): Delegation {
  return action.kind === 'delegate' || action.kind === 'other' ? action.delegation : {};
}

/** The changes that took effect. */
export function changesMade(action: Action): FileChange[] {
  const isMade = action.kind === 'change' && action.status === 'ok';
  return isMade ? action.files.filter(({ path }) => path !== '') : [];
}

// The blocks that a tool call is shown in. The page and the Markdown export each show them all.

export interface Image {
  /** Its name in the session's files. Undefined when the image was not kept. */
  file: string | undefined;
  width: number | undefined;
  height: number | undefined;
}

export interface Link {
  title: string;
  /** From the transcript, so unchecked: whoever writes it out decides whether it may be a link. */
  url: string;
}

export interface Question {
  type: 'question';
  label?: string;
  question: string;
  choices: { label: string; description?: string; chosen: boolean }[];
  answer?: string;
}

export type TodoStatus = 'pending' | 'active' | 'done';

export type Block = { label?: string } & (
  | { type: 'text'; text: string }
  | { type: 'prose'; markdown: string }
  | { type: 'code'; text: string; language?: string; firstLine?: number }
  /** Unified hunks. Each starts with `@@ -a,b +c,d @@`, or with `@@` alone when the lines are unknown. */
  | { type: 'diff'; text: string }
  | { type: 'fields'; fields: [name: string, value: string][] }
  | { type: 'list'; items: string[] }
  | { type: 'links'; links: Link[] }
  | { type: 'checklist'; items: { text: string; status: TodoStatus }[] }
  | Question
  | { type: 'image'; image: Image }
);

export function textBlocks(label: string, text: string | undefined): Block[] {
  return text?.trim() ? [{ type: 'text', label, text }] : [];
}

export function proseBlocks(label: string, markdown: string | undefined): Block[] {
  return markdown?.trim() ? [{ type: 'prose', label, markdown }] : [];
}

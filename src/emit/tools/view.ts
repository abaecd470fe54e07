import type { CallStatus } from '../../transcript/calls/status.ts';
import type { Image, ToolCall } from '../../transcript/types.ts';

export interface Link {
  title: string;
  /** From the transcript, so unchecked: whoever writes it out decides whether it may be a link. */
  url: string;
}

export interface Choice {
  label: string;
  description?: string;
  chosen: boolean;
}

/** The parts that a view is made of. The page and the Markdown export can each show all of them. */
export type Block = { label?: string } & (
  | { type: 'text'; text: string }
  | { type: 'prose'; markdown: string }
  | { type: 'code'; text: string; language?: string; firstLine?: number }
  /** Unified hunks. Each starts with `@@ -a,b +c,d @@`, or with `@@` alone when the lines are unknown. */
  | { type: 'diff'; text: string }
  | { type: 'fields'; fields: [name: string, value: string][] }
  | { type: 'list'; items: string[] }
  | { type: 'links'; links: Link[] }
  | { type: 'checklist'; items: { text: string; status: 'pending' | 'active' | 'done' }[] }
  | { type: 'question'; question: string; choices: Choice[]; answer?: string }
  | { type: 'image'; image: Image }
);

/** What a call did, for the line that sums up a run of calls. */
export type Activity = 'read' | 'edit' | 'run' | 'search' | 'web' | 'todo' | 'agent' | 'other';

export interface ToolView {
  /** A word or two: "Bash", "Read", "Plan", "linear: create issue". */
  name: string;
  /** What it acted on, in one short line: a command, a path, a pattern. */
  subject: string;
  /** A few words on how it went: "+4 −1", "12 files", "lines 1–80". */
  outcome?: string;
  status: CallStatus;
  activity: Activity;
  /** Part of the story, like a plan, a question or a subagent, so never folded into a run. */
  prominent?: boolean;
  blocks: Block[];
}

export interface ToolContext {
  /** The launch directory, which paths are shown from. */
  directory: string | null;
}

export type Presenter = (call: ToolCall, context: ToolContext) => ToolView;

/** The name of a result whose call was not recorded. */
export const NO_CALL = 'Result';

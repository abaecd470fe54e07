// The pieces that a tool call is shown in. The page and the Markdown export can each show them all.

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

import type { Session } from '../archive/archive.ts';
import type { Item, ToolCall } from '../model/transcript.ts';
import { presentCall, type CallView } from './calls/present.ts';
import { inertProse, type Prose } from './prose/prose.ts';

/** A session's page and its Markdown show the same things, so each is worked out once. */
export class Views {
  private readonly calls = new Map<ToolCall, CallView>();
  private readonly texts = new Map<string, Prose>();

  constructor(readonly directory: string | null) {}

  call(call: ToolCall): CallView {
    const view = this.calls.get(call) ?? presentCall(call.action, this.directory);
    this.calls.set(call, view);
    return view;
  }

  prose(text: string): Prose {
    const prose = this.texts.get(text) ?? inertProse(text);
    this.texts.set(text, prose);
    return prose;
  }
}

/** Who an item is from. In a subagent's thread, the prompts are the assistant's. */
export function speakerOf(
  item: Item,
  { author, assistant }: Pick<Session, 'author' | 'assistant'>,
  subagent: string | undefined,
): string {
  if (item.speaker !== undefined) return item.speaker;
  if (subagent !== undefined) return item.kind === 'prompt' ? assistant : 'Subagent';
  return item.kind === 'prompt' ? author : assistant;
}

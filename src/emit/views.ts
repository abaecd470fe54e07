import type { Session } from '../archive/archive.ts';
import type { Abandoned, Item, ToolCall, Turn } from '../model/transcript.ts';
import { presentCall, type CallView } from './calls/present.ts';
import { inertProse, type Prose } from './prose/prose.ts';

/** Caches how calls and prose are shown, since a session's page and its Markdown need the same. */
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

export interface TurnItem {
  item: Item;
  abandoned: Abandoned | undefined;
}

/** The turns' items in order, each with the abandoned branch that it is on, if any. */
export function turnItems(turns: Turn[]): TurnItem[] {
  return turns.flatMap(({ items, abandoned }) => items.map((item) => ({ item, abandoned })));
}

/** Who an item is from. In a subagent's thread, the prompts are the assistant's. */
export function speakerOf(
  item: Item,
  { author, assistant }: Pick<Session, 'author' | 'assistant'>,
  subagent: string | undefined,
): string {
  if (item.speaker !== undefined) return item.speaker;
  if (item.kind === 'prompt' && item.byAuthor) return author;
  if (subagent !== undefined) return item.kind === 'prompt' ? assistant : 'Subagent';
  return item.kind === 'prompt' ? author : assistant;
}

import type { Item, ToolCall } from '../transcript/types.ts';
import { inertProse, type Prose } from './prose/prose.ts';
import { presentTool } from './tools/present.ts';
import type { ToolView } from './tools/view.ts';

/** A session's page and its Markdown show the same things, so each is worked out once. */
export class Views {
  private readonly tools = new Map<ToolCall, ToolView>();
  private readonly texts = new Map<string, Prose>();

  constructor(private readonly directory: string | null) {}

  tool(call: ToolCall): ToolView {
    const view = this.tools.get(call) ?? presentTool(call, { directory: this.directory });
    this.tools.set(call, view);
    return view;
  }

  prose(text: string): Prose {
    const prose = this.texts.get(text) ?? inertProse(text);
    this.texts.set(text, prose);
    return prose;
  }
}

/** Who an item is from. In a subagent's thread, the prompts are Claude's. */
export function speakerOf(item: Item, author: string, agent: string | undefined): string {
  if (item.speaker !== undefined) return item.speaker;
  if (agent !== undefined) return item.kind === 'prompt' ? 'Claude' : 'Subagent';
  return item.kind === 'prompt' ? author : 'Claude';
}

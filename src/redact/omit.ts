// Whole kinds of content that are never stored, most of them by a team's choice.
import type { Agent } from '../agents/agent.ts';
import type { RedactionOptions } from '../config/schema.ts';
import { everyBlockOf, LEFT_OUT, threadsOf, type SessionContent } from '../model/records.ts';
import { asObjects, type JsonObject } from '../util/json.ts';
import { trimmed } from './unknown-blocks.ts';

function omitFromBlock(block: JsonObject, options: RedactionOptions): void {
  const { thinking, toolOutput, images } = options;
  if (block.type === 'unknown' && block.block) block.block = trimmed(block.block, options);
  if (thinking && block.type === 'thinking') block.thinking = '';
  if (images && block.type === 'image') block.file = undefined;
  if (toolOutput && block.type === 'tool_result')
    Object.assign(block, { content: LEFT_OUT, file: undefined });

  for (const inner of asObjects(block.content)) omitFromBlock(inner, options);
}

/** In place. The store drops the files that no record names any more. */
export function omit(agent: Agent, content: SessionContent, options: RedactionOptions): void {
  for (const record of threadsOf(content).flat()) {
    for (const block of everyBlockOf(record)) omitFromBlock(block, options);
    if (options.toolOutput) agent.omitOutput(record);
  }
}

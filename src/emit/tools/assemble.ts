import { statusOf } from '../../transcript/calls/status.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { asString, type JsonObject } from '../../util/json.ts';
import { jsonText } from './inputs.ts';
import { textBlocks } from './result.ts';
import { toSubject } from './subject.ts';
import type { Block, ToolView } from './view.ts';

interface Parts extends Omit<ToolView, 'status'> {
  /** The presenter has put `call.followUp` in its blocks. */
  showsFollowUp?: boolean;
}

function otherBlocks(blocks: JsonObject[]): Block[] {
  const tools: string[] = [];
  const rest: Block[] = [];
  for (const block of blocks) {
    const tool = block.type === 'tool_reference' ? asString(block.tool_name) : undefined;
    if (tool) tools.push(tool);
    else rest.push({ type: 'code', label: 'Attached', language: 'json', text: jsonText(block, 2) });
  }
  return tools.length > 0 ? [{ type: 'list', label: 'Tools', items: tools }, ...rest] : rest;
}

/** Adds what any call can have, whatever its tool: a status, images and late arrivals. */
export function assemble(call: ToolCall, { showsFollowUp, outcome, ...parts }: Parts): ToolView {
  return {
    ...parts,
    subject: toSubject(parts.subject),
    ...(outcome ? { outcome } : {}),
    status: statusOf(call),
    blocks: [
      ...parts.blocks,
      ...(call.result?.images ?? []).map((image): Block => ({ type: 'image', image })),
      ...otherBlocks(call.result?.otherBlocks ?? []),
      ...(showsFollowUp ? [] : textBlocks('Reported later', call.followUp)),
    ],
  };
}

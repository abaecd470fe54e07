import type { ToolCall } from '../types.ts';

export type CallStatus = 'ok' | 'failed' | 'refused' | 'interrupted' | 'unanswered';

const REFUSAL =
  /^(?:<tool_use_error>|Error: )?(?:The user doesn't want to|User rejected|Claude requested permissions .*haven't granted|Permission (?:to use|for this) [^]{0,2000}?(?:has been|was) denied)/;

const INTERRUPTION = /^(?:<tool_use_error>|Error: |Exit code \d+\n)?\[Request interrupted by user/;

export function statusOf({ result }: ToolCall): CallStatus {
  if (!result) return 'unanswered';
  if (result.twin.interrupted === true) return 'interrupted';
  // Without the error flag these words are only output that quotes them.
  if (!result.isError) return 'ok';
  if (INTERRUPTION.test(result.text)) return 'interrupted';
  return REFUSAL.test(result.text) ? 'refused' : 'failed';
}

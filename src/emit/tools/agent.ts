import { formatDuration } from '../../model/format.ts';
import { asNumber, asString } from '../../model/json.ts';
import { agentReportOf, isBackgroundAgent, statusOf } from '../../transcript/outcomes.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { plainResult, proseBlocks } from './result.ts';
import type { Presenter } from './view.ts';

function outcomeOf(call: ToolCall): string | undefined {
  if (isBackgroundAgent(call)) return 'in the background';
  const duration = asNumber(call.result?.twin.totalDurationMs);
  return duration === undefined ? undefined : formatDuration(duration);
}

export const presentAgent: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const task = inputs.take('prompt');
  const report = agentReportOf(call);
  const resultIsReport =
    report !== undefined && statusOf(call) === 'ok' && !isBackgroundAgent(call);
  return assemble(call, {
    name: 'Subagent',
    subject: asString(call.input.description) || (task ?? ''),
    outcome: outcomeOf(call),
    activity: 'agent',
    prominent: true,
    showsFollowUp: !resultIsReport && report !== undefined,
    blocks: [
      ...proseBlocks('Task', task),
      ...inputs.rest(),
      ...(resultIsReport ? [] : plainResult(call)),
      ...proseBlocks('Report', report),
    ],
  });
};

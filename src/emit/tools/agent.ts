import { handBackOf, isBackgroundAgent, splitHandBack } from '../../transcript/calls/hand-back.ts';
import { statusOf } from '../../transcript/calls/status.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { formatDuration } from '../../util/format.ts';
import { asNumber, asString } from '../../util/json.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { plainResult, proseBlocks, textBlocks } from './result.ts';
import type { Block, Presenter } from './view.ts';

function outcomeOf(call: ToolCall): string | undefined {
  if (isBackgroundAgent(call)) return 'in the background';
  const duration = asNumber(call.result?.twin.totalDurationMs);
  return duration === undefined ? undefined : formatDuration(duration);
}

/** The `name: value` lines after a report, less the hint that tells the model how to resume. */
function trailerBlocks(trailer: string): Block[] {
  const lines = trailer
    .replace(/<\/?usage>| \((?:use SendMessage|for resuming).*\)/g, '')
    .split('\n');
  const fields = lines.flatMap((line): [string, string][] => {
    const [, name, value] = /^(\w+): (.*)$/.exec(line) ?? [];
    return name && value ? [[name, value]] : [];
  });
  return fields.length === lines.length
    ? [{ type: 'fields', fields }]
    : textBlocks('Note', trailer);
}

export const presentAgent: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const task = inputs.take('prompt');
  const { notes, report, trailer } = splitHandBack(handBackOf(call) ?? '');
  const resultIsReport = statusOf(call) === 'ok' && !isBackgroundAgent(call);
  return assemble(call, {
    name: 'Subagent',
    subject: asString(call.input.description) || (task ?? ''),
    outcome: outcomeOf(call),
    activity: 'agent',
    prominent: true,
    showsFollowUp: !resultIsReport,
    blocks: [
      ...proseBlocks('Task', task),
      ...inputs.rest(),
      ...(resultIsReport ? [] : plainResult(call)),
      ...textBlocks('Note', notes),
      ...proseBlocks('Report', report),
      ...trailerBlocks(trailer),
    ],
  });
};

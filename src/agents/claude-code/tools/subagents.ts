// The tool that starts a subagent, and what the subagent hands back.
import { proseBlocks, textBlocks, type Block, type Delegation } from '../../../model/actions.ts';
import { distinct } from '../../../util/collections.ts';
import { formatDuration } from '../../../util/format.ts';
import { safeId } from '../../../util/ids.ts';
import { asNumber, asObject, asString, parseJson } from '../../../util/json.ts';
import type { RecordedCall } from '../../agent.ts';
import { plainResult, resultBlocks, statusOf, withoutTexts, type Interpreter } from '../results.ts';
import { otherFields } from './other.ts';

export const HAND_BACK = /^\[Subagent hand-back\][^]{0,2000}?The report follows:[ \t]*\n?/m;

const AGENT_ID = /(?:^|\n)agentId: [\w-]+(?: \(.*)?(?:\nworktree\w+: .*)*$/;

function isInBackground({ result }: RecordedCall): boolean {
  if (!result) return false;
  return (
    result.structured.status === 'async_launched' || result.text.startsWith('Async agent launched')
  );
}

/** Whether the result is the subagent's report. If not, it failed or reports in a notification. */
function returnsReport(call: RecordedCall): boolean {
  return statusOf(call) === 'ok' && !isInBackground(call);
}

/** Splits a subagent's result into Claude Code's notes, the report, and the ids and usage after it. */
export function splitHandBack(text: string): { notes: string; report: string; trailer: string } {
  const whole = text.trimEnd();
  const usage = whole.endsWith('</usage>') ? whole.lastIndexOf('\n<usage>') : -1;
  const body = (usage === -1 ? whole : whole.slice(0, usage)).trimEnd().replace(AGENT_ID, '');
  const trailer = whole.slice(body.length).trim();
  const preamble = HAND_BACK.exec(body);
  if (!preamble) return { notes: '', report: body.trim(), trailer };
  const report = body.slice(preamble.index + preamble[0].length).replace(/^ {1,2}/gm, '');
  return { notes: body.slice(0, preamble.index).trim(), report: report.trim(), trailer };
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

export function recordedDelegation({ input, result }: RecordedCall): Delegation {
  const { agentId, runId } = result?.structured ?? {};
  return {
    task: asString(input.prompt),
    description: asString(input.description),
    type: asString(input.subagent_type),
    subagent: typeof agentId === 'string' ? safeId(agentId) : undefined,
    run: asString(runId),
  };
}

export const delegate: Interpreter = (call) => {
  const { text = '', structured = {} } = call.result ?? {};
  const delegation = recordedDelegation(call);
  // A nested subagent's result has no structured part, and names it only in its text.
  const printedId = /^agentId: ([\w-]+)/m.exec(text)?.[1];
  delegation.subagent ??= printedId && safeId(printedId);
  const { notes, report, trailer } = splitHandBack(
    returnsReport(call) ? text : (call.followUp ?? ''),
  );
  // A subagent that handed its report back as a message leaves only a pointer in the result.
  const later = returnsReport(call) && call.followUp?.trim() !== report ? call.followUp : undefined;
  const duration = asNumber(structured.totalDurationMs);
  const timeTaken = duration === undefined ? undefined : formatDuration(duration);
  return {
    kind: 'delegate',
    label: 'Subagent',
    delegation,
    outcome: isInBackground(call) ? 'in the background' : timeTaken,
    inputs: withoutTexts(call.input, 'prompt'),
    output: [
      ...(returnsReport(call) ? [] : plainResult(call)),
      ...textBlocks('Note', notes),
      ...(later === undefined ? [] : textBlocks('Note', report)),
      ...proseBlocks('Report', later ?? report),
      ...trailerBlocks(trailer),
    ],
  };
};

/** A subagent's last call, in recent versions. */
export const handBack: Interpreter = (call) => {
  const report = asString(call.input.message);
  return {
    ...otherFields(call),
    label: 'Hand back',
    subject: 'Its report',
    texts: distinct([report]),
    inputs: withoutTexts(call.input, 'message'),
    output: [...proseBlocks('Report', report), ...plainResult(call)],
  };
};

/** The API shows the conversation to a stronger model, which answers within the same reply. */
export const askAdvisor: Interpreter = (call) => ({
  kind: 'delegate',
  label: 'Advisor',
  delegation: { description: 'A second opinion' },
  inputs: call.input,
  output: resultBlocks(call, (body) =>
    asObject(parseJson(body)).type === 'advisor_redacted_result'
      ? textBlocks('Note', 'The advice is encrypted, and cannot be shown.')
      : proseBlocks('Advice', body),
  ),
});

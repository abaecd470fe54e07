// What the results of all of Claude Code's tools have in common.
import { textBlocks, type Action, type Block, type CallStatus } from '../../model/actions.ts';
import { asString, jsonText, without, type JsonObject } from '../../util/json.ts';
import type { RecordedCall } from '../agent.ts';

const REFUSAL =
  /^(?:<tool_use_error>|Error: )?(?:The user doesn't want to|User rejected|Claude requested permissions .*haven't granted|Permission (?:to use|for this) [^]{0,2000}?(?:has been|was) denied)/;

const INTERRUPTION = /^(?:<tool_use_error>|Error: |Exit code \d+\n)?\[Request interrupted by user/;

const CANCELLATION = /^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel tool)/;

const REFUSAL_WITH_REASON = /^The user doesn't want to .*?the user said:\s*([^]+)/;
const [REMINDER_START, REMINDER_END] = ['<system-reminder>', '</system-reminder>'];

export function statusOf({ result }: RecordedCall): CallStatus {
  if (!result) return 'unanswered';
  if (result.structured.interrupted === true) return 'interrupted';
  // Without the error flag these words are only output that quotes them.
  if (!result.isError) return 'ok';
  if (INTERRUPTION.test(result.text)) return 'interrupted';
  return REFUSAL.test(result.text) ? 'refused' : 'failed';
}

export function wasCancelled({ result }: RecordedCall): true | undefined {
  return result?.isError && CANCELLATION.test(result.text) ? true : undefined;
}

/** Splits a result from the notes that Claude Code appends to it for the model. */
export function splitReminders(text: string): { body: string; reminders: string[] } {
  const reminders: string[] = [];
  let body = text;
  while (body.trimEnd().endsWith(REMINDER_END)) {
    // Only at the start of a line: a file that is being read may quote the tag.
    const start = body.lastIndexOf(`\n${REMINDER_START}`) + 1;
    if (!body.startsWith(REMINDER_START, start)) break;
    const note = body.slice(start + REMINDER_START.length, body.indexOf(REMINDER_END, start));
    const after = body.slice(start + REMINDER_START.length + note.length + REMINDER_END.length);
    if (after.trim() !== '') break;
    reminders.push(note.trim());
    let end = start;
    while (body[end - 1] === '\n') end -= 1;
    body = body.slice(0, end);
  }
  return { body, reminders: reminders.reverse() };
}

/** The user turned the call down, and typed no reason. */
export function isBareRejection(call: RecordedCall): boolean {
  const text = statusOf(call) === 'refused' ? (call.result?.text ?? '') : '';
  return text.startsWith("The user doesn't want to") && !REFUSAL_WITH_REASON.test(text);
}

/** The result as the model saw it, for when no better form is known. */
export function plainResult(call: RecordedCall): Block[] {
  const text = call.result?.text ?? '';
  const status = statusOf(call);
  if (status === 'refused') {
    const { reminders } = splitReminders(text);
    const reason = refusalReason(call);
    return reason
      ? [...textBlocks('Reason given', reason), ...reminders.flatMap(reminderBlocks)]
      : textBlocks('Result', text);
  }
  if (status !== 'failed') return textBlocks('Result', text);
  return textBlocks('Error', /^<tool_use_error>([^]*)<\/tool_use_error>$/.exec(text)?.[1] ?? text);
}

/** A successful result goes through `present`, which declines by returning undefined. */
export function resultBlocks(
  call: RecordedCall,
  present: (body: string) => Block[] | undefined,
): Block[] {
  if (!call.result || statusOf(call) !== 'ok') return plainResult(call);
  const { body, reminders } = splitReminders(call.result.text);
  return [...(present(body) ?? textBlocks('Result', body)), ...reminders.flatMap(reminderBlocks)];
}

/** The result, less the words that only repeat the call. */
export function resultWithout(call: RecordedCall, repetition: RegExp): Block[] {
  return resultBlocks(call, (body) => textBlocks('Result', body.replace(repetition, '').trim()));
}

/** Images, and the blocks of a result that are not text. */
export function attachedBlocks({ result }: RecordedCall): Block[] {
  const { images = [], otherBlocks = [] } = result ?? {};
  const tools: string[] = [];
  const others: Block[] = [];
  for (const block of otherBlocks) {
    const tool = block.type === 'tool_reference' && asString(block.tool_name);
    if (tool) tools.push(tool);
    else
      others.push({ type: 'code', label: 'Attached', language: 'json', text: jsonText(block, 2) });
  }
  const list: Block[] = tools.length > 0 ? [{ type: 'list', label: 'Tools', items: tools }] : [];
  return [...images.map((image): Block => ({ type: 'image', image })), ...list, ...others];
}

/** An action without its status, which `actionOf` works out in the same way for every tool. */
type Interpreted<Kind extends Action = Action> = Kind extends Action ? Omit<Kind, 'status'> : never;

export type Interpreter = (call: RecordedCall) => Interpreted;

/** The inputs without the named ones that are text. A value of another type stays, to be shown. */
export function withoutTexts(input: JsonObject, ...names: string[]): JsonObject {
  return without(input, ...names.filter((name) => typeof input[name] === 'string'));
}

function reminderBlocks(text: string): Block[] {
  return textBlocks('System reminder', text);
}

export function refusalReason(call: RecordedCall): string | undefined {
  if (statusOf(call) !== 'refused') return undefined;
  return REFUSAL_WITH_REASON.exec(splitReminders(call.result?.text ?? '').body)?.[1];
}

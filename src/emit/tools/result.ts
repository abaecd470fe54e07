import { statusOf } from '../../transcript/calls/status.ts';
import type { ToolCall } from '../../transcript/types.ts';
import type { Block } from './view.ts';

const REFUSAL_WITH_REASON = /^The user doesn't want to .*?the user said:\s*([^]+)/;
const [REMINDER_START, REMINDER_END] = ['<system-reminder>', '</system-reminder>'];

export function textBlocks(label: string, text: string | undefined): Block[] {
  return text?.trim() ? [{ type: 'text', label, text }] : [];
}

export function proseBlocks(label: string, markdown: string | undefined): Block[] {
  return markdown?.trim() ? [{ type: 'prose', label, markdown }] : [];
}

/** Parts a result from the notes that Claude Code appends to it for the model. */
function splitReminders(text: string): { body: string; reminders: Block[] } {
  const reminders: Block[] = [];
  let body = text;
  while (body.trimEnd().endsWith(REMINDER_END)) {
    // Only at the start of a line: a file that is being read may quote the tag.
    const start = body.lastIndexOf(`\n${REMINDER_START}`) + 1;
    if (!body.startsWith(REMINDER_START, start)) break;
    const note = body.slice(start + REMINDER_START.length, body.indexOf(REMINDER_END, start));
    const after = body.slice(start + REMINDER_START.length + note.length + REMINDER_END.length);
    if (after.trim() !== '') break;
    reminders.push(...textBlocks('System reminder', note.trim()));
    let end = start;
    while (body[end - 1] === '\n') end -= 1;
    body = body.slice(0, end);
  }
  return { body, reminders: reminders.reverse() };
}

/** The user turned the call down, and typed no reason. */
export function isBareRejection(call: ToolCall): boolean {
  const text = statusOf(call) === 'refused' ? (call.result?.text ?? '') : '';
  return text.startsWith("The user doesn't want to") && !REFUSAL_WITH_REASON.test(text);
}

/** The result as the model saw it, which every view falls back to. */
export function plainResult(call: ToolCall, label = 'Result'): Block[] {
  const text = call.result?.text ?? '';
  const status = statusOf(call);
  if (status === 'refused') {
    const { body, reminders } = splitReminders(text);
    const reason = REFUSAL_WITH_REASON.exec(body)?.[1];
    return reason ? [...textBlocks('Reason given', reason), ...reminders] : textBlocks(label, text);
  }
  if (status !== 'failed') return textBlocks(label, text);
  return textBlocks('Error', /^<tool_use_error>([^]*)<\/tool_use_error>$/.exec(text)?.[1] ?? text);
}

/** A successful result goes through `present`, which declines by returning undefined. */
export function resultBlocks(
  call: ToolCall,
  present: (body: string) => Block[] | undefined,
): Block[] {
  if (!call.result || statusOf(call) !== 'ok') return plainResult(call);
  const { body, reminders } = splitReminders(call.result.text);
  return [...(present(body) ?? textBlocks('Result', body)), ...reminders];
}

/** The result, less the words that only repeat what the view already shows. */
export function resultWithout(call: ToolCall, repetition: RegExp): Block[] {
  return resultBlocks(call, (body) => textBlocks('Result', body.replace(repetition, '').trim()));
}

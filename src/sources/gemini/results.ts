// A call's result, without the wrapping that Gemini CLI adds for the model.
import { parsePatch } from 'diff';
import {
  asObject,
  asString,
  jsonText,
  without,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import type { Outcome } from '../common/thread.ts';
import { keep } from '../pick.ts';
import { imagesIn, partsOf, textsIn } from './parts.ts';

const UNTRUSTED = /^<untrusted_context>\n([^]*)\n<\/untrusted_context>\s*$/;
const REPORT_HEADING = /^Subagent '.*' finished\.\nTermination Reason: GOAL\nResult:\n/;
const ECHOED_CHANGE = /^(Successfully .*) Here is the updated code:\n[^]*/;
/** The lines that may follow a command's output, the last first. */
const TRAILER = ['Process Group PGID', 'Background PIDs', 'Signal', 'Exit Code', 'Error'];

function shellResult(whole: string, command = ''): { text: string; exitCode?: number } {
  const echo = `Command: ${command}\n`;
  const rest = whole.startsWith(echo) ? whole.slice(echo.length) : whole;
  const body = /^(?:Command: .*\n)?(?:Directory: .*\n)?(?:Output|Stdout): ([^]*)/.exec(rest)?.[1];
  if (body === undefined) return { text: whole };
  const lines = body.split('\n');
  const fields = new Map<string, string | undefined>();
  for (const name of TRAILER) {
    // A real error stays, as it may as well be the last line that the command printed.
    if (name === 'Error' && lines.at(-1) !== 'Error: (none)') break;
    if (lines.length > 1 && lines.at(-1)?.startsWith(`${name}: `))
      fields.set(name, lines.pop()?.slice(name.length + 2));
  }
  const signal = fields.get('Signal') ?? '0';
  if (signal !== '0' && signal !== '(none)') lines.push(`Signal: ${signal}`);
  const text = lines.join('\n').replace(/^\(empty\)$/, '');
  return { text, exitCode: Number(fields.get('Exit Code')) || undefined };
}

function hunksIn(diff: string | undefined): Json | undefined {
  try {
    return diff ? parsePatch(diff)[0]?.hunks.map((hunk) => ({ ...hunk })) : undefined;
  } catch {
    // The call's own texts are shown instead.
    return undefined;
  }
}

function changeOf(display: JsonObject, text: string): Outcome {
  const isNew = display.isNewFile === true || /^(?:Successfully created|Created new) /.test(text);
  return {
    structuredPatch: hunksIn(asString(display.fileDiff)),
    originalFile: asString(display.originalContent) || undefined,
    type: isNew ? 'create' : undefined,
  };
}

/** Undefined while the call has not ended. */
export function resultOf(call: JsonObject): [content: Json, outcome: Outcome] | undefined {
  const { name, status, result, resultDisplay } = call;
  if (!result && status !== 'success' && status !== 'error' && status !== 'cancelled') return;
  const answer = asObject(partsOf(result).find((part) => part.functionResponse)?.functionResponse);
  const response = without(asObject(answer.response), '__binary_injection__');
  const said = response.error ?? response.output ?? (Object.keys(response).length ? response : '');
  const texts = [asString(said) ?? jsonText(said, 2), ...textsIn(result)].filter(Boolean);
  const whole = (texts.join('\n') || (asString(resultDisplay) ?? '')).replace(UNTRUSTED, '$1');

  const { text, exitCode } =
    name === 'run_shell_command'
      ? shellResult(whole, asString(asObject(call.args).command))
      : { text: whole };
  const isError = status === 'error' || Boolean(response.error) || exitCode !== undefined;
  const outcome: Outcome = { isError, exitCode, agentId: keep.id(call.agentId ?? null) };
  const isChange = name === 'replace' || name === 'write_file';
  if (status === 'cancelled')
    outcome.status = /User (?:denied|did not allow)/.test(text) ? 'refused' : 'interrupted';
  else if (isChange && !isError) Object.assign(outcome, changeOf(asObject(resultDisplay), text));

  const shown = isChange ? text.replace(ECHOED_CHANGE, '$1') : text.replace(REPORT_HEADING, '');
  const images = [...imagesIn(result), ...imagesIn(answer.parts)];
  return [images.length > 0 ? [{ type: 'text', text: shown }, ...images] : shown, outcome];
}

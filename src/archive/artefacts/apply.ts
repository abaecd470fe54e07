// What one successful call left in a file. Undefined always means that this cannot be known.
import { applyPatch } from 'diff';
import { applyEdit, replacementsOf } from '../../model/edits.ts';
import { hunksText, recordedHunksOf, type Hunk } from '../../transcript/calls/hunks.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { asString, type JsonObject } from '../../util/json.ts';

export function withoutReturns(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** When a person amended the edit, only its result has what was really written. */
function editMade({ input, result }: ToolCall): JsonObject | undefined {
  if (result?.twin.userModified !== true) return input;
  const { content, oldString = input.old_string, newString } = result.twin;
  if (content === undefined && newString === undefined) return undefined;
  return { content, old_string: oldString, new_string: newString, replace_all: input.replace_all };
}

function replaced(text: string, input: JsonObject): string | undefined {
  const edits = replacementsOf(input).map(({ before, after, everywhere }) => ({
    old_string: withoutReturns(before),
    new_string: withoutReturns(after),
    replace_all: everywhere,
  }));
  return applyEdit('MultiEdit', { edits }, text);
}

function patched(text: string, hunks: Hunk[] | undefined): string | undefined {
  // A recorded patch spells a leading tab as spaces, so an indented line could be either.
  if (!hunks || hunks.some(({ lines }) => lines.some((line) => line.startsWith('+  '))))
    return undefined;
  try {
    const result = applyPatch(text, hunksText(hunks));
    return result === false ? undefined : result;
  } catch {
    // Redaction can leave a hunk with fewer lines than its header counts.
    return undefined;
  }
}

export function textAfter(call: ToolCall, before: string | undefined): string | undefined {
  const input = editMade(call);
  if (call.name === 'Write' && input) return asString(input.content);
  if (before === undefined) return input && applyEdit(call.name, input, '');

  // Claude Code edits a file with `\n` line ends, and saves it with those that most of its lines had.
  const text = withoutReturns(before);
  const isCrlf = 2 * (before.length - text.length) > text.split('\n').length - 1;
  const after = (input && replaced(text, input)) ?? patched(text, recordedHunksOf(call));
  return isCrlf ? after?.replaceAll('\n', '\r\n') : after;
}

/** Whether the lines that a call's patch saw are not where `text` has them. */
export function contradicts(call: ToolCall, text: string): boolean {
  const lines = text.split('\n');
  return (recordedHunksOf(call) ?? []).some((hunk) => {
    const start = Number(/\d+/.exec(hunk.header)?.[0]) - 1;
    return hunk.lines
      .filter((line) => /^[ -]/.test(line))
      .some((line, index) => line.slice(1).trim() !== (lines[start + index] ?? '').trim());
  });
}

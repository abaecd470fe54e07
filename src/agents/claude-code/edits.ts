// How Claude Code applies an edit to a file's text.
import type { Edit, Replacement } from '../../model/actions.ts';
import { hunksText, patched, type Hunk } from '../../model/hunks.ts';
import { asObjects, asString, type Json, type JsonObject } from '../../util/json.ts';
import { withoutReturns } from '../../util/text.ts';

export function replacementsOf(input: JsonObject): Replacement[] {
  return (input.edits ? asObjects(input.edits) : [input]).flatMap((edit) => {
    const before = asString(edit.old_string);
    const after = asString(edit.new_string);
    if (before === undefined || after === undefined) return [];
    return { before, after, everywhere: edit.replace_all === true };
  });
}

function replace(text: string, replacement: Replacement): string | undefined {
  const { before, after, everywhere, isLiteral } = replacement;
  if (before === '') return text === '' ? after : undefined;
  const at = text.indexOf(before);
  if (at === -1) return undefined;
  // Redaction can make different texts alike, and then which of them was meant cannot be told.
  const isRepeated = text.includes(before, at + before.length);
  if (isRepeated && (!everywhere || before.includes('[redacted:'))) return undefined;
  // Deleting the whole of a line takes its line break too, as Claude Code does.
  const takesBreak = after === '' && !before.endsWith('\n') && text.includes(`${before}\n`);
  const target = takesBreak && !isLiteral ? `${before}\n` : before;
  return everywhere ? text.replaceAll(target, () => after) : text.replace(target, () => after);
}

export function applyReplacements(
  text: string | undefined,
  replacements: Replacement[],
): string | undefined {
  if (replacements.length === 0) return undefined;
  return replacements.reduce(
    (done, one) => (done === undefined ? undefined : replace(done, one)),
    text,
  );
}

function withRecordedPatch(text: string, hunks: Hunk[] | undefined): string | undefined {
  // A recorded patch spells a leading tab as spaces, so an indented line could be either.
  if (!hunks || hunks.some(({ lines }) => lines.some((line) => line.startsWith('+  '))))
    return undefined;
  return patched(text, hunksText(hunks));
}

/** Undefined when it cannot be known. The recorded patch stands in for an edit that does not apply. */
export function textAfter(
  edit: Edit | undefined,
  hunks: Hunk[] | undefined,
  before: string | undefined,
): string | undefined {
  if (edit?.type === 'write') return edit.text;
  const replacements = edit?.type === 'replace' ? edit.replacements : [];
  if (before === undefined) return applyReplacements('', replacements);
  // Claude Code edits a file with `\n` line ends, and saves it with those that most of its lines had.
  const text = withoutReturns(before);
  const isCrlf = 2 * (before.length - text.length) > text.split('\n').length - 1;
  const unix = replacements.map((one) => ({
    ...one,
    before: withoutReturns(one.before),
    after: withoutReturns(one.after),
  }));
  const after = applyReplacements(text, unix) ?? withRecordedPatch(text, hunks);
  return isCrlf ? after?.replaceAll('\n', '\r\n') : after;
}

// Other sources store a change to a document as one of these calls.

export function writeCall(file_path: Json | undefined, content: Json): JsonObject {
  return { name: 'Write', input: { file_path, content } };
}

export function editCall(
  file_path: Json | undefined,
  old_string: Json,
  new_string: Json,
): JsonObject {
  return { name: 'Edit', input: { file_path, old_string, new_string } };
}

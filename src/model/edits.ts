import { asObject, asObjects, asString, type JsonObject } from '../util/json.ts';
import { blocksOf, unwrap, type StoredRecord } from './records.ts';

export const EDITING_TOOLS = new Set(['Write', 'Edit', 'MultiEdit']);

export interface Replacement {
  before: string;
  after: string;
  everywhere: boolean;
}

export function replacementsOf(input: JsonObject): Replacement[] {
  return (input.edits ? asObjects(input.edits) : [input]).flatMap((edit) => {
    const before = asString(edit.old_string);
    const after = asString(edit.new_string);
    if (before === undefined || after === undefined) return [];
    return { before, after, everywhere: edit.replace_all === true };
  });
}

function replace(text: string, { before, after, everywhere }: Replacement): string | undefined {
  if (before === '') return text === '' ? after : undefined;
  const at = text.indexOf(before);
  if (at === -1) return undefined;
  // Redaction can make different texts alike, and then which of them was meant cannot be told.
  const isRepeated = text.includes(before, at + before.length);
  if (isRepeated && (!everywhere || before.includes('[redacted:'))) return undefined;
  // Deleting the whole of a line takes its line break too, as Claude Code does.
  const takesBreak = after === '' && !before.endsWith('\n') && text.includes(`${before}\n`);
  const target = takesBreak ? `${before}\n` : before;
  return everywhere ? text.replaceAll(target, () => after) : text.replace(target, () => after);
}

/** A file after a successful call, or undefined when that cannot be known. */
export function applyEdit(
  tool: string,
  input: JsonObject,
  original: string | undefined,
): string | undefined {
  if (tool === 'Write') return asString(input.content);
  const replacements = replacementsOf(input);
  if (replacements.length === 0) return undefined;
  return replacements.reduce<string | undefined>(
    (text, replacement) => (text === undefined ? undefined : replace(text, replacement)),
    original,
  );
}

export interface RecordedEdit {
  tool: string;
  path: string;
  input: JsonObject;
  /** The record that holds the call's result. */
  result: StoredRecord;
}

/** The successful Write and Edit calls of one thread, in the order they finished. */
export function* recordedEdits(records: StoredRecord[]): Generator<RecordedEdit> {
  const calls = new Map<unknown, JsonObject>();
  for (const record of records) {
    for (const block of blocksOf(record)) {
      if (block.type === 'tool_use') calls.set(block.id, block);
      if (block.type !== 'tool_result' || block.is_error === true) continue;
      const call = calls.get(block.tool_use_id);
      const tool = asString(call?.name) ?? '';
      const input = asObject(call?.input);
      const path = asString(input.file_path);
      if (path && EDITING_TOOLS.has(tool)) yield { tool, path, input, result: unwrap(record) };
    }
  }
}

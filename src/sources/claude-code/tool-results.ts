// A structured result mostly repeats the call and the result block. Only the rest is kept.
import { recordedCall } from '../../agents/calls.ts';
import { applyReplacements, replacementsOf } from '../../agents/claude-code/edits.ts';
import { blocksOf, textOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { asObjects, asString, isObject, type Json, type JsonObject } from '../../util/json.ts';
import { keep, keepFields, pick, type Fields } from '../pick.ts';

const { id, text, flag, number, whole } = keep;

const STRUCTURED: Fields = {
  type: text,
  status: text,
  filePath: text,
  structuredPatch: whole,
  originalFile: text,
  userModified: flag,
  interrupted: flag,
  backgroundTaskId: text,
  gitOperation: whole,
  file: keepFields({ startLine: number, numLines: number, totalLines: number }),
  agentId: id,
  runId: id,
  totalDurationMs: number,
  task: keepFields({ id: text, subject: text }),
  answers: whole,
  plan: text,
  code: number,
  results: (results) =>
    asObjects(results)
      .flatMap((result) => asObjects(result.content))
      .map((link) => pick(link, { title: text, url: text })),
};

export function keepToolResult(
  structured: Json | undefined,
  content: Json,
): JsonObject | undefined {
  if (!isObject(structured)) return undefined;
  const kept = pick(structured, STRUCTURED);
  kept.originalFile ??= asString(structured.originalFileContents);

  // When a person amends an edit before accepting it, only this has what was really written.
  if (structured.userModified === true)
    pick(structured, { content: text, oldString: text, newString: text }, kept);

  const shown = textOf(asObjects(content).find((block) => block.type === 'tool_result')?.content);
  for (const stream of ['stdout', 'stderr']) {
    const output = asString(structured[stream])?.trim();
    if (output && structured.isImage !== true && !shown.includes(output))
      kept[stream] = structured[stream];
  }
  return Object.values(kept).some((value) => value !== undefined) ? kept : undefined;
}

/**
 * Each edit carries the whole file as it was. Where that is just what the previous edit left,
 * `originalFileAfter` names that edit's result instead.
 */
export function dropRepeatedOriginals(records: StoredRecord[]): void {
  const latest = new Map<string, { text: string | undefined; uuid: string | undefined }>();
  const calls = new Map<unknown, JsonObject>();
  for (const record of records) {
    for (const block of blocksOf(record)) {
      if (block.type === 'tool_use') calls.set(block.id, block);
      if (block.type !== 'tool_result' || block.is_error === true) continue;
      const { name, input } = recordedCall(calls.get(block.tool_use_id) ?? {});
      const path = asString(input.file_path);
      if (!path || !['Write', 'Edit', 'MultiEdit'].includes(name)) continue;

      const { toolUseResult: structured, uuid } = unwrap(record);
      const original = asString(structured?.originalFile);
      const previous = latest.get(path);
      if (structured && original && previous?.uuid && original === previous.text)
        Object.assign(structured, { originalFile: undefined, originalFileAfter: previous.uuid });
      const text =
        name === 'Write'
          ? asString(input.content)
          : applyReplacements(original, replacementsOf(input));
      latest.set(path, { text: structured?.userModified ? undefined : text, uuid });
    }
  }
}

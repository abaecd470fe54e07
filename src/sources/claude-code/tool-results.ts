// A result's structured twin mostly repeats the call and the result block. Only the rest is kept.
import { applyEdit, recordedEdits } from '../../model/edits.ts';
import { textOf, type StoredRecord } from '../../model/records.ts';
import { asObjects, asString, isObject, type Json, type JsonObject } from '../../util/json.ts';
import { keep, keepFields, pick, type Fields } from '../pick.ts';

const { id, text, flag, number, whole } = keep;

const TWIN: Fields = {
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

export function keepToolResult(twin: Json | undefined, content: Json): JsonObject | undefined {
  if (!isObject(twin)) return undefined;
  const kept = pick(twin, TWIN);
  kept.originalFile ??= asString(twin.originalFileContents);

  // When a person amends an edit before accepting it, only the twin has what was really written.
  if (twin.userModified === true)
    pick(twin, { content: text, oldString: text, newString: text }, kept);

  const shown = textOf(asObjects(content).find((block) => block.type === 'tool_result')?.content);
  for (const stream of ['stdout', 'stderr']) {
    const output = asString(twin[stream])?.trim();
    if (output && twin.isImage !== true && !shown.includes(output)) kept[stream] = twin[stream];
  }
  return Object.values(kept).some((value) => value !== undefined) ? kept : undefined;
}

/**
 * Each edit carries the whole file as it was. Where that is just what the previous edit left,
 * `originalFileAfter` names that edit's result instead.
 */
export function dropRepeatedOriginals(records: StoredRecord[]): void {
  const latest = new Map<string, { text: string | undefined; uuid: string | undefined }>();
  for (const { tool, path, input, result } of recordedEdits(records)) {
    const twin = result.toolUseResult;
    const original = asString(twin?.originalFile);
    const previous = latest.get(path);
    if (twin && original && previous?.uuid && original === previous.text) {
      twin.originalFile = undefined;
      twin.originalFileAfter = previous.uuid;
    }
    const text = twin?.userModified ? undefined : applyEdit(tool, input, original);
    latest.set(path, { text, uuid: result.uuid });
  }
}

// What a call did to a file, taken from its records and never guessed.
import { EDITING_TOOLS } from '../../model/edits.ts';
import { asString } from '../../util/json.ts';
import { countLines } from '../../util/text.ts';
import type { ToolCall } from '../types.ts';
import { countChanges, hunkBetween, recordedHunksOf, requestedHunksOf } from './hunks.ts';
import { statusOf } from './status.ts';

export interface FileChange {
  path: string;
  added: number;
  removed: number;
}

function changesFile(call: ToolCall): boolean {
  return EDITING_TOOLS.has(call.name) || call.name === 'NotebookEdit';
}

/** The file that a call read or changed, or tried to. */
export function filePathOf(call: ToolCall): string | undefined {
  if (!changesFile(call) && call.name !== 'Read' && call.name !== 'NotebookRead') return undefined;
  const paths = [call.input.file_path, call.input.notebook_path, call.result?.twin.filePath];
  return paths.map(asString).find(Boolean);
}

export function fileChangeOf(call: ToolCall): FileChange | undefined {
  const path = filePathOf(call);
  if (!path || !changesFile(call) || statusOf(call) !== 'ok') return undefined;
  const recorded = recordedHunksOf(call);
  if (recorded) return { path, ...countChanges(recorded) };

  const { input } = call;
  const twin = call.result?.twin ?? {};
  if (call.name === 'NotebookEdit') {
    const source = input.edit_mode === 'delete' ? undefined : asString(input.new_source);
    return { path, added: countLines(source ?? ''), removed: 0 };
  }
  if (call.name !== 'Write') return { path, ...countChanges(requestedHunksOf(call)) };

  const content = asString(twin.content) ?? asString(input.content) ?? '';
  const original = asString(twin.originalFile);
  if (original) return { path, ...countChanges([hunkBetween(original, content)]) };
  // An update whose patch is empty wrote what was already there.
  const isSame = twin.type === 'update' && twin.originalFileAfter !== undefined;
  return { path, added: isSame ? 0 : countLines(content), removed: 0 };
}

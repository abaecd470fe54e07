// The tools that change a file.
import type { Edit, FileChange } from '../../../model/actions.ts';
import type { Hunk } from '../../../model/hunks.ts';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  isObject,
  without,
  type Json,
  type JsonObject,
} from '../../../util/json.ts';
import type { RecordedCall } from '../../agent.ts';
import { replacementsOf, textAfter } from '../edits.ts';
import { plainResult, resultWithout, withoutTexts, type Interpreter } from '../results.ts';

/** The words of a result that only confirm or echo the change. */
const CONFIRMATION = new RegExp(
  [
    /^The file .* has been updated(?: successfully)?\.(?= Here's| \(|$)/,
    /^The file .* has been updated\. All occurrences (?:of '[^]*' )?were successfully replaced(?: with '[^]*')?\./,
    /^File created successfully at: .*/,
    /^Applied \d+ edits? to .*:(?:\n\d+\. Replaced "[^]*")?/,
    / \(file state is current in your context[^)\n]*\)/,
    / ?Here's the result of running `cat -n` on a snippet of the edited file:(?:\n *\d+[→\t].*)*/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

const CELL_OUTCOMES = new Map([
  ['replace', 'cell replaced'],
  ['insert', 'cell inserted'],
  ['delete', 'cell deleted'],
]);

function recordedHunk(value: Json): Hunk | undefined {
  const { oldStart, oldLines, newStart, newLines, lines } = asObject(value);
  const range = [oldStart, oldLines, newStart, newLines].flatMap((n) => asNumber(n) ?? []);
  const texts = asArray(lines).filter((line) => typeof line === 'string');
  if (range.length < 4 || texts.length === 0 || texts.length < asArray(lines).length) return;
  return {
    header: `@@ -${range.slice(0, 2).join()} +${range.slice(2).join()} @@`,
    lines: texts.map((line) => line.replace(/\r$/, '')),
  };
}

/** Undefined when the patch is missing, empty or damaged in any part. */
function recordedHunks(patch: Json | undefined): Hunk[] | undefined {
  const hunks = asArray(patch).map(recordedHunk);
  return hunks.length > 0 && hunks.every((hunk) => hunk !== undefined) ? hunks : undefined;
}

function originalOf(structured: JsonObject): FileChange['original'] {
  const { originalFile, originalFileAfter, originalFileWithdrawn } = structured;
  if (typeof originalFileAfter === 'string') return { leftBy: originalFileAfter };
  // An empty text is also what a new file, or one too large to record, has.
  if (originalFile && typeof originalFile === 'string') return { text: originalFile };
  return originalFileWithdrawn === undefined ? undefined : 'withdrawn';
}

export function pathOf({ input, result }: RecordedCall): string | undefined {
  return [input.file_path, input.notebook_path, result?.structured.filePath]
    .map(asString)
    .find(Boolean);
}

/** When a person amended the edit, only its result has what was really written. */
function editMade({ input, result }: RecordedCall, edit: Edit): Edit | undefined {
  if (result?.structured.userModified !== true) return edit;
  const { content, oldString = input.old_string, newString } = result.structured;
  if (content === undefined && newString === undefined) return undefined;
  if (edit.type === 'write') return { type: 'write', text: asString(content) };
  const made = { old_string: oldString, new_string: newString, replace_all: input.replace_all };
  return { type: 'replace', replacements: replacementsOf(made) };
}

export function fileChangeOf(call: RecordedCall, edit: Edit): FileChange {
  const structured = call.result?.structured ?? {};
  const hunks = recordedHunks(structured.structuredPatch);
  return {
    path: pathOf(call) ?? '',
    edit,
    isNew:
      structured.type === 'create' || /^File created successfully/.test(call.result?.text ?? ''),
    amended: structured.userModified === true ? { text: asString(structured.content) } : undefined,
    hunks,
    original: originalOf(structured),
    apply: (before) => textAfter(editMade(call, edit), hunks, before),
  };
}

export const writeWholeFile: Interpreter = (call) => {
  const text = asString(call.input.content);
  return {
    kind: 'change',
    label: 'Write',
    files: [fileChangeOf(call, { type: 'write', text })],
    inputs: withoutTexts(call.input, 'content'),
    output: text === undefined ? plainResult(call) : resultWithout(call, CONFIRMATION),
  };
};

/** Whether a diff shows all that this entry of `edits` holds. */
function isPlainReplacement(edit: Json): boolean {
  if (!isObject(edit)) return false;
  const { old_string: before, new_string: after, replace_all: everywhere, ...rest } = edit;
  const hasMore = Boolean(everywhere) || Object.keys(rest).length > 0;
  return typeof before === 'string' && typeof after === 'string' && !hasMore;
}

export const editFile: Interpreter = (call) => {
  const { input } = call;
  const replacements = replacementsOf(input);
  const file = fileChangeOf(call, { type: 'replace', replacements });
  const edits = asArray(input.edits);
  const inDiff = [
    ...(edits.length > 0 && edits.every(isPlainReplacement) ? ['edits'] : []),
    ...(!input.edits && replacements.length > 0 ? ['old_string', 'new_string'] : []),
    ...(input.replace_all === false ? ['replace_all'] : []),
  ];
  const hasDiff = file.hunks !== undefined || replacements.length > 0;
  const output = hasDiff ? resultWithout(call, CONFIRMATION) : plainResult(call);
  return {
    kind: 'change',
    label: 'Edit',
    files: [file],
    inputs: without(input, ...inDiff),
    output,
  };
};

export const editNotebook: Interpreter = (call) => {
  const { input, result } = call;
  const mode = asString(input.edit_mode) ?? 'replace';
  // The call does not name the notebook's kernel, and nearly all are Python.
  const language = input.cell_type === 'markdown' ? 'md' : 'py';
  const text = asString(input.new_source);
  return {
    kind: 'change',
    label: 'Edit notebook',
    files: [fileChangeOf(call, { type: 'cell', text, language, isDeleted: mode === 'delete' })],
    outcome: result?.isError === false ? CELL_OUTCOMES.get(mode) : undefined,
    inputs: withoutTexts(input, 'new_source'),
    output: plainResult(call),
  };
};

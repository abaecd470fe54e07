import { filePathOf } from '../../transcript/calls/files.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { pathFrom } from '../../util/paths.ts';
import { shorten } from '../../util/text.ts';
import type { Inputs } from './inputs.ts';
import type { ToolContext } from './view.ts';

const SUBJECT_LENGTH = 100;

export function toSubject(text: string): string {
  return shorten(text, SUBJECT_LENGTH);
}

/** A long path loses its start, because its end names the file. */
export function pathSubject(path: string): string {
  if (path.length <= SUBJECT_LENGTH) return path;
  const end = path.slice(1 - SUBJECT_LENGTH);
  return `…${end.slice(Math.max(end.indexOf('/'), 0)).toWellFormed()}`;
}

/** The call's file. Its field stays among the inputs unless the subject shows all of it. */
export function takeFileSubject(call: ToolCall, inputs: Inputs, context: ToolContext): string {
  const file = filePathOf(call) ?? '';
  const path = pathFrom(context.directory, file);
  const subject = toSubject(pathSubject(path));
  if (subject === path)
    inputs.drop(...['file_path', 'notebook_path'].filter((name) => call.input[name] === file));
  return subject;
}

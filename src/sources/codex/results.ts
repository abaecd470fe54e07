// A tool's output, apart from the lines that Codex puts above it for the model.
import { asNumber, asObject, asObjects, asString, parseJson, type Json } from '../../util/json.ts';
import type { Outcome } from '../common/thread.ts';
import { textIn } from './content.ts';

export interface Output extends Pick<Outcome, 'isError' | 'status' | 'exitCode'> {
  text: string;
  /** It is still running, and a later call can wait for it under this name. */
  running?: string | undefined;
}

const HEADER =
  /^(?:Command: [^]*?\n(?=Chunk ID: ))?((?:(?:Chunk ID: |Wall time|Exit code: |Process |Original token count: |Total output lines: |Script ).*\n)+)Output:\n?/;
const FAILURE =
  /^(?:apply_patch verification failed|\w+ failed(?: for `|:)|failed to |unsupported call)/;
const REFUSAL = /^(?:(?:exec command|patch) )?rejected\b/;

/** A command's result as JSON: the oldest versions write it, and so do scripts. */
function fromJson(text: string): Output | undefined {
  const { output, metadata, ...rest } = text.startsWith('{') ? asObject(parseJson(text)) : {};
  const exitCode = asNumber(asObject(metadata).exit_code ?? rest.exit_code);
  const process = asNumber(rest.session_id);
  if (typeof output !== 'string' || (exitCode ?? process) === undefined) return undefined;
  return {
    text: output,
    exitCode,
    running: process === undefined ? undefined : `process ${process}`,
  };
}

export function outputIn(output: Json | undefined): Output {
  const [first, ...others] = asObjects(output);
  const opening = asString(output) ?? asString(first?.text ?? asObject(output).content) ?? '';
  const [whole = '', header] = HEADER.exec(opening) ?? [];
  const text = [opening.slice(whole.length), textIn(others)].filter(Boolean).join('\n');
  if (header === undefined) {
    if (/^aborted(?: by user|$)/.test(text)) return { text, status: 'interrupted' };
    if (REFUSAL.test(text)) return { text, status: 'refused' };
    return fromJson(text) ?? { text, isError: FAILURE.test(text) };
  }
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const [, kind, id] = /^(Process|Script) running with \w+ ID (\S+)/m.exec(header) ?? [];
  const printed = /^Script completed/.test(header) ? fromJson(text) : undefined;
  return (
    printed ?? {
      text,
      exitCode: code === undefined ? undefined : Number(code),
      isError: /^Script failed/.test(header),
      running: kind && id && `${kind.toLowerCase()} ${id}`,
    }
  );
}

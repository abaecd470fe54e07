// What is kept of a call's `state`. Its `metadata` repeats the output and holds whole files.
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { imageBlock, type Outcome } from '../common/thread.ts';
import { keep } from '../pick.ts';

const REFUSAL = /^(?:Error: )?The user (?:rejected permission|has specified a rule|dismissed)/;
const INTERRUPTION = /^(?:Error: )?(?:Tool execution (?:aborted|was interrupted)|Cancelled$)/;
const ABORTED_COMMAND = /<(?:bash|shell)_metadata>\nUser aborted the command/;
const REPORT =
  /^(?:task_id: (\w+).*|<task id="(\w+)".*>)\n(?:.*\n){0,3}?<task_result>\n?([^]*)<\/task_result>/;
const FILE =
  /^<path>.*<\/path>\n<type>\w+<\/type>\n<(content|entries)>\n?([^]*)\n<\/\1>(?=\s*(?:$|<system-reminder>))/;

export function imagesIn(files: JsonObject[]): JsonObject[] {
  return files.flatMap(({ url }) =>
    asString(url)?.startsWith('data:image/') ? [imageBlock(url)] : [],
  );
}

/** A subagent's answer, out of the tags that it is handed over in. */
export function reportIn(text: string): Record<'subagent' | 'report', string | undefined> {
  const [, id, taggedId, report] = REPORT.exec(text) ?? [];
  return { subagent: keep.id(id ?? taggedId ?? null), report: report?.trim() };
}

/** A read is followed by the instructions that lie near the file, which are left out. */
function unwrapped(tool: string, output: string): string {
  if (tool === 'task') return reportIn(output).report ?? output;
  return tool === 'read' ? (FILE.exec(output)?.[2] ?? output) : output;
}

export function resultOf(tool: string, state: JsonObject): [content: JsonObject[], Outcome] {
  const metadata = asObject(state.metadata);
  const [output = '', error = ''] = [state.output, state.error].map(asString);
  const isCommand = tool === 'bash';
  const isInterrupted = INTERRUPTION.test(error) || (isCommand && ABORTED_COMMAND.test(output));
  const printed = isCommand && error ? asString(metadata.output) : undefined;
  const text = [printed, error || unwrapped(tool, output)].filter(Boolean).join('\n');
  const exitCode = isCommand ? asNumber(metadata.exit) : undefined;
  return [
    [{ type: 'text', text }, ...imagesIn(asObjects(state.attachments))],
    {
      // A command that was killed, as at its time limit, has a null status.
      isError: state.status === 'error' || !!exitCode || (isCommand && metadata.exit === null),
      status: isInterrupted ? 'interrupted' : REFUSAL.test(error) ? 'refused' : undefined,
      exitCode,
      agentId: tool === 'task' ? keep.id(metadata.sessionId ?? null) : undefined,
      type: tool === 'write' && metadata.exists === false ? 'create' : undefined,
    },
  ];
}

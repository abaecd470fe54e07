import { textBlocks, type Block, type Run } from '../../../model/actions.ts';
import { asObject, asString, type Json, type JsonObject } from '../../../util/json.ts';
import { unixLines } from '../../../util/text.ts';
import type { RecordedCall } from '../../agent.ts';
import { plainResult, statusOf, withoutTexts, type Interpreter } from '../results.ts';

/** A stream is stored only where the result's text lacks it, as when it outgrew a preview. */
function outputOf(call: RecordedCall): Block[] {
  if (statusOf(call) === 'refused') return plainResult(call);
  const { text = '', structured = {} } = call.result ?? {};
  const stream = (label: string, value: Json | undefined) => {
    const output = unixLines(asString(value) ?? '');
    return text.includes(output.trim()) ? [] : textBlocks(label, output);
  };
  return [
    ...textBlocks('Output', text),
    ...stream('Standard output', structured.stdout),
    ...stream('Standard error', structured.stderr),
  ];
}

function gitOperation({ commit, pr }: JsonObject): Run['recorded'] {
  const { action, url, number } = asObject(pr);
  const isCreated = action === 'created' && typeof url === 'string' && typeof number === 'number';
  return {
    commit: asString(asObject(commit).sha),
    pullRequest: isCreated ? { number, url } : undefined,
  };
}

export const run: Interpreter = (call) => {
  const { text, isError, structured = {} } = call.result ?? {};
  const exitCode = isError ? /^Exit code (\d+)/.exec(text ?? '')?.[1] : undefined;
  const streams = [text, structured.stdout, structured.stderr];
  return {
    kind: 'run',
    label: call.name,
    shell: call.name === 'PowerShell' ? 'powershell' : 'bash',
    command: asString(call.input.command),
    printed: streams.flatMap((stream) => asString(stream) ?? []).join('\n'),
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    inBackground: Boolean(structured.backgroundTaskId),
    recorded: gitOperation(asObject(structured.gitOperation)),
    inputs: withoutTexts(call.input, 'command'),
    output: outputOf(call),
  };
};

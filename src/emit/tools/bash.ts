import { commitsOf, pullRequestsOf } from '../../transcript/calls/git.ts';
import { statusOf } from '../../transcript/calls/status.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { asString, type Json } from '../../util/json.ts';
import { normalisePath } from '../../util/paths.ts';
import { unixLines } from '../../util/text.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { plainResult, textBlocks } from './result.ts';
import type { Block, Presenter } from './view.ts';

/** A `cd` to where the session already is would fill the line and say nothing. */
function withoutIdleCd(command: string, directory: string | null): string {
  const [prefix = '', , target] = /^cd (["']?)([^"'\n&]{1,500}?)\1 *&&\s*/.exec(command) ?? [];
  return target && normalisePath(target) === directory ? command.slice(prefix.length) : command;
}

function outcomeOf(call: ToolCall): string | undefined {
  const { result } = call;
  const exitCode = result?.isError ? /^Exit code (\d+)/.exec(result.text)?.[1] : undefined;
  const facts = [
    ...commitsOf(call).map(({ hash }) => `commit ${hash.slice(0, 7)}`),
    ...pullRequestsOf(call).map(({ number }) => `pull request #${number}`),
  ].slice(0, 3);
  if (exitCode) facts.push(`exit code ${exitCode}`);
  if (result?.twin.backgroundTaskId) facts.push('in the background');
  return facts.join(', ');
}

function outputBlocks(call: ToolCall): Block[] {
  if (statusOf(call) === 'refused') return plainResult(call);
  const { text = '', twin = {} } = call.result ?? {};
  // A stream that outgrew the preview is stored, and only repeats the spilled output once that is found.
  const stream = (label: string, value: Json | undefined) => {
    const output = unixLines(asString(value) ?? '');
    return text.includes(output.trim()) ? [] : textBlocks(label, output);
  };
  return [
    ...textBlocks('Output', text),
    ...stream('Standard output', twin.stdout),
    ...stream('Standard error', twin.stderr),
  ];
}

export const presentBash: Presenter = (call, { directory }) => {
  const inputs = new Inputs(call.input);
  const command = inputs.take('command');
  const code: Block[] = command ? [{ type: 'code', language: 'bash', text: command }] : [];
  return assemble(call, {
    name: 'Bash',
    subject: withoutIdleCd(command ?? '', directory),
    outcome: outcomeOf(call),
    activity: 'run',
    blocks: [...code, ...inputs.rest(), ...outputBlocks(call)],
  });
};

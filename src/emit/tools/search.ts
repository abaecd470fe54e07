import type { ToolCall } from '../../transcript/types.ts';
import { plural } from '../../util/format.ts';
import { asString } from '../../util/json.ts';
import { normalisePath, pathFrom } from '../../util/paths.ts';
import { countLines } from '../../util/text.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { resultBlocks, textBlocks } from './result.ts';
import type { Block, Presenter, ToolContext } from './view.ts';

const NOTHING_FOUND = /^No (?:files|matches) found/;
const FILE_COUNT = /^Found \d+ files?$/;
const NOTE = /^(?:Found \d+ |\(Results are truncated|\[Showing results)/;

interface Found {
  outcome?: string;
  blocks?: Block[];
}

function fileList(body: string, { directory }: ToolContext): Found {
  const lines = body.split('\n').filter((line) => line !== '' && !FILE_COUNT.test(line));
  const items = lines.filter((line) => !NOTE.test(line)).map((line) => pathFrom(directory, line));
  if (items.length === 0) return {};
  const notes = textBlocks('Note', lines.filter((line) => NOTE.test(line)).join('\n'));
  return { outcome: plural(items.length, 'file'), blocks: [{ type: 'list', items }, ...notes] };
}

function found(call: ToolCall, body: string, context: ToolContext): Found {
  if (NOTHING_FOUND.test(body)) return { outcome: 'nothing found' };
  if (body === '' || body.startsWith('<persisted-output>')) return {};
  if (call.name === 'Glob' || /^Found \d+ files?\b/.test(body)) return fileList(body, context);
  if (call.input.output_mode !== 'count') return { outcome: plural(countLines(body), 'line') };
  const total = /^Found (\d+) total/m.exec(body)?.[1];
  return total ? { outcome: plural(Number(total), 'match', 'matches') } : {};
}

function subjectOf({ input }: ToolCall, { directory }: ToolContext): string {
  const [pattern = '', path] = [asString(input.pattern), asString(input.path)];
  if (!path || path === '.' || normalisePath(path) === directory) return pattern;
  return `${pattern} in ${pathFrom(directory, path)}`;
}

/** Grep and Glob. */
export const presentSearch: Presenter = (call, context) => {
  let outcome: string | undefined;
  const result = resultBlocks(call, (body) => {
    const matches = found(call, body, context);
    outcome = matches.outcome;
    return matches.blocks;
  });
  return assemble(call, {
    name: call.name,
    subject: subjectOf(call, context),
    outcome,
    activity: 'search',
    blocks: [...new Inputs(call.input).rest(), ...result],
  });
};

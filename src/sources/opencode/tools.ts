// What OpenCode's tools did.
import { readFile } from '../../agents/claude-code/tools/reading.ts';
import {
  ask,
  delegate,
  edit,
  patch,
  pathIn,
  run,
  search,
  todos,
  write,
  type Interpreter,
} from '../../agents/common/tools.ts';
import { asString, type JsonObject } from '../../util/json.ts';

/** The result lists the answers as `"question"="one, another"`. */
function answersTo(result: string, { question }: JsonObject): string | undefined {
  const [, rest = ''] = result.split(`"${asString(question) ?? ''}"="`);
  return /^([^]*?)"(?:, "|\. You can now|\.?$)/.exec(rest)?.[1];
}

const END_OF_FILE = /(?<!\n)\n+\(End of file - total (\d+) lines\)\s*$/;

/** Gives the numbered lines the form that Claude Code's have. */
const readLines: Interpreter = (call) => {
  const { input, result } = call;
  const [end = '', total] = END_OF_FILE.exec(result?.text ?? '') ?? [];
  const text = result?.text.replace(end, '').replace(/^(\d+)[:|] ?/gm, '$1\t') ?? '';
  const structured = {
    ...result?.structured,
    file: { totalLines: total === undefined ? undefined : Number(total) },
  };
  const action = readFile({
    ...call,
    input: { ...input, file_path: pathIn(call, asString(input.filePath)) },
    result: result && { ...result, text, structured },
  });
  return { ...action, inputs: input };
};

const editFile = edit('filePath', 'oldString', 'newString', 'replaceAll');
const createFile = write('filePath', 'newString');

export const TOOLS = new Map<string, Interpreter>([
  ['bash', run('command')],
  ['read', readLines],
  ['write', write('filePath', 'content')],
  // An edit that replaces nothing writes the whole file.
  ['edit', (call) => (call.input.oldString === '' ? createFile : editFile)(call)],
  ['multiedit', editFile],
  ['apply_patch', patch('patchText')],
  ['patch', patch('patchText')],
  ['grep', search('pattern', 'Search')],
  ['glob', search('pattern', 'Find files')],
  ['webfetch', search('url', 'Fetch', true)],
  ['websearch', search('query', 'Web search', true)],
  ['codesearch', search('query', 'Code search', true)],
  ['todowrite', todos('todos', 'content')],
  ['question', ask(answersTo)],
  ['task', delegate('prompt', 'description', 'subagent_type')],
]);

// What Gemini CLI's tools did.
import {
  ask,
  delegate,
  edit,
  read,
  run,
  search,
  todos,
  write,
  type Interpreter,
} from '../../agents/common/tools.ts';
import {
  asNumber,
  asObject,
  asString,
  parseJson,
  without,
  type JsonObject,
} from '../../util/json.ts';

const readFile: Interpreter = (call) =>
  read('absolute_path' in call.input ? 'absolute_path' : 'file_path')(call);

/** Older versions count the replacements, where newer ones have a flag. */
const replace: Interpreter = (call) => {
  const { allow_multiple, expected_replacements } = call.input;
  const isMany = allow_multiple === true || (asNumber(expected_replacements) ?? 1) > 1;
  const rest = without(call.input, 'allow_multiple', 'expected_replacements');
  const input = isMany ? { ...rest, allow_multiple: true } : rest;
  return edit('file_path', 'old_string', 'new_string', 'allow_multiple')({ ...call, input });
};

function searchFolder(label: string): Interpreter {
  return (call) => ({
    ...search('pattern', label)(call),
    path: asString(call.input.dir_path ?? call.input.path),
  });
}

const listFolder: Interpreter = (call) =>
  search('dir_path' in call.input ? 'dir_path' : 'path', 'List')(call);

/** The result has the answers, by each question's position. */
function answersTo(result: string, _question: JsonObject, at: number): string | undefined {
  return asString(asObject(asObject(parseJson(result)).answers)[at]);
}

export const TOOLS = new Map<string, Interpreter>([
  ['run_shell_command', run('command')],
  ['read_file', readFile],
  ['write_file', write('file_path', 'content')],
  ['replace', replace],
  ['grep_search', searchFolder('Grep')],
  ['search_file_content', searchFolder('Grep')],
  ['glob', searchFolder('Glob')],
  ['list_directory', listFolder],
  ['google_web_search', search('query', 'Web search', true)],
  ['write_todos', todos('todos', 'description')],
  ['ask_user', ask(answersTo)],
  ['invoke_agent', delegate('prompt', '', 'agent_name')],
  // Before `invoke_agent`, each subagent was a tool.
  ['delegate_to_agent', delegate('objective', '', 'agent_name')],
  ['codebase_investigator', delegate('objective', '', '')],
  ['generalist', delegate('request', '', '')],
  ['cli_help', delegate('question', '', '')],
]);

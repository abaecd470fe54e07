// What Gemini CLI's tools did.
import { plainResult } from '../../agents/claude-code/results.ts';
import {
  delegate,
  edit,
  read,
  run,
  search,
  todos,
  write,
  type Interpreter,
} from '../../agents/common/tools.ts';
import type { Question } from '../../model/actions.ts';
import { asNumber, asObject, asObjects, asString, parseJson, without } from '../../util/json.ts';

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
const ask: Interpreter = (call) => {
  const answers = asObject(asObject(parseJson(call.result?.text ?? '')).answers);
  const questions = asObjects(call.input.questions).map((one, at): Question => {
    const answer = asString(answers[at]);
    const choices = asObjects(one.options).map((option) => {
      const [label = '', description] = [option.label, option.description].map(asString);
      return { label, description, chosen: `, ${answer ?? ''}, `.includes(`, ${label}, `) };
    });
    const [label, question = ''] = [one.header, one.question].map(asString);
    return { type: 'question', label, question, choices, answer };
  });
  return {
    kind: 'ask',
    label: questions.length > 1 ? 'Questions' : 'Question',
    subject: questions[0]?.question ?? '',
    questions,
    inputs: questions.length > 0 ? without(call.input, 'questions') : call.input,
    output: questions.some(({ answer }) => answer) ? [] : plainResult(call),
  };
};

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
  ['ask_user', ask],
  ['invoke_agent', delegate('prompt', '', 'agent_name')],
  // Before `invoke_agent`, each subagent was a tool.
  ['delegate_to_agent', delegate('objective', '', 'agent_name')],
  ['codebase_investigator', delegate('objective', '', '')],
  ['generalist', delegate('request', '', '')],
  ['cli_help', delegate('question', '', '')],
]);

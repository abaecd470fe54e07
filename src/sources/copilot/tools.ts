// What Copilot's tools did.
import { plainResult } from '../../agents/claude-code/results.ts';
import { useOtherTool } from '../../agents/claude-code/tools/other.ts';
import { readFile } from '../../agents/claude-code/tools/reading.ts';
import {
  delegate,
  edit,
  patch,
  pathIn,
  run,
  search,
  write,
  type Interpreter,
} from '../../agents/common/tools.ts';
import { asArray, asString, without } from '../../util/json.ts';

const ask: Interpreter = (call) => {
  const question = asString(call.input.question ?? call.input.message) ?? '';
  const answer = /^User (?:selected|responded): ([^]*)/.exec(call.result?.text ?? '')?.[1];
  const choices = asArray(call.input.choices)
    .flatMap((choice) => asString(choice) ?? [])
    .map((label) => ({ label, chosen: label === answer }));
  return {
    kind: 'ask',
    label: 'Question',
    subject: question,
    questions: [{ type: 'question', question, choices, answer }],
    inputs: without(call.input, 'question', 'message', 'choices'),
    output: answer ? [] : plainResult(call),
  };
};

/** The call has the plan's summary. The whole plan is a file, which an earlier call wrote. */
const proposePlan: Interpreter = (call) => {
  const text = asString(call.input.summary);
  const isApproved = call.result?.text.startsWith('Plan approved') === true;
  return {
    kind: 'plan',
    label: 'Plan',
    text,
    proposed: text,
    isUndecided: !isApproved,
    outcome: isApproved ? 'approved' : 'proposed',
    inputs: {},
    output: isApproved ? [] : plainResult(call),
  };
};

/** Gives the numbered lines the form that Claude Code's have. Nothing tells if they are the whole file. */
const view: Interpreter = (call) => {
  const { input, result } = call;
  const action = readFile({
    ...call,
    input: { file_path: pathIn(call, asString(input.path)) },
    result: result && { ...result, text: result.text.replace(/^(\d+)\. ?/gm, '$1\t') },
  });
  return action.kind === 'read' ? { ...action, text: undefined, inputs: input } : action;
};

const FILE_TOOLS = new Map<string, Interpreter>([
  ['view', view],
  ['create', write('path', 'file_text')],
  ['edit', edit('path', 'old_str', 'new_str')],
  ['str_replace', edit('path', 'old_str', 'new_str')],
]);

/** Early versions have one tool for files, whose `command` says what to do. */
const useEditor: Interpreter = (call) =>
  (FILE_TOOLS.get(asString(call.input.command) ?? '') ?? useOtherTool)(call);

export const TOOLS = new Map<string, Interpreter>([
  ...FILE_TOOLS,
  ['str_replace_editor', useEditor],
  ['bash', run('command')],
  ['powershell', run('command', 'PowerShell')],
  ['apply_patch', patch('input')],
  ['rg', search('pattern', 'Search')],
  ['grep', search('pattern', 'Search')],
  ['glob', search('pattern', 'Find files')],
  ['web_fetch', search('url', 'Fetch', true)],
  ['web_search', search('query', 'Web search', true)],
  ['ask_user', ask],
  ['exit_plan_mode', proposePlan],
  ['task', delegate('prompt', 'description', 'agent_type')],
]);

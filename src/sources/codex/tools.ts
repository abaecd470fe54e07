// What Codex's tools did. `requests.ts` has already given each kind of call one form.
import { plainResult } from '../../agents/claude-code/results.ts';
import { otherFields } from '../../agents/claude-code/tools/other.ts';
import { replacementOf } from '../../agents/common/patch.ts';
import {
  ask,
  changeOutput,
  delegate,
  patch,
  read,
  run,
  todos,
  type Interpreter,
} from '../../agents/common/tools.ts';
import type { FileChange } from '../../model/actions.ts';
import { patched } from '../../model/hunks.ts';
import { distinct } from '../../util/collections.ts';
import {
  asArray,
  asObject,
  asObjects,
  asString,
  parseJson,
  without,
  type JsonObject,
} from '../../util/json.ts';

function recordedChange(file: JsonObject): FileChange {
  const [path = '', text = '', movedTo] = [file.path, file.text, file.move_path].map(asString);
  if (file.type === 'delete') return { path, edit: { type: 'delete' }, apply: () => undefined };
  if (file.type === 'add')
    return { path, isNew: true, edit: { type: 'write', text }, apply: () => text };
  const hunks = text.split(/^(?=@@ )/m).flatMap((hunk) => {
    const [header = '', ...lines] = hunk.split('\n');
    return header.startsWith('@@')
      ? { header, lines: lines.filter((line) => /^[ +-]/.test(line)) }
      : [];
  });
  return {
    ...(movedTo ? { path: movedTo, movedFrom: path } : { path }),
    edit: { type: 'replace', replacements: hunks.map(replacementOf) },
    hunks,
    apply: (before) => (before === undefined ? undefined : patched(before, text)),
  };
}

const changeFiles: Interpreter = (call) => ({
  kind: 'change',
  label: 'Patch',
  files: asObjects(call.input.files).map(recordedChange),
  inputs: {},
  output: changeOutput(call),
});

const runScript: Interpreter = (call) => {
  const text = asString(call.input.input) ?? '';
  return {
    ...otherFields(call),
    label: 'Script',
    subject: distinct(text.match(/(?<=\btools\.)\w+/g) ?? []).join(', ') || text,
    texts: [text],
    inputs: without(call.input, 'input'),
    output: [{ type: 'code', language: 'js', text }, ...plainResult(call)],
  };
};

const proposePlan: Interpreter = ({ input }) => {
  const text = asString(input.plan);
  return {
    kind: 'plan',
    label: 'Plan',
    text,
    proposed: text,
    isUndecided: true,
    outcome: 'proposed',
    inputs: {},
    output: [],
  };
};

/** The result has the answers, by each question's id. */
function answersTo(result: string, { id }: JsonObject): string[] {
  const { answers } = asObject(asObject(asObject(parseJson(result)).answers)[asString(id) ?? '']);
  return asArray(answers).flatMap((one) => asString(one) ?? []);
}

const searchWeb: Interpreter = ({ input }) => ({
  kind: 'search',
  label: 'Web search',
  pattern: asString(input.query ?? input.url) ?? '',
  onWeb: true,
  inputs: without(input, 'type'),
  output: [],
});

function addressSubagent(label: string): Interpreter {
  return (call) => {
    const { target, message } = call.input;
    const subject = asString(message) ?? asString(target) ?? '';
    return {
      ...otherFields(call),
      label,
      subject,
      texts: distinct([asString(message)]),
      output: plainResult(call),
    };
  };
}

export const TOOLS = new Map<string, Interpreter>([
  ['shell', run('command')],
  ['write_stdin', run('chars', 'Input to a command')],
  ['exec', runScript],
  ['apply_patch', patch('input')],
  ['file_change', changeFiles],
  ['view_image', read('path')],
  ['web_search', searchWeb],
  ['update_plan', todos('plan', 'step')],
  ['proposed_plan', proposePlan],
  ['request_user_input', ask(answersTo)],
  ['spawn_agent', delegate('message', 'task_name', 'agent_type')],
  ['send_input', addressSubagent('Message')],
  ['send_message', addressSubagent('Message')],
  ['followup_task', addressSubagent('Further task')],
  ['wait_agent', addressSubagent('Wait for subagents')],
  ['list_agents', addressSubagent('List subagents')],
  ['close_agent', addressSubagent('Close subagent')],
]);

// The one place where a tool's name is given a meaning.
import { proseBlocks, type Action } from '../../model/actions.ts';
import { asString } from '../../util/json.ts';
import type { RecordedCall } from '../agent.ts';
import {
  attachedBlocks,
  refusalReason,
  statusOf,
  wasCancelled,
  type Interpreter,
} from './results.ts';
import { ask, proposePlan } from './tools/asking.ts';
import { editFile, editNotebook, writeWholeFile } from './tools/changing.ts';
import { useOtherTool, useSkill } from './tools/other.ts';
import { readFile, searchFiles } from './tools/reading.ts';
import { run } from './tools/shell.ts';
import { askAdvisor, delegate, handBack } from './tools/subagents.ts';
import { addTodo, replaceTodos, updateTodo } from './tools/todos.ts';
import { fetchPage, searchWeb } from './tools/web.ts';

const INTERPRETERS = new Map<string, Interpreter>([
  ['advisor', askAdvisor],
  ['Agent', delegate],
  ['AskUserQuestion', ask],
  ['Bash', run],
  ['Edit', editFile],
  ['ExitPlanMode', proposePlan],
  ['exit_plan_mode', proposePlan],
  ['Glob', searchFiles],
  ['Grep', searchFiles],
  ['MultiEdit', editFile],
  ['NotebookEdit', editNotebook],
  ['PowerShell', run],
  ['Read', readFile],
  ['Skill', useSkill],
  ['SubagentHandback', handBack],
  ['Task', delegate],
  ['TaskCreate', addTodo],
  ['TaskUpdate', updateTodo],
  ['TodoWrite', replaceTodos],
  ['WebFetch', fetchPage],
  ['WebSearch', searchWeb],
  ['Write', writeWholeFile],
]);

function taskIdOf({ name, result }: RecordedCall): string | undefined {
  const isMonitor = name === 'Monitor' || name === 'Workflow';
  const printed = isMonitor ? /\btask(?: id:)? (\w+)/i.exec(result?.text ?? '')?.[1] : undefined;
  return asString(result?.structured.backgroundTaskId) ?? printed;
}

/** Tools appear faster than we release, so one that is not listed still gets an action. */
export function actionOf(call: RecordedCall): Action {
  const interpret = INTERPRETERS.get(call.name) ?? useOtherTool;
  const action = interpret(call);
  const showsFollowUp = interpret === useSkill || interpret === delegate;
  const later = showsFollowUp ? [] : proseBlocks('Reported later', call.followUp);
  return {
    ...action,
    status: statusOf(call),
    refusalReason: refusalReason(call),
    wasCancelled: wasCancelled(call),
    taskId: taskIdOf(call),
    output: [...action.output, ...attachedBlocks(call), ...later],
  };
}

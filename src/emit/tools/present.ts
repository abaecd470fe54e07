import type { ToolCall } from '../../transcript/types.ts';
import { presentAgent } from './agent.ts';
import { presentBash } from './bash.ts';
import { presentEdit } from './edit.ts';
import { presentGeneric } from './generic.ts';
import { presentNotebookEdit } from './notebook.ts';
import { presentPlan } from './plan.ts';
import { presentQuestion } from './question.ts';
import { presentRead } from './read.ts';
import { presentSearch } from './search.ts';
import { presentSkill } from './skill.ts';
import { presentTaskCreate, presentTaskUpdate, presentTodoWrite } from './todos.ts';
import type { Presenter, ToolContext, ToolView } from './view.ts';
import { presentWebFetch, presentWebSearch } from './web.ts';
import { presentWrite } from './write.ts';

const PRESENTERS = new Map<string, Presenter>([
  ['Agent', presentAgent],
  ['AskUserQuestion', presentQuestion],
  ['Bash', presentBash],
  ['Edit', presentEdit],
  ['ExitPlanMode', presentPlan],
  ['exit_plan_mode', presentPlan],
  ['Glob', presentSearch],
  ['Grep', presentSearch],
  ['MultiEdit', presentEdit],
  ['NotebookEdit', presentNotebookEdit],
  ['Read', presentRead],
  ['Skill', presentSkill],
  ['Task', presentAgent],
  ['TaskCreate', presentTaskCreate],
  ['TaskUpdate', presentTaskUpdate],
  ['TodoWrite', presentTodoWrite],
  ['WebFetch', presentWebFetch],
  ['WebSearch', presentWebSearch],
  ['Write', presentWrite],
]);

/** Tools appear faster than we release, so unknown ones still get a view. */
export function presentTool(call: ToolCall, context: ToolContext): ToolView {
  return (PRESENTERS.get(call.name) ?? presentGeneric)(call, context);
}

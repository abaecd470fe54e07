import { asArray, asObject, asString, type Json } from '../../util/json.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { plainResult, resultBlocks, resultWithout } from './result.ts';
import type { Block, Presenter } from './view.ts';

type Todo = Extract<Block, { type: 'checklist' }>['items'][number];

const STATUSES = new Map<Json | undefined, Todo['status']>([
  ['pending', 'pending'],
  ['in_progress', 'active'],
  ['completed', 'done'],
]);

const CONFIRMATION =
  /^Todos have been modified successfully\.(?: Ensure that you continue .*? if applicable\.?)?/;

function todoOf(entry: Json): Todo[] {
  const { content, status, priority } = asObject(entry);
  const known = STATUSES.get(status);
  if (typeof content !== 'string' || !known) return [];
  const text = typeof priority === 'string' ? `${content} (${priority} priority)` : content;
  return [{ text, status: known }];
}

/** `activeForm` is the same words as a participle, and `id` is the item's place. */
function hasOtherFields(entry: Json): boolean {
  const known = ['content', 'status', 'priority', 'activeForm', 'id'];
  return Object.keys(asObject(entry)).some((name) => !known.includes(name));
}

export const presentTodoWrite: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const entries = asArray(call.input.todos);
  const items = entries.flatMap(todoOf);
  const view = { name: 'To-dos', activity: 'todo' } as const;
  if (items.length === 0)
    return assemble(call, {
      ...view,
      subject: '',
      blocks: [...inputs.rest(), ...plainResult(call)],
    });

  if (items.length === entries.length && !entries.some(hasOtherFields)) inputs.drop('todos');
  const having = (status: Todo['status']) => items.filter((item) => item.status === status);
  return assemble(call, {
    ...view,
    subject: (having('active')[0] ?? having('pending')[0] ?? items.at(-1))?.text ?? '',
    outcome: `${having('done').length} of ${items.length} done`,
    blocks: [{ type: 'checklist', items }, ...inputs.rest(), ...resultWithout(call, CONFIRMATION)],
  });
};

export const presentTaskCreate: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const text = inputs.take('subject');
  const item: Block[] = text ? [{ type: 'checklist', items: [{ text, status: 'pending' }] }] : [];
  const [confirmation, id] =
    /^Task #(\w{1,20}) created successfully: /.exec(call.result?.text ?? '') ?? [];
  const isRepetition = (body: string) => confirmation && text && body === confirmation + text;
  return assemble(call, {
    name: 'Add to-do',
    subject: text ?? '',
    outcome: id && `#${id}`,
    activity: 'todo',
    blocks: [
      ...item,
      ...inputs.rest(),
      ...resultBlocks(call, (body) => (isRepetition(body) ? [] : undefined)),
    ],
  });
};

export const presentTaskUpdate: Presenter = (call) => {
  const { taskId, subject, status } = call.input;
  const id = typeof taskId === 'string' || typeof taskId === 'number' ? `#${taskId}` : '';
  const isApplied = call.result?.text.startsWith('Updated task') === true;
  return assemble(call, {
    name: 'Update to-do',
    subject: `${id} ${asString(subject) ?? ''}`,
    outcome: isApplied ? asString(status)?.replaceAll('_', ' ') : undefined,
    activity: 'todo',
    blocks: [...new Inputs(call.input).rest(), ...plainResult(call)],
  });
};

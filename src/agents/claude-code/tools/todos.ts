import type { TodoItem, TodoStatus } from '../../../model/actions.ts';
import { asArray, asNumber, asObject, asString, without, type Json } from '../../../util/json.ts';
import {
  plainResult,
  resultBlocks,
  resultWithout,
  withoutTexts,
  type Interpreter,
} from '../results.ts';

export const TODO_STATUSES = new Map<Json | undefined, TodoStatus>([
  ['pending', 'pending'],
  ['in_progress', 'active'],
  ['completed', 'done'],
]);

const CONFIRMATION =
  /^Todos have been modified successfully\.(?: Ensure that you continue .*? if applicable\.?)?/;

function todoOf(entry: Json): TodoItem | [] {
  const { content: text, status, priority } = asObject(entry);
  const known = TODO_STATUSES.get(status);
  return typeof text === 'string' && known
    ? { text, status: known, priority: asString(priority) }
    : [];
}

/** `activeForm` is the same words as a participle, and `id` is the item's place. */
function hasOtherFields(entry: Json): boolean {
  const known = ['content', 'status', 'priority', 'activeForm', 'id'];
  return Object.keys(asObject(entry)).some((name) => !known.includes(name));
}

export const replaceTodos: Interpreter = (call) => {
  const entries = asArray(call.input.todos);
  const items = entries.flatMap(todoOf);
  const isShownWhole =
    items.length > 0 && items.length === entries.length && !entries.some(hasOtherFields);
  return {
    kind: 'todo',
    label: 'To-dos',
    change: { type: 'replace', items },
    inputs: isShownWhole ? without(call.input, 'todos') : call.input,
    output: items.length > 0 ? resultWithout(call, CONFIRMATION) : plainResult(call),
  };
};

export const addTodo: Interpreter = (call) => {
  const text = asString(call.input.subject);
  const [confirmation = '', id] =
    /^Task #(\w{1,20})(?: created successfully: )?/.exec(call.result?.text ?? '') ?? [];
  return {
    kind: 'todo',
    label: 'Add to-do',
    change: { type: 'add', id, text },
    outcome: id && `#${id}`,
    inputs: withoutTexts(call.input, 'subject'),
    output: resultBlocks(call, (body) =>
      id && text && body === confirmation + text ? [] : undefined,
    ),
  };
};

export const updateTodo: Interpreter = (call) => {
  const { taskId, subject, status } = call.input;
  const isApplied = call.result?.text.startsWith('Updated task') === true;
  return {
    kind: 'todo',
    label: 'Update to-do',
    change: {
      type: 'update',
      id: asString(taskId) ?? asNumber(taskId)?.toString(),
      text: asString(subject),
      status: status ? (TODO_STATUSES.get(status) ?? 'dropped') : undefined,
    },
    outcome: isApplied ? asString(status)?.replaceAll('_', ' ') : undefined,
    inputs: call.input,
    output: plainResult(call),
  };
};

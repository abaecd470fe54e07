import type { TodoStatus } from '../model/actions.ts';
import type { ToolCall } from '../model/transcript.ts';

interface Todo {
  text: string | undefined;
  status: TodoStatus | 'dropped';
  /** The last call that set it. */
  call: ToolCall;
}

/** The unfinished to-dos: from the latest whole list, and from those added one at a time. */
export function openTodos(calls: ToolCall[]): { text: string; call: ToolCall }[] {
  let list: Todo[] = [];
  const added = new Map<string | undefined, Todo>();
  for (const call of calls) {
    const { action, uuid } = call;
    if (action.kind !== 'todo' || action.status !== 'ok') continue;
    const { change } = action;
    if (change.type === 'replace') list = change.items.map((item) => ({ ...item, call }));
    else if (change.type === 'add')
      added.set(change.id ?? uuid, { text: change.text, status: 'pending', call });
    else {
      const todo = added.get(change.id);
      if (!todo) continue;
      const { text = todo.text, status = todo.status } = change;
      added.set(change.id, { text, status, call });
    }
  }
  return [...list, ...added.values()].flatMap(({ text, status, call }) => {
    if (text === undefined) return [];
    if (status === 'active') return { text: `${text} (in progress)`, call };
    return status === 'pending' ? { text, call } : [];
  });
}

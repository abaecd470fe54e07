// What a new session needs to know of an earlier one, picked from its records.
import { filesEdited } from '../../archive/artefacts/changes.ts';
import { wholeConversation, type HistoryEntry, type OpenSession } from '../../archive/open.ts';
import { changedFiles, wholePath } from '../../archive/work.ts';
import { planOf, type TodoItem, type TodoStatus } from '../../model/actions.ts';
import { routes } from '../../model/routes.ts';
import type { Item, ToolCall } from '../../model/transcript.ts';
import { promptText } from '../../transcript/title.ts';
import { distinct } from '../../util/collections.ts';
import { pathFrom } from '../../util/paths.ts';
import { presentCall } from '../calls/present.ts';

export interface Quoted {
  text: string;
  route: string;
}

export interface BriefFacts {
  prompts: Quoted[];
  /** The latest plan or compaction summary. */
  standing: (Quoted & { heading: string }) | undefined;
  todos: string[];
  files: string[];
  closing: Quoted | undefined;
}

function quoted({ item, session }: HistoryEntry, text: string): Quoted {
  return { text, route: `${routes.session(session)}#${item.anchor}` };
}

function standingOf(item: Item): { heading: string; text: string } | undefined {
  if (item.kind === 'notice' && item.notice === 'summary')
    return { heading: 'Latest summary', text: item.text };
  if (item.kind === 'prompt' && item.isPlan) return { heading: 'Latest plan', text: item.text };
  const text = item.kind === 'call' ? planOf(item.action) : undefined;
  if (item.kind !== 'call' || !text) return undefined;
  const { outcome, status } = presentCall(item.action, null);
  const verdict = status === 'ok' ? outcome : status;
  return { heading: `Latest plan${verdict ? ` (${verdict})` : ''}`, text };
}

/** The latest whole list, and then the to-dos that were added and changed one by one. */
function openTodos(calls: ToolCall[]): string[] {
  let list: TodoItem[] = [];
  const added = new Map<string | undefined, { text?: string; status: TodoStatus | 'dropped' }>();
  for (const { action, uuid } of calls) {
    if (action.kind !== 'todo' || action.status !== 'ok') continue;
    const { change } = action;
    if (change.type === 'replace') list = change.items;
    else if (change.type === 'add')
      added.set(change.id ?? uuid, { text: change.text, status: 'pending' });
    else {
      const todo = added.get(change.id);
      if (todo)
        added.set(change.id, {
          text: change.text ?? todo.text,
          status: change.status ?? todo.status,
        });
    }
  }
  return [...list, ...added.values()].flatMap(({ text, status }) => {
    if (text === undefined) return [];
    if (status === 'active') return `${text} (in progress)`;
    return status === 'pending' ? text : [];
  });
}

export function briefFactsOf(open: OpenSession): BriefFacts {
  const { directory, work } = open.session;
  const live = wholeConversation(open).filter(({ abandoned }) => !abandoned);
  const calls = live.flatMap(({ item }) => (item.kind === 'call' ? item : []));
  const edited = calls.flatMap(({ action }) => filesEdited(action));
  const paths = [
    ...edited.map(({ path }) => wholePath(directory, path)),
    ...changedFiles(work).map(({ path }) => path),
  ];
  return {
    prompts: live.flatMap((said) => {
      const { item } = said;
      if (item.kind !== 'prompt') return [];
      return quoted(said, promptText(item).trim() || '(An image)');
    }),
    standing: live
      .flatMap((said) => {
        const found = standingOf(said.item);
        return found ? { ...found, ...quoted(said, found.text) } : [];
      })
      .at(-1),
    todos: openTodos(calls),
    files: distinct(paths).map((path) => pathFrom(directory, path)),
    closing: live
      .flatMap((said) => (said.item.kind === 'reply' ? quoted(said, said.item.text) : []))
      .at(-1),
  };
}

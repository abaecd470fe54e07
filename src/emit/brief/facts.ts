// What a new session needs to know of an earlier one, picked from its records.
import { editedPath } from '../../archive/artefacts/changes.ts';
import { wholeConversation, type HistoryEntry } from '../../archive/conversation.ts';
import type { OpenSession } from '../../archive/open.ts';
import { changedFiles, wholePath } from '../../archive/work.ts';
import { handsOverPlan } from '../../model/records.ts';
import { routes } from '../../model/routes.ts';
import { planOf } from '../../transcript/calls/plan.ts';
import { statusOf } from '../../transcript/calls/status.ts';
import { promptText } from '../../transcript/title.ts';
import type { Item, ToolCall } from '../../transcript/types.ts';
import { distinct } from '../../util/collections.ts';
import { asArray, asObject, asString, type Json } from '../../util/json.ts';
import { pathFrom } from '../../util/paths.ts';
import { presentTool } from '../tools/present.ts';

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
  if (item.kind === 'prompt' && handsOverPlan(item.text))
    return { heading: 'Latest plan', text: item.text };
  const text = item.kind === 'call' ? planOf(item) : undefined;
  if (item.kind !== 'call' || !text) return undefined;
  const { outcome, status } = presentTool(item, { directory: null });
  const verdict = status === 'ok' ? outcome : status;
  return { heading: `Latest plan${verdict ? ` (${verdict})` : ''}`, text };
}

/** TodoWrite replaces its whole list. Tasks are made and changed one by one. */
function openTodos(calls: ToolCall[]): string[] {
  const done = calls.filter((call) => statusOf(call) === 'ok');
  const tasks = new Map<string, { content: Json | undefined; status: Json | undefined }>();
  for (const { name, input, result, uuid } of done) {
    if (name === 'TaskCreate') {
      const id = /^Task #(\w+)/.exec(result?.text ?? '')?.[1] ?? uuid;
      tasks.set(id, { content: input.subject, status: 'pending' });
    } else if (name === 'TaskUpdate') {
      const task = tasks.get(asString(input.taskId) ?? JSON.stringify(input.taskId));
      if (!task) continue;
      task.content = input.subject ?? task.content;
      task.status = input.status ?? task.status;
    }
  }
  const list = asArray(done.findLast(({ name }) => name === 'TodoWrite')?.input.todos);
  return [...list.map(asObject), ...tasks.values()].flatMap(({ content, status }) => {
    if (typeof content !== 'string') return [];
    if (status === 'in_progress') return `${content} (in progress)`;
    return status === 'pending' ? content : [];
  });
}

export function briefFactsOf(open: OpenSession): BriefFacts {
  const { directory, work } = open.session;
  const live = wholeConversation(open).filter(({ abandoned }) => !abandoned);
  const calls = live.flatMap(({ item }) => (item.kind === 'call' ? item : []));
  const edited = calls.flatMap((call) => editedPath(call) ?? []);
  const paths = [
    ...edited.map((path) => wholePath(directory, path)),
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

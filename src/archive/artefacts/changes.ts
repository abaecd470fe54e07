// The calls that changed each document, in the order that they took effect.
import { posix } from 'node:path';
import { changesMade, planOf, type Action, type FileChange } from '../../model/actions.ts';
import type { MessageAddress } from '../../model/routes.ts';
import type { Item, Thread, ToolCall, Transcript } from '../../model/transcript.ts';
import { everyThread } from '../../transcript/transcript.ts';
import { append, compare, distinct } from '../../util/collections.ts';
import { hash } from '../../util/ids.ts';
import { wholePath } from '../work.ts';

export interface DocumentChange {
  call: ToolCall;
  /** Undefined for a plan that was proposed, and for a read. */
  file: FileChange | undefined;
  /** Set, in place of `file`, for a call that changed nothing but showed the whole file. */
  read?: { path: string; text: string };
  address: MessageAddress;
  /** When the change took effect, but never earlier than the previous change in its thread. */
  clock: string;
  /** The abandoned branch that it was made on. */
  branch: string | undefined;
  isInherited: boolean;
}

/** The made-up folder for plans that have no file. */
export const PLANS = '~plans';

export function isPlanFile(file: string): boolean {
  return file.startsWith(`${PLANS}/`) || /(?:^|\/)\.claude\/plans\/[^/]+$/.test(file);
}

/** The files that a call wrote or edited. If the call is missing, its result can still name one. */
export function filesEdited(action: Action): FileChange[] {
  const lone = action.kind === 'other' && action.status === 'ok' ? action.change : undefined;
  const files = lone?.path ? [lone] : changesMade(action);
  return files.filter(({ edit }) => edit.type === 'write' || edit.type === 'replace');
}

function wholeFileRead(action: Action): DocumentChange['read'] {
  if (action.kind !== 'read' || !action.path || action.text === undefined) return undefined;
  return { path: action.path, text: action.text };
}

export function byClock(changes: DocumentChange[]): DocumentChange[] {
  return changes.toSorted((a, b) => compare(a.clock, b.clock));
}

export function changesOf(
  transcript: Transcript,
  addresses: Map<Item, MessageAddress>,
  isBorrowed: (call: ToolCall, thread: Thread) => boolean,
): DocumentChange[] {
  const changes: DocumentChange[] = [];
  const branchOfSubagent = new Map<string | undefined, string | undefined>();
  for (const thread of everyThread(transcript)) {
    let clock = '';
    for (const { items, abandoned } of thread.turns) {
      const branch = abandoned?.branch ?? branchOfSubagent.get(thread.agent);
      for (const call of items) {
        if (call.kind !== 'call') continue;
        for (const agent of call.subagents) branchOfSubagent.set(agent, branch);
        const address = addresses.get(call);
        const files = planOf(call.action) === undefined ? filesEdited(call.action) : [undefined];
        const read = wholeFileRead(call.action);
        if (!address || (files.length === 0 && !read)) continue;
        const time = call.result?.time ?? call.time ?? '';
        if (time > clock) clock = time;
        const isInherited = isBorrowed(call, thread);
        const change = { call, address, clock, branch, isInherited };
        for (const file of files) changes.push({ ...change, file });
        if (read) changes.push({ ...change, file: undefined, read });
      }
    }
  }
  return byClock(changes);
}

/** One name for a file, however it was spelt. */
function fileNamed(directory: string | null, recorded: string): string {
  const whole = wholePath(directory, recorded);
  const plain = posix.normalize(whole);
  // Above `~` or a drive there is no telling where `..` leads.
  const root = /^(?:~|[A-Z]:)\//.exec(whole)?.[0] ?? '';
  return plain.startsWith(root) ? plain : whole;
}

/** Groups changes by whole path. Plans count as revisions of one document until one is approved. */
export function byDocument(
  changes: DocumentChange[],
  directory: string | null,
): Map<string, DocumentChange[]> {
  const documents = new Map<string, DocumentChange[]>();
  const openPlans = new Map<string | undefined, string>();
  // A file that was only read is no document, so its latest read waits for a change.
  const waiting = new Map<string, DocumentChange>();
  for (const change of changes) {
    const { call, address } = change;
    if (change.read) {
      const file = fileNamed(directory, change.read.path);
      if (documents.has(file)) append(documents, file, change);
      else waiting.set(file, change);
    } else if (change.file) {
      const file = fileNamed(directory, change.file.path);
      if (!documents.has(file)) documents.set(file, distinct([waiting.get(file)]));
      append(documents, file, change);
      if (isPlanFile(file)) openPlans.set(address.agent, file);
    } else {
      const file = openPlans.get(address.agent) ?? `${PLANS}/${hash(call.id ?? call.uuid, 8)}.md`;
      append(documents, file, change);
      if (call.action.status === 'ok') openPlans.delete(address.agent);
      else openPlans.set(address.agent, file);
    }
  }
  return documents;
}

// The calls that changed each document, in the order that they took effect.
import { posix } from 'node:path';
import { EDITING_TOOLS } from '../../model/edits.ts';
import type { MessageAddress } from '../../model/routes.ts';
import { filePathOf } from '../../transcript/calls/files.ts';
import { planOf } from '../../transcript/calls/plan.ts';
import { statusOf } from '../../transcript/calls/status.ts';
import { everyThread } from '../../transcript/transcript.ts';
import type { Item, Thread, ToolCall, Transcript } from '../../transcript/types.ts';
import { append, compare } from '../../util/collections.ts';
import { hash } from '../../util/ids.ts';
import { asString } from '../../util/json.ts';
import { wholePath } from '../work.ts';

export interface Change {
  call: ToolCall;
  address: MessageAddress;
  /** When it took effect, and never earlier than the change before it in its thread. */
  clock: string;
  /** The abandoned branch that it was made on. */
  branch: string | undefined;
  isInherited: boolean;
}

/** Where plans that have no file are put. */
export const PLANS = '~plans';

export function isPlanFile(file: string): boolean {
  return file.startsWith(`${PLANS}/`) || /(?:^|\/)\.claude\/plans\/[^/]+$/.test(file);
}

/** The file that a call changed. Where the call's own record is missing, its result still tells. */
export function editedPath(call: ToolCall): string | undefined {
  if (statusOf(call) !== 'ok') return undefined;
  if (EDITING_TOOLS.has(call.name)) return filePathOf(call);
  const { filePath, structuredPatch } = call.result?.twin ?? {};
  return call.name === '' && structuredPatch ? asString(filePath) : undefined;
}

export function byClock(changes: Change[]): Change[] {
  return changes.toSorted((a, b) => compare(a.clock, b.clock));
}

export function changesOf(
  transcript: Transcript,
  addresses: Map<Item, MessageAddress>,
  isInherited: (call: ToolCall, thread: Thread) => boolean,
): Change[] {
  const changes: Change[] = [];
  const branchOfAgent = new Map<string | undefined, string | undefined>();
  for (const thread of everyThread(transcript)) {
    let clock = '';
    for (const { items, abandoned } of thread.turns) {
      const branch = abandoned?.branch ?? branchOfAgent.get(thread.agent);
      for (const call of items) {
        if (call.kind !== 'call') continue;
        for (const agent of call.agents) branchOfAgent.set(agent, branch);
        const address = addresses.get(call);
        if (!address || (editedPath(call) ?? planOf(call)) === undefined) continue;
        const time = call.result?.time ?? call.time ?? '';
        if (time > clock) clock = time;
        changes.push({ call, address, clock, branch, isInherited: isInherited(call, thread) });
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

/** By whole path, the first written first. A plan is revised until it is approved. */
export function byDocument(changes: Change[], directory: string | null): Map<string, Change[]> {
  const documents = new Map<string, Change[]>();
  const openPlans = new Map<string | undefined, string>();
  for (const change of changes) {
    const { call, address } = change;
    const recorded = editedPath(call);
    if (recorded !== undefined) {
      const file = fileNamed(directory, recorded);
      append(documents, file, change);
      if (isPlanFile(file)) openPlans.set(address.agent, file);
    } else {
      const file = openPlans.get(address.agent) ?? `${PLANS}/${hash(call.id ?? call.uuid, 8)}.md`;
      append(documents, file, change);
      if (statusOf(call) === 'ok') openPlans.delete(address.agent);
      else openPlans.set(address.agent, file);
    }
  }
  return documents;
}

// A session's entries as a tree, each with a key that outlasts a fork and a migration.
import { hashValue } from '../../util/ids.ts';
import { asObject, type Json, type JsonObject } from '../../util/json.ts';
import { numberer } from '../compose.ts';
import { toIsoTime } from '../pick.ts';

export interface TreeNode {
  entry: JsonObject;
  key: string;
  /** When it was first written. The oldest forks gave their copies new times, but not their messages. */
  time: string | undefined;
  parent: TreeNode | undefined;
  children: number;
  /** Tells its conversation from others, and is the same in a fork. */
  origin: string | undefined;
}

/** No person changes two settings as fast as this. */
const AT_ONCE_MS = 100;

/**
 * Newer versions open a session by noting its model and thinking level. The random id of the first
 * tells apart even sessions that a script began at one moment, with one prompt.
 */
function openingOf([first, second]: JsonObject[]): string | undefined {
  if (first?.type !== 'model_change' || second?.type !== 'thinking_level_change') return undefined;
  const [start = '', end = ''] = [first.timestamp, second.timestamp].map(toIsoTime);
  const isOpening = Date.parse(end) - Date.parse(start) < AT_ONCE_MS;
  return isOpening ? hashValue([first.id, start]) : undefined;
}

/**
 * Ids cannot serve as keys: they are short, version 1 has none, and pi makes some up when it rewrites
 * such a file. So an entry is known by its time and what it says.
 */
export function treeOf(entries: JsonObject[]): TreeNode[] {
  const byId = new Map<Json | undefined, TreeNode>();
  const numbered = numberer();
  let previous: TreeNode | undefined;
  return entries.map((entry) => {
    const message = asObject(entry.message);
    const time = toIsoTime(message.timestamp) ?? toIsoTime(entry.timestamp);
    const words = message.content ?? message.command ?? entry.summary ?? entry.content;
    const mark = hashValue([entry.type, time, message.toolCallId, words]);
    // With no known parent, as in version 1 or after a damaged line, it follows the last entry.
    const parent = entry.parentId === null ? undefined : (byId.get(entry.parentId) ?? previous);
    const inherited = previous ? parent?.origin : openingOf(entries);
    const origin = inherited ?? (entry.type === 'message' ? mark : undefined);
    const key = numbered(`${origin ?? ''}/${mark}`);
    if (parent) parent.children += 1;
    previous = { entry, key, time, parent, children: 0, origin };
    if (entry.id) byId.set(entry.id, previous);
    return previous;
  });
}

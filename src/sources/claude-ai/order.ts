// A claude.ai conversation lists its messages in any order, with edits and retries among them.
import { compare, DisjointSets, groupBy, runsOf } from '../../util/collections.ts';
import { asObjects, type JsonObject } from '../../util/json.ts';
import { uuidIn } from '../compose.ts';
import { toIsoTime } from '../pick.ts';

const ROOT = '00000000-0000-4000-8000-000000000000';

export interface Node {
  entry: JsonObject;
  uuid: string;
  time: number;
  parent?: Node | undefined;
  /** The index of the latest message at or below this one. The app's current message beats all. */
  recency: number;
}

const isPrompt = (node: Node | undefined) => node?.entry.sender === 'human';

function listed(chat: JsonObject, scope: string): Node[] {
  const nodes = new Map<string, Node>();
  let previous: Node | undefined;
  asObjects(chat.chat_messages).forEach((entry, at) => {
    const uuid = uuidIn(scope, entry.uuid ?? at);
    if (nodes.has(uuid)) return;
    const [own, before] = [Date.parse(toIsoTime(entry.created_at) ?? ''), previous?.time ?? 0];
    // A reply can be dated a moment before its prompt. It stays after it, as does one with no date.
    const isEarly = isPrompt(previous) && entry.sender !== 'human' && before - own < 1000;
    const time = Number.isNaN(own) ? before : isEarly ? Math.max(own, before) : own;
    previous = { entry, uuid, time, recency: 0 };
    nodes.set(uuid, previous);
  });
  return [...nodes.values()];
}

/** A prompt and its reply can have the same time, and then the reply may be listed first. */
function inTimeOrder(nodes: Node[]): Node[] {
  const ordered: Node[] = [];
  const sorted = nodes.toSorted((a, b) => compare(a.time, b.time));
  for (const tied of runsOf(sorted, ({ time }) => time)) {
    const isBackwards = !isPrompt(ordered.at(-1)) && !isPrompt(tied[0]) && isPrompt(tied.at(-1));
    for (const node of isBackwards && tied[0].time > 0 ? tied.reverse() : tied) ordered.push(node);
  }
  return ordered;
}

/** A message follows the parent that it names, or else the one before it. No link closes a cycle. */
function link(nodes: Node[], scope: string): void {
  const byUuid = new Map(nodes.map((node) => [node.uuid, node]));
  const trees = new DisjointSets();
  const attach = (node: Node, parent: Node | undefined) => {
    if (node.parent ?? node.entry.parent_message_uuid === ROOT) return;
    if (parent && trees.join(node.uuid, parent.uuid)) node.parent = parent;
  };
  for (const node of nodes) attach(node, byUuid.get(uuidIn(scope, node.entry.parent_message_uuid)));
  nodes.forEach((node, at) => attach(node, nodes[at - 1]));
}

/** Parents come before their children, and of siblings the most recent comes last. */
function depthFirst(nodes: Node[]): Node[] {
  const latestFirst = nodes.toSorted((a, b) => b.recency - a.recency);
  const children = groupBy(latestFirst, ({ parent }) => parent);
  const ordered: Node[] = [];
  const waiting = children.get(undefined) ?? [];
  for (let node; (node = waiting.pop());) {
    ordered.push(node);
    for (const child of children.get(node) ?? []) waiting.push(child);
  }
  return ordered;
}

/** Gives each branch whole, and the live one last. */
export function inReadingOrder(chat: JsonObject, scope: string): Node[] {
  const nodes = inTimeOrder(listed(chat, scope));
  link(nodes, scope);
  nodes.forEach((node, at) => {
    const isLive = !!node.entry.uuid && node.entry.uuid === chat.current_leaf_message_uuid;
    node.recency = isLive ? Number.MAX_SAFE_INTEGER : at;
  });
  for (const { parent, recency } of depthFirst(nodes).reverse())
    if (parent) parent.recency = Math.max(parent.recency, recency);
  return depthFirst(nodes);
}

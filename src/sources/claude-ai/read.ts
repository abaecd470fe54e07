// claude.ai's export, zipped or not, and a conversation saved from its web app.
import { groupBy, runsOf } from '../../util/collections.ts';
import { derivedUuid } from '../../util/ids.ts';
import { asObjects, asString, type JsonObject } from '../../util/json.ts';
import { message, title, uuidIn } from '../compose.ts';
import { headOf, objectsIn } from '../documents.ts';
import { toIsoTime } from '../pick.ts';
import { emptySession, type Format, type SourceSession } from '../source.ts';
import { Artifacts, untagged } from './artifacts.ts';
import { isZip, zippedConversations } from './zip.ts';

const NAME = 'claude-ai';

interface Node {
  said: JsonObject;
  uuid: string;
  parent: Node | undefined;
  /** Of the latest message at or below it. The one that the app shows counts as the very latest. */
  recency: number;
}

/** Edits and retries are siblings in one list. This gives each branch whole, and the live one last. */
function inReadingOrder(chat: JsonObject, scope: string): Node[] {
  const nodes = new Map<string, Node>();
  let previous: Node | undefined;
  asObjects(chat.chat_messages).forEach((said, at) => {
    const uuid = uuidIn(scope, said.uuid ?? at);
    if (nodes.has(uuid)) return;
    const { parent_message_uuid: named } = said;
    const isRoot = named === '00000000-0000-4000-8000-000000000000';
    const parent = isRoot ? undefined : (nodes.get(uuidIn(scope, named)) ?? previous);
    const isLive = !!said.uuid && said.uuid === chat.current_leaf_message_uuid;
    previous = { said, uuid, parent, recency: isLive ? Number.MAX_SAFE_INTEGER : at };
    nodes.set(uuid, previous);
  });
  for (const { parent, recency } of [...nodes.values()].reverse())
    if (parent) parent.recency = Math.max(parent.recency, recency);

  const latestFirst = [...nodes.values()].sort((a, b) => b.recency - a.recency);
  const children = groupBy(latestFirst, ({ parent }) => parent);
  const ordered: Node[] = [];
  const waiting = children.get(undefined) ?? [];
  for (let node; (node = waiting.pop());) {
    ordered.push(node);
    for (const child of children.get(node) ?? []) waiting.push(child);
  }
  return ordered;
}

function attachedTo({ attachments, files }: JsonObject): JsonObject[] {
  return [...asObjects(attachments), ...asObjects(files)].map((file) => ({
    type: 'document',
    title: file.file_name === '' ? 'pasted text' : file.file_name,
    source: { type: 'text', data: file.extracted_content },
  }));
}

/** A reply holds its own tool results, whose ids can be null, so they are paired by order. */
function pairedBlocks({ said, uuid }: Node, artifacts: Artifacts): JsonObject[] {
  const given = asObjects(said.content);
  const unanswered: { own: unknown; id: string }[] = [];
  return (given.length > 0 ? given : [{ type: 'text', text: said.text }])
    .filter(({ type }) => type !== 'token_budget')
    .flatMap((block): JsonObject[] => {
      if (block.type === 'voice_note') return [{ type: 'text', text: block.text }];
      const isReplyText = block.type === 'text' && said.sender !== 'human';
      return isReplyText ? untagged(asString(block.text) ?? '') : [block];
    })
    .map((block, at) => {
      if (block.type === 'tool_result') {
        const named = unanswered.findIndex(({ own }) => own === block.tool_use_id);
        return { ...block, tool_use_id: unanswered.splice(Math.max(named, 0), 1)[0]?.id };
      }
      if (block.type !== 'tool_use') return block;
      const id = derivedUuid(`${uuid}/call/${at}`);
      unanswered.push({ own: block.id, id });
      return artifacts.asEdit({ ...block, id });
    });
}

function readChat(chat: JsonObject): SourceSession {
  const session = emptySession(uuidIn(NAME, chat.uuid ?? chat.created_at), NAME);
  const artifacts = new Artifacts();
  const lastRecordOf = new Map<Node | undefined, string>();
  session.main = title(chat.name);
  for (const node of inReadingOrder(chat, session.id)) {
    const isHuman = node.said.sender === 'human';
    const blocks = [...pairedBlocks(node, artifacts), ...attachedTo(node.said)];
    const runs: JsonObject[][] = runsOf(blocks, ({ type }) => type === 'tool_result');
    (runs.length > 0 ? runs : [[]]).forEach((run, at) => {
      const isReply = !isHuman && run[0]?.type !== 'tool_result';
      const uuid = at === 0 ? node.uuid : derivedUuid(`${node.uuid}/${at}`);
      session.main.push(
        message(isReply ? 'assistant' : 'user', run, session, {
          uuid,
          parentUuid: lastRecordOf.get(at === 0 ? node.parent : node),
          timestamp: toIsoTime(node.said.created_at),
          opensReply: (isReply && at === 0) || undefined,
          model: isReply ? asString(chat.model) : undefined,
        }),
      );
      lastRecordOf.set(node, uuid);
    });
  }
  return session;
}

export const claudeAi: Format = {
  name: NAME,
  label: 'claude.ai',
  recognises: (object) => 'chat_messages' in object,
  async *read({ files }, { warn }) {
    for (const path of files) {
      const chats = isZip(headOf(path)) ? zippedConversations(path, warn) : objectsIn(path, warn);
      for await (const chat of chats) yield readChat(chat);
    }
  },
};

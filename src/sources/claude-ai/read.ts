// claude.ai's export, zipped or not, and a conversation saved from its web app.
import { runsOf } from '../../util/collections.ts';
import { derivedUuid } from '../../util/ids.ts';
import { asObjects, asString, type JsonObject } from '../../util/json.ts';
import { Artifacts, untagged } from './artifacts.ts';
import { isManifest, manifestAdvice } from './manifest.ts';
import { inReadingOrder, type Node } from './order.ts';
import { message, title, uuidIn } from '../compose.ts';
import { headOf, objectsIn } from '../documents.ts';
import { toIsoTime } from '../pick.ts';
import { emptySession, type Format, type SourceSession } from '../source.ts';
import { isZip, zippedConversations } from './zip.ts';

const NAME = 'claude-ai';

function attachedTo({ attachments, files }: JsonObject): JsonObject[] {
  return [...asObjects(attachments), ...asObjects(files)].map((file) => ({
    type: 'document',
    title: file.file_name === '' ? 'pasted text' : file.file_name,
    source: { type: 'text', data: file.extracted_content },
  }));
}

/** A reply holds its own tool results, whose ids can be null, so they are paired by order. */
function pairedBlocks({ entry, uuid }: Node, artifacts: Artifacts): JsonObject[] {
  const given = asObjects(entry.content);
  const unanswered: { own: unknown; id: string }[] = [];
  return (given.length > 0 ? given : [{ type: 'text', text: entry.text }])
    .filter(({ type }) => type !== 'token_budget')
    .flatMap((block): JsonObject[] => {
      if (block.type === 'voice_note') return [{ type: 'text', text: block.text }];
      const isReplyText = block.type === 'text' && entry.sender !== 'human';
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

/** What claude.ai adds to a prompt unseen, such as its memory of the user. It is never stored. */
export function isInjected(block: JsonObject): boolean {
  return block.type === 'injected_prompt_block';
}

function readChat(chat: JsonObject): SourceSession {
  const session = emptySession(uuidIn(NAME, chat.uuid ?? chat.created_at), NAME);
  const artifacts = new Artifacts();
  const lastRecordOf = new Map<Node | undefined, string>();
  session.main = title(chat.name);
  for (const node of inReadingOrder(chat, session.id)) {
    const isHuman = node.entry.sender === 'human';
    const blocks = [...pairedBlocks(node, artifacts), ...attachedTo(node.entry)];
    const runs: JsonObject[][] = runsOf(blocks, ({ type }) => type === 'tool_result');
    (runs.length > 0 ? runs : [[]]).forEach((run, at) => {
      const isReply = !isHuman && run[0]?.type !== 'tool_result';
      const uuid = at === 0 ? node.uuid : derivedUuid(`${node.uuid}/${at}`);
      // Dropped only now, because ids are derived from the positions of blocks.
      const said = run.filter((block) => !isInjected(block));
      session.main.push(
        message(isReply ? 'assistant' : 'user', said, session, {
          uuid,
          parentUuid: lastRecordOf.get(at === 0 ? node.parent : node),
          timestamp: toIsoTime(node.entry.created_at),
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
  recognises: (object) => 'chat_messages' in object || isManifest(object),
  async *read({ files }, { warn }) {
    for (const path of files) {
      const chats = isZip(headOf(path)) ? zippedConversations(path, warn) : objectsIn(path, warn);
      for await (const chat of chats) {
        if (isManifest(chat)) warn(manifestAdvice(path, chat));
        else yield readChat(chat);
      }
    }
  },
};

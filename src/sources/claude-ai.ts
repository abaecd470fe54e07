// claude.ai's export, zipped or not, and a conversation saved from its web app.
import { statSync } from 'node:fs';
import { editCall, writeCall } from '../agents/claude-code/edits.ts';
import { runsOf } from '../util/collections.ts';
import { derivedUuid } from '../util/ids.ts';
import { asObject, asObjects, asString, type JsonObject } from '../util/json.ts';
import { isManifest, manifestAdvice } from './claude-ai-manifest.ts';
import { inReadingOrder, type Node } from './claude-ai-order.ts';
import { message, title, uuidIn } from './compose.ts';
import {
  describeDamage,
  HEAD_BYTES,
  headOf,
  objectsIn,
  ObjectStream,
  OverLimit,
} from './documents.ts';
import type { Warn } from './jsonl.ts';
import { toIsoTime } from './pick.ts';
import { emptySession, type Format, type SourceSession } from './source.ts';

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

// claude.ai has made documents in three ways. Each becomes an ordinary Write or Edit call.

const EXTENSIONS = new Map<unknown, string>([
  ['text/markdown', 'md'],
  ['text/html', 'html'],
  ['image/svg+xml', 'svg'],
  ['application/vnd.ant.mermaid', 'mmd'],
  ['application/vnd.ant.react', 'jsx'],
  ['python', 'py'],
  ['javascript', 'js'],
  ['typescript', 'ts'],
]);

/** One conversation's artifacts. An update names its artifact, but not its type. */
class Artifacts {
  private readonly paths = new Map<string, string>();

  private pathOf({ id, type, language }: JsonObject): string {
    const name = asString(id) ?? 'artifact';
    const extension = EXTENSIONS.get(type) ?? EXTENSIONS.get(language) ?? 'txt';
    const path = this.paths.get(name) ?? `${name}.${extension}`;
    this.paths.set(name, path);
    return path;
  }

  /** A call that makes or edits a document, as a Write or an Edit. Other calls are left alone. */
  asEdit(call: JsonObject): JsonObject {
    const input = asObject(call.input);
    const isArtifact = call.name === 'artifacts';
    if (!isArtifact && call.name !== 'create_file' && call.name !== 'str_replace') return call;
    const path = isArtifact
      ? this.pathOf(input)
      : asString(input.path)?.replace(/^\/mnt\/user-data\/outputs\//, '');
    const { content = input.file_text, old_str: before, new_str: after = '' } = input;
    if (typeof before === 'string') return { ...call, ...editCall(path, before, after) };
    return content === undefined ? call : { ...call, ...writeCall(path, content) };
  }
}

/** In 2024, artifacts and the thoughts before them were tags in a reply's text. */
function untagged(text: string): JsonObject[] {
  const blocks: JsonObject[] = [];
  const opening = /<(antArtifact|antThinking)\b([^<>]{0,1000})>/g;
  let start = 0;
  for (let match; (match = opening.exec(text));) {
    const [, tag = '', attributes = ''] = match;
    const end = text.indexOf(`</${tag}>`, opening.lastIndex);
    if (end === -1) break;
    const content = text.slice(opening.lastIndex, end).replace(/^\n/, '');
    const named = (name: string) => new RegExp(`\\b${name}="([^"]*)"`).exec(attributes)?.[1];
    const input = {
      id: named('identifier'),
      type: named('type'),
      language: named('language'),
      content,
    };
    blocks.push({ type: 'text', text: text.slice(start, match.index) });
    if (tag === 'antThinking') blocks.push({ type: 'thinking', thinking: content });
    else blocks.push({ type: 'tool_use', name: 'artifacts', input }, { type: 'tool_result' });
    start = opening.lastIndex = end + tag.length + 3;
  }
  blocks.push({ type: 'text', text: text.slice(start) });
  return blocks.filter((block) => asString(block.text)?.trim() !== '');
}

// Only the conversations are unpacked, and only in memory: no name in a zip is ever used as a path.

const MAX_BYTES = 2 * 1024 ** 3;
const CONVERSATIONS = /(?:^|\/)conversations[\w-]*\.json$/;

function isZip(head: string): boolean {
  return head.startsWith('PK\x03\x04');
}

/** A zip lists its files at its end. */
export function isZippedExport(path: string, head: string): boolean {
  if (!isZip(head)) return false;
  const tail = headOf(path, Math.max(0, statSync(path).size - HEAD_BYTES));
  return /conversations[\w-]{0,40}\.json/.test(head + tail);
}

/** Damage gives a warning, and the rest of the zip is skipped. */
async function* zippedConversations(path: string, warn: Warn): AsyncGenerator<JsonObject> {
  const { openPromise } = await import('yauzl');
  const ready: JsonObject[] = [];
  let unpacked = 0;
  try {
    // If it decoded names, yauzl would refuse a whole zip for one name that is unsafe as a path.
    const zip = await openPromise(path, { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      if (!CONVERSATIONS.test(entry.fileNameRaw.toString())) continue;
      // yauzl stops an entry that outgrows the size it declares.
      unpacked += entry.uncompressedSize;
      if (unpacked > MAX_BYTES) throw new OverLimit('unpacks to over 2 GB');

      const stream = new ObjectStream(true, (object) => ready.push(object));
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        stream.write(chunk as Buffer);
        yield* ready.splice(0);
      }
      stream.end();
    }
  } catch (error) {
    warn(describeDamage(path, error));
  }
  yield* ready;
}

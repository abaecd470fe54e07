// Writes other formats' messages as records in the store's shapes, and gives them ids.
import { basename } from 'node:path';
import { keyOf, type StoredRecord } from '../model/records.ts';
import { count, type Counts } from '../util/collections.ts';
import { derivedUuid, isUuid } from '../util/ids.ts';
import { asNumber, asString, parseJson, type Json, type JsonObject } from '../util/json.ts';
import { objectsIn } from './documents.ts';
import { isTooDeep } from './jsonl.ts';
import { keepContent, type BlockFiles } from './pick.ts';
import type { ReadReport, SourceGroup, SourceSession } from './source.ts';

/** A parent uuid that no record has. A record with an unknown parent follows the record before it. */
export const PREVIOUS = '00000000-0000-0000-0000-000000000000';

/** A format's own id if that is a uuid. Other ids may not be unique, so are hashed with `scope`. */
export function uuidIn(scope: string, id: Json | undefined): string {
  return typeof id === 'string' && isUuid(id) ? id : derivedUuid(JSON.stringify([scope, id]));
}

/** Gives a function that makes keys distinct by counting each name: `name/1`, then `name/2`. */
export function numberer(): (name: string) => string {
  const counts: Counts = new Map();
  return (name) => {
    count(counts, name);
    return `${name}/${counts.get(name) ?? 1}`;
  };
}

export function message(
  type: 'user' | 'assistant',
  content: Json | undefined,
  files: BlockFiles,
  { model, usage, ...rest }: Partial<StoredRecord> & { model?: string; usage?: JsonObject } = {},
): StoredRecord {
  const kept = keepContent(content, files);
  return { type, parentUuid: PREVIOUS, ...rest, message: { model, usage, content: kept } };
}

/** Something that nobody in the conversation said, such as a system prompt. */
export function remark(description: string, content = ''): StoredRecord {
  return { type: 'system', subtype: 'remark', description, content };
}

/** Opens a subagent's records. `toolUseId` is the call that started it. */
export function subagentMeta(
  fields: Pick<StoredRecord, 'agentType' | 'description' | 'toolUseId' | 'parentAgentId' | 'runId'>,
): StoredRecord {
  return { type: 'agent-meta', key: 'agent-meta', ...fields };
}

export function title(text: Json | undefined): StoredRecord[] {
  const aiTitle = asString(text);
  return aiTitle ? [{ type: 'ai-title', key: 'ai-title/start/1', aiTitle }] : [];
}

/** Most frameworks keep a call's arguments as a string of JSON. */
export function callBlock(id: Json | undefined, name: Json | undefined, given?: Json): JsonObject {
  const input = typeof given === 'string' ? (parseArguments(given) ?? given) : given;
  return { type: 'tool_use', id, name, input };
}

/** Text that is nested absurdly deep stays text, since our walks over a record recurse. */
export function parseArguments(text: string): Json | undefined {
  const parsed = parseJson(text);
  return isTooDeep(parsed) ? undefined : parsed;
}

export function resultBlock(id: Json | undefined, content?: Json, isError?: Json): JsonObject {
  const isPlain = typeof content === 'string' || Array.isArray(content) || !content;
  const shown = isPlain ? content : JSON.stringify(content, null, 2);
  return { type: 'tool_result', tool_use_id: id, content: shown, is_error: isError };
}

/** Undefined where nothing was counted, which some formats write as zeros. */
export function tokens(input: Json | undefined, output: Json | undefined): JsonObject | undefined {
  const usage = { input_tokens: asNumber(input) ?? 0, output_tokens: asNumber(output) ?? 0 };
  return usage.input_tokens + usage.output_tokens > 0 ? usage : undefined;
}

// Some formats have no ids. Such a history is identified by its file's name and by its messages.

/** Each file's histories. Messages that are in no wrapper object together make up one history. */
export function* historiesIn(
  { files }: SourceGroup,
  report: ReadReport,
  isMessage: (object: JsonObject) => boolean,
): Generator<{ name: string; history: JsonObject }> {
  for (const path of files) {
    const name = basename(path);
    const messages: JsonObject[] = [];
    for (const object of objectsIn(path, report.warn)) {
      if (isMessage(object)) messages.push(object);
      else yield { name, history: object };
    }
    if (messages.length > 0) yield { name, history: { messages } };
  }
}

/** A symbol, so that it is copied with its record and never stored. */
const HASHED = Symbol('the content that ids are made from');

function contentOf(record: StoredRecord & { [HASHED]?: string }): string {
  const { type, speaker, message, content } = record;
  return record[HASHED] ?? JSON.stringify([type, speaker, message?.content ?? content]);
}

/** Gives a record the ids of a plainer reading of its message, so that no stored address changes. */
export function withIdsOf(plain: StoredRecord, record: StoredRecord): StoredRecord {
  return Object.assign(record, { [HASHED]: contentOf(plain) });
}

/** Each uuid hashes all earlier messages, so two histories share uuids only as far as they agree. */
export function chained(seed: string, records: StoredRecord[]): StoredRecord[] {
  let uuid = seed;
  return records.map((record) => {
    if (record.key !== undefined) return record;
    uuid = derivedUuid(uuid + contentOf(record));
    return { ...record, uuid };
  });
}

/** The key of an aside, such as reasoning, until the message before it has a uuid. */
export const UNPLACED = 'aside';

/** Keys each aside by its content and by the uuid of the message before it. */
export function withAsidesPlaced(records: StoredRecord[]): StoredRecord[] {
  const numbered = numberer();
  let preceding = '';
  return records.map((record) => {
    preceding = record.uuid ?? preceding;
    if (record.key !== UNPLACED) return record;
    const name = `aside/${derivedUuid(preceding + JSON.stringify(record.message?.content))}`;
    return { ...record, key: numbered(name) };
  });
}

/** Gives a history and its records ids, from unredacted text so that no rule can change them. */
export function identified(session: SourceSession, name: string, ownId?: string): SourceSession {
  const records = session.main.filter(({ key }) => key !== UNPLACED);
  const opening = records.slice(0, records.findIndex(({ message }) => message) + 1);
  const id = derivedUuid(ownId ?? [name, ...opening.map(contentOf)].join('\n'));
  const main = withAsidesPlaced(chained(id, session.main));
  return { ...session, id, main, idFrom: ownId === undefined ? 'opening' : 'source' };
}

/** Gives a history a new id if a stored one has the same id and neither extends the other. */
export function withUniqueId(
  session: SourceSession,
  storedUnder: (id: string) => StoredRecord[],
): SourceSession {
  const existing = storedUnder(session.id);
  const stored = existing.filter(({ uuid }) => uuid);
  const uuids = session.main.flatMap(({ uuid }) => uuid ?? []);
  const firstDifferent = uuids.find((uuid, at) => uuid !== (stored[at]?.uuid ?? uuid));
  if (firstDifferent === undefined) return session;

  // A new id renews every uuid, which must not undo a withdrawal.
  if (session.idFrom === 'source' && stored.every(({ withdrawn }) => withdrawn)) return session;
  const withdrawn = new Map(
    existing.flatMap((record) => (record.withdrawn ? [[keyOf(record), record]] : [])),
  );
  const main = session.main.map((record) => {
    const emptied = withdrawn.get(keyOf(record));
    if (!emptied) return record;
    return record.key === undefined
      ? { ...record, forkedFrom: { messageUuid: record.uuid } }
      : emptied;
  });
  const id = derivedUuid(firstDifferent);
  return withUniqueId({ ...session, id, main: chained(id, main) }, storedUnder);
}

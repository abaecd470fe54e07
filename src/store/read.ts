// Reads and checks stored sessions. They come through git, and so may hold anybody's edits.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  keyOf,
  type SessionContent,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import { mostRedacted } from '../redact/combine.ts';
import { readLines } from '../sources/jsonl.ts';
import { StemmaError } from '../util/errors.ts';
import { readText } from '../util/files.ts';
import { safeId } from '../util/ids.ts';
import {
  asNumber,
  asObject,
  asString,
  isObject,
  parseJson,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import {
  FORMAT_VERSION,
  refuseLink,
  refuseLinksIn,
  sessionFiles,
  storedNames,
  type SessionMeta,
  type Tombstone,
} from './layout.ts';

const NAMING_FIELDS = [
  ...['agentId', 'runId', 'sessionId'],
  ...['requestSessionId', 'parentSessionId', 'continuedInSessionId'],
];
const NESTING_FIELDS = ['forkedFrom', 'toolUseResult', 'data', 'message'];

/** Replaces unsafe ids, as ingest does, since they become addresses and file names. */
function makeIdsSafe(record: Json | undefined): void {
  if (!isObject(record)) return;
  for (const field of NAMING_FIELDS) {
    const id = record[field];
    if (typeof id === 'string') record[field] = safeId(id);
  }
  for (const field of NESTING_FIELDS) makeIdsSafe(record[field]);
}

const TEXT_FIELDS = new Set([
  ...NAMING_FIELDS,
  ...['type', 'subtype', 'key', 'uuid', 'parentUuid', 'logicalParentUuid', 'leafUuid', 'timestamp'],
  ...['cwd', 'gitBranch', 'version', 'speaker', 'planContent', 'prUrl'],
  ...['customTitle', 'aiTitle', 'tag', 'summary', 'agentType', 'description'],
]);

/** Whether a record's own fields are of the types that every later stage takes on trust. */
function isWellTyped(record: JsonObject): boolean {
  for (const field in record) {
    const value = record[field] ?? undefined;
    if (value === undefined) continue;
    if (TEXT_FIELDS.has(field) && typeof value !== 'string') return false;
    if (NESTING_FIELDS.includes(field) && !isObject(value)) return false;
  }
  return true;
}

export interface StoredSession extends SessionRecords {
  id: string;
  meta: SessionMeta;
  isWithdrawn: boolean;
}

function damage(path: string, line: number, text = ''): StemmaError {
  if (/^(?:<{7}|={7}|>{7}|\|{7})/.test(text)) {
    return new StemmaError(`${path}:${line} is a git conflict marker.`, {
      hint: 'Delete the marker lines (<<<<<<<, ======= and >>>>>>>) and keep both sides. A record that appears twice is read once.',
    });
  }
  return new StemmaError(`${path}:${line} is damaged.`, {
    hint: 'Restore the file from git, or delete that line and ingest the session again.',
  });
}

/** Unlike a source, the store is the only copy, so a line that cannot be read is never skipped. */
function readNumbered(path: string): Map<JsonObject, number> {
  const objects = new Map<JsonObject, number>();
  refuseLink(path);
  if (!existsSync(path)) return objects;
  for (const { number, text } of readLines(path, Infinity)) {
    const object = parseJson(text ?? '');
    if (isObject(object) && isWellTyped(object)) objects.set(object, number);
    else if (text?.trim() !== '') throw damage(path, number, text);
  }
  return objects;
}

function readObjects(path: string): JsonObject[] {
  return [...readNumbered(path).keys()];
}

/** Each record in a file with its line, also a second copy that a merge has left. */
export function readCopies(path: string): Map<StoredRecord, number> {
  return readNumbered(path) as unknown as Map<StoredRecord, number>;
}

/** The files of a session's records, from its folder. */
export function threadFiles(store: string, id: string): string[] {
  const agents = storedNames(sessionFiles(store, id).agents).filter((name) =>
    name.endsWith('.jsonl'),
  );
  return ['main.jsonl', ...agents.map((name) => `agents/${name}`)];
}

function readRecords(path: string): StoredRecord[] {
  const records = new Map<string, StoredRecord>();
  const objects = readObjects(path);
  objects.forEach(makeIdsSafe);
  // A merge in git can leave two copies of a record.
  for (const record of objects as unknown as StoredRecord[]) {
    const first = records.get(keyOf(record));
    const both = first && mostRedacted(JSON.stringify(first), JSON.stringify(record));
    records.set(keyOf(record), both ? (JSON.parse(both) as StoredRecord) : record);
  }
  return [...records.values()];
}

export function readMeta(store: string, id: string): SessionMeta {
  const path = sessionFiles(store, id).meta;
  const lines = readObjects(path);
  if (lines.length === 0) {
    throw new StemmaError(`${path} is missing or empty.`, {
      hint: `Restore it from git, or write this line in it: {"format":${FORMAT_VERSION},"source":"claude-code","author":"NAME"}`,
    });
  }
  const format = Math.max(...lines.map((line) => asNumber(line.format) ?? 0));
  if (format > FORMAT_VERSION) {
    throw new StemmaError(
      `${path} is in store format ${format}, and this Stemma reads up to format ${FORMAT_VERSION}.`,
      { hint: 'Upgrade Stemma to the version that wrote it. The session was not changed.' },
    );
  }
  const [source, author] = [asString(lines[0]?.source), asString(lines[0]?.author)];
  if (format < 1 || source === undefined || author === undefined) throw damage(path, 1);
  return { format, source, author };
}

export function readTombstones(store: string, id: string): Tombstone[] {
  return readObjects(sessionFiles(store, id).withdrawn);
}

export function readSession(store: string, id: string): StoredSession {
  const files = sessionFiles(store, id);
  refuseLinksIn(files.folder);
  const meta = readMeta(store, id);
  const subagents = storedNames(files.agents)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => [basename(name, '.jsonl'), readRecords(join(files.agents, name))] as const);
  const isWithdrawn = readTombstones(store, id).some((tombstone) => tombstone.session);
  return { id, meta, isWithdrawn, main: readRecords(files.main), subagents: new Map(subagents) };
}

export function readOutputs(store: string, id: string): Map<string, string> {
  const folder = sessionFiles(store, id).outputs;
  return new Map(storedNames(folder).map((name) => [name, readText(join(folder, name))]));
}

/** A session with its spilled outputs. Its images stay on the disk. */
export function readContent(store: string, id: string): StoredSession & SessionContent {
  return { ...readSession(store, id), images: new Map(), outputs: readOutputs(store, id) };
}

/** The first directory that a session names, found without reading the rest. */
export function readDirectory(store: string, id: string): string | undefined {
  const { main } = sessionFiles(store, id);
  for (const { text } of existsSync(main) ? readLines(main, Infinity) : []) {
    const directory = asString(asObject(parseJson(text ?? '')).cwd);
    if (directory !== undefined) return directory;
  }
  return undefined;
}

/** Finds a spilled output in the first of these sessions that has it. Forks do not copy outputs. */
export function outputFinder(store: string, ids: string[]): (name: string) => string | undefined {
  return (name) => {
    const folders = ids.map((id) => sessionFiles(store, id).outputs);
    const folder = folders.find((candidate) => storedNames(candidate).includes(name));
    return folder === undefined ? undefined : readText(join(folder, name));
  };
}

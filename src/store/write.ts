import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentOf } from '../sources/agents.ts';
import { callsIn } from '../agents/calls.ts';
import { changesMade } from '../model/actions.ts';
import { mergeRecords } from '../model/merge.ts';
import {
  CLAUDE_CODE,
  everyBlockOf,
  keyOf,
  MEMORY_SOURCE,
  PRINT_SOURCE,
  threadsOf,
  type SessionContent,
  type SessionRecords,
  type StoredRecord,
} from '../model/records.ts';
import type { Redacted } from '../redact/redactor.ts';
import { DRAFT_SUFFIX, filesBelow, remove, writeAtomically } from '../util/files.ts';
import {
  FORMAT_VERSION,
  isStored,
  refuseLinksIn,
  sessionFiles,
  storedNames,
  type SessionMeta,
  type Tombstone,
} from './layout.ts';
import { readSession, readTombstones, type StoredSession } from './read.ts';
import type { SharedTombstones } from './tombstones.ts';
import { withdraw } from './withdraw.ts';

export type Outcome = 'added' | 'updated' | 'unchanged';
type Origin = Omit<SessionMeta, 'format'>;

const NEWLINE = Buffer.from('\n');

interface Disk {
  write: (path: string, bytes: Uint8Array) => void;
  remove: (path: string) => void;
}

export const DISK: Disk = { write: (path, bytes) => writeAtomically(path, bytes, true), remove };

/** For finding out whether saving would change anything. */
export const UNTOUCHED_DISK: Disk = { write: () => undefined, remove: () => undefined };

function writeIfChanged(path: string, bytes: Uint8Array, disk: Disk): boolean {
  if (existsSync(path) && readFileSync(path).equals(bytes)) return false;
  disk.write(path, bytes);
  return true;
}

function toJsonl(lines: object[]): Uint8Array {
  return Buffer.concat(
    lines.map((line) => Buffer.from(JSON.stringify(line))).flatMap((bytes) => [bytes, NEWLINE]),
  );
}

/** Keeps a stored output that starts with the new text, since the source's file was cut short. */
function saveOutput(path: string, text: string, disk: Disk): boolean {
  if (existsSync(path) && readFileSync(path, 'utf8').startsWith(text)) return false;
  return writeIfChanged(path, Buffer.from(text), disk);
}

export function saveMeta(store: string, id: string, origin: Origin, disk: Disk): boolean {
  const meta = { format: FORMAT_VERSION, ...origin };
  return writeIfChanged(sessionFiles(store, id).meta, toJsonl([meta]), disk);
}

/** A session file's source replaces a print-mode log's, and a withdrawn session loses its author. */
function updateMeta(
  store: string,
  { id, meta, isWithdrawn }: StoredSession,
  origin: Origin,
  disk: Disk,
): boolean {
  const takesOver = meta.source === PRINT_SOURCE && origin.source === CLAUDE_CODE;
  if (!takesOver && !isWithdrawn) return false;
  const source = takesOver ? origin.source : meta.source;
  return saveMeta(store, id, { source, author: isWithdrawn ? '' : meta.author }, disk);
}

/** The caller holds the session's lock. */
export function addTombstones(
  store: string,
  id: string,
  tombstones: Tombstone[],
  disk = DISK,
): boolean {
  if (tombstones.length === 0) return false;
  const all = [...readTombstones(store, id), ...tombstones];
  const byText = new Map(all.map((tombstone) => [JSON.stringify(tombstone), tombstone]));
  return writeIfChanged(sessionFiles(store, id).withdrawn, toJsonl([...byText.values()]), disk);
}

/** Leaves out the memory files that equal their last stored version. Both sides are redacted. */
function newVersions(stored: StoredRecord[], incoming: StoredRecord[]): StoredRecord[] {
  const writesIn = (records: StoredRecord[]) =>
    callsIn(agentOf(MEMORY_SOURCE), records).flatMap((call) =>
      changesMade(call.action).map(({ path, apply }) => ({ call, path, text: apply(undefined) })),
    );
  const latest = new Map(writesIn(stored).map(({ path, text }) => [path, text]));
  const changed = new Set(
    writesIn(incoming).flatMap(({ call, path, text }) =>
      latest.get(path) === text ? [] : [call.record, call.result],
    ),
  );
  // Stored versions come through here again when the redaction rules change, and must be kept.
  const known = new Set(stored.map(({ uuid }) => uuid));
  return incoming.filter((record) => changed.has(record) || known.has(record.uuid));
}

function merged(stored: SessionRecords | undefined, incoming: SessionContent, source: string) {
  const misfiled = new Set(incoming.misfiled);
  const known = (stored?.main ?? []).filter((one) => one.withdrawn ?? !misfiled.has(keyOf(one)));
  const added = source === MEMORY_SOURCE ? newVersions(known, incoming.main) : incoming.main;
  const subagents = new Map(stored?.subagents);
  for (const [id, records] of incoming.subagents)
    subagents.set(id, mergeRecords(subagents.get(id) ?? [], records));
  return { main: mergeRecords(known, added), subagents };
}

/**
 * Merges a session into the store, less what is withdrawn; the caller holds its lock. Each file is
 * replaced whole, and after the files that it names, so a kill at any point leaves a sound store.
 */
export function saveSession(
  store: string,
  id: string,
  origin: Origin,
  content: Redacted<SessionContent>,
  shared: SharedTombstones,
  disk = DISK,
): Outcome {
  const files = sessionFiles(store, id);
  const stored = isStored(store, id) ? readSession(store, id) : undefined;
  if (!stored) refuseLinksIn(files.folder);
  for (const file of filesBelow(files.folder)) {
    if (file.endsWith(DRAFT_SUFFIX)) disk.remove(join(files.folder, file));
  }
  const session = merged(stored, content, origin.source);
  const { tombstones } = withdraw(
    agentOf(origin.source),
    session,
    readTombstones(store, id),
    shared,
    threadsOf(content).flat(),
  );
  const blocks = threadsOf(session).flat().flatMap(everyBlockOf);
  const named = new Set(blocks.map(({ file }) => file));

  const changes = [
    stored ? updateMeta(store, stored, origin, disk) : saveMeta(store, id, origin, disk),
    addTombstones(store, id, tombstones, disk),
    ...[...content.images].map(
      ([name, bytes]) => named.has(name) && writeIfChanged(join(files.images, name), bytes, disk),
    ),
    ...[...content.outputs].map(
      ([name, text]) => named.has(name) && saveOutput(join(files.outputs, name), text, disk),
    ),
    ...[...session.subagents].map(([subagent, records]) =>
      writeIfChanged(join(files.agents, `${subagent}.jsonl`), toJsonl(records), disk),
    ),
    session.main.length > 0 && writeIfChanged(files.main, toJsonl(session.main), disk),
  ];
  for (const folder of [files.images, files.outputs]) {
    for (const name of storedNames(folder).filter((one) => !named.has(one))) {
      disk.remove(join(folder, name));
      changes.push(true);
    }
  }
  if (!stored) return 'added';
  return changes.includes(true) ? 'updated' : 'unchanged';
}

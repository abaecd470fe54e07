import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DRAFT_SUFFIX, filesBelow, remove, writeAtomically } from '../model/files.ts';
import { MEMORY_SOURCE } from '../model/memory.ts';
import { mergeRecords } from '../model/merge.ts';
import type { SessionContent, StoredRecord } from '../model/records.ts';
import type { Redacted } from '../redact/redactor.ts';
import { FORMAT_VERSION, isStored, sessionFiles, type SessionMeta } from './layout.ts';
import { newVersions } from './memory.ts';
import { readSession } from './read.ts';

export type Outcome = 'added' | 'updated' | 'unchanged';

function writeIfChanged(path: string, bytes: Uint8Array): boolean {
  if (existsSync(path) && readFileSync(path).equals(bytes)) return false;
  writeAtomically(path, bytes, true);
  return true;
}

function toJsonl(lines: object[]): Uint8Array {
  return Buffer.concat(lines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`)));
}

/** A stored output that goes on where the source's stops has outlived a trimmed file. */
function saveOutput(path: string, text: string): boolean {
  if (existsSync(path) && readFileSync(path, 'utf8').startsWith(text)) return false;
  return writeIfChanged(path, Buffer.from(text));
}

export function saveMeta(store: string, id: string, origin: Omit<SessionMeta, 'format'>): boolean {
  const meta = { format: FORMAT_VERSION, ...origin };
  return writeIfChanged(sessionFiles(store, id).meta, toJsonl([meta]));
}

/**
 * Merges a session into the store; the caller holds its lock. Each file is replaced whole, and
 * after the files that it names, so the store is sound wherever this is cut off.
 */
export function saveSession(
  store: string,
  id: string,
  origin: Omit<SessionMeta, 'format'>,
  content: Redacted<SessionContent>,
): Outcome {
  const files = sessionFiles(store, id);
  const stored = isStored(store, id) ? readSession(store, id) : undefined;
  for (const file of filesBelow(files.folder)) {
    if (file.endsWith(DRAFT_SUFFIX)) remove(join(files.folder, file));
  }
  const merge = (path: string, known: StoredRecord[] | undefined, incoming: StoredRecord[]) =>
    incoming.length > 0 && writeIfChanged(path, toJsonl(mergeRecords(known ?? [], incoming)));

  const main =
    origin.source === MEMORY_SOURCE ? newVersions(stored?.main ?? [], content.main) : content.main;

  const changes = [
    !stored && saveMeta(store, id, origin),
    ...[...content.images].map(([name, bytes]) => writeIfChanged(join(files.images, name), bytes)),
    ...[...content.outputs].map(([name, text]) => saveOutput(join(files.outputs, name), text)),
    ...[...content.agents].map(([agent, records]) =>
      merge(join(files.agents, `${agent}.jsonl`), stored?.agents.get(agent), records),
    ),
    merge(files.main, stored?.main, main),
  ];
  if (!stored) return 'added';
  return changes.includes(true) ? 'updated' : 'unchanged';
}

// Codex's session files, which it calls rollouts: where they lie, and what their first line says.
import { basename } from 'node:path';
import type { Warn } from '../../util/errors.ts';
import { safeId, UUID_PATTERN } from '../../util/ids.ts';
import { asNumber, asObject, asString, type JsonObject } from '../../util/json.ts';
import { ifReadable } from '../documents.ts';
import { readJsonl } from '../jsonl.ts';
import { keep, toIsoTime } from '../pick.ts';
import { readZstdLines } from '../zstd.ts';

export const ROLLOUT = /^rollout-.+\.jsonl(?:\.zst)?$/;
export const PATHS = [
  [/^sessions$/, /^\d{4}$/, /^\d\d$/, /^\d\d$/, ROLLOUT],
  [/^(?:archived_)?sessions$/, ROLLOUT],
];

const NAMED_IDS = new RegExp(`-(${UUID_PATTERN})(?:_(${UUID_PATTERN}))?\\.jsonl(?:\\.zst)?$`);

export interface Rollout {
  path: string;
  /** Its thread's id, unless a revert made it. */
  id: string;
  thread: string;
  header: JsonObject;
  startedAt: string | undefined;
  /** The thread whose subagent this is. */
  parent: string | undefined;
  forkedFrom: string | undefined;
  /** Its history goes on from another rollout's, before the line with the ordinal `end`. */
  base: { id: string; end: number } | undefined;
}

/** The oldest files have no envelope around their lines. */
export function isHeader(line: JsonObject): boolean {
  if (line.type === 'session_meta') return 'id' in asObject(line.payload);
  const isOtherLog = 'type' in line || 'messages' in line;
  return !isOtherLog && ['id', 'timestamp', 'instructions'].every((name) => name in line);
}

export function linesOf(path: string, warn: Warn): Generator<JsonObject> {
  return readJsonl(path, warn, path.endsWith('.zst') ? readZstdLines(path) : undefined);
}

/** The id by which other rollouts point to this one, if its name has it. */
export function idInName(path: string): string | undefined {
  const [, thread, rollout] = NAMED_IDS.exec(basename(path)) ?? [];
  return rollout ?? thread;
}

function headerOf(path: string, named: string | undefined): JsonObject {
  const faults: string[] = [];
  const [first = {}] = linesOf(path, (fault) => faults.push(fault));
  if (first.type !== 'session_meta') return first.type ? {} : first;
  const header = asObject(first.payload);
  // A fork's second line is a copy of its parent's first.
  const isParents = faults.length > 0 && named !== undefined && header.id !== named;
  return isParents ? { forked_from_id: header.id } : header;
}

/** If its first line is damaged, a file is known by its name. */
export function rolloutAt(path: string): Rollout {
  const [, named, reverted] = NAMED_IDS.exec(basename(path)) ?? [];
  const header = ifReadable(() => headerOf(path, named)) ?? {};
  const thread = keep.id(header.id ?? null) ?? named ?? safeId(basename(path));
  const spawn = asObject(asObject(asObject(header.source).subagent).thread_spawn);
  const base = asObject(header.history_base);
  const [id, end] = [asString(base.thread_id), asNumber(base.end_ordinal_exclusive)];
  return {
    path,
    id: reverted ?? thread,
    thread,
    header,
    startedAt: toIsoTime(header.timestamp),
    parent: keep.id(header.parent_thread_id ?? spawn.parent_thread_id ?? null),
    forkedFrom: keep.id(header.forked_from_id ?? null),
    base: id === undefined || end === undefined ? undefined : { id, end },
  };
}

/** When an id was made, which a version 7 UUID holds. */
export function timeIn(id: string | undefined): number | undefined {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id ?? '') ?? [];
  return high && low ? parseInt(high + low, 16) : undefined;
}

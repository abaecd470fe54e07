// Which session a file, or a record in it, belongs to. A file's name is not enough to tell.
import { dirname } from 'node:path';
import { isLabel } from '../../model/labels.ts';
import { keyOf, recordedIdOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { append, distinct, groupBy } from '../../util/collections.ts';
import { derivedUuid } from '../../util/ids.ts';
import { asString } from '../../util/json.ts';
import { recordsIn } from '../documents.ts';
import { keep, pick } from '../pick.ts';
import type { SourceGroup } from '../source.ts';
import { isSessionFile, isSpilledOutput, subagentIdOf } from './layout.ts';

/** The folder that holds the session's own file, for that file or one of its side files. */
function homeOf(path: string): string {
  const isSide = isSpilledOutput(path) || /agent-[^/\\]+$/i.test(path);
  const sideFolder = /^(.*)[\\/](?:subagents|tool-results)[\\/]/.exec(path)?.[1];
  return dirname(isSide ? (sideFolder ?? path) : path);
}

function* idsIn(paths: string[]): Generator<Partial<StoredRecord>> {
  const fields = { uuid: keep.id, sessionId: keep.id, isMeta: keep.flag };
  for (const path of paths)
    for (const source of recordsIn(path, () => undefined)) yield pick(source, fields);
}

/** Splits files of one name by the session in their records. The session of that name is first. */
export function filesBySession({ name, files }: SourceGroup): string[][] {
  const homes = groupBy(files, homeOf);
  if (homes.size === 1) return [files];
  const sessions = new Map<string | undefined, string[]>([[name, []]]);
  for (const own of homes.values()) {
    const threads = own.filter((path) => isSessionFile(path) && !isSpilledOutput(path));
    const main = threads.filter((path) => subagentIdOf(path) === undefined);
    const id = recordedIdOf(idsIn(main)) ?? recordedIdOf(idsIn(threads));
    for (const path of own) append(sessions, id, path);
  }
  const known = [...sessions].filter(([id, own]) => id !== undefined && own.length > 0);
  if (known.length <= 1) return [files];
  return [...sessions.values()].filter(({ length }) => length > 0);
}

/** Whether the label at an index is for another session. One that a fork inherited is its own. */
function strayFinder(name: string, records: StoredRecord[]) {
  const own = recordedIdOf(records);
  const messages = records.filter(({ message }) => message);
  const idsOn = ({ sessionId, requestSessionId, forkedFrom }: StoredRecord) =>
    distinct([sessionId, requestSessionId, forkedFrom?.sessionId]);
  const mentioned = new Set(messages.flatMap(idsOn));
  const firstOwnReply = records.findIndex(
    (record) => record.type === 'assistant' && idsOn(record).every((id) => id === own),
  );
  const isUnmarked = messages.length > 0 && mentioned.size === 0;
  return ({ sessionId = name }: StoredRecord, at: number) => {
    const isInherited = mentioned.has(sessionId) && (firstOwnReply === -1 || at < firstOwnReply);
    return sessionId !== name && sessionId !== own && !isInherited && !isUnmarked;
  };
}

/**
 * Takes out the labels that name another session. Each is dated by the record before it, and gets a
 * key that its session cannot have. `misfiled` are their keys in this file.
 */
export function sortLabels(name: string, records: StoredRecord[]) {
  const isStray = strayFinder(name, records);
  const own: StoredRecord[] = [];
  const strays: StoredRecord[] = [];
  const misfiled: string[] = [];
  let timestamp: string | undefined;
  records.forEach((record, at) => {
    timestamp = record.timestamp ?? timestamp;
    if (isLabel(record) && isStray(record, at)) {
      const key = `${record.type}/${derivedUuid(`${name}/${keyOf(record)}`)}/1`;
      strays.push({ ...record, ...(timestamp && { timestamp }), key });
      misfiled.push(keyOf(record));
      return;
    }
    if (isLabel(record)) delete record.sessionId;
    own.push(record);
  });
  return { own, strays, misfiled };
}

/** Replaces, in place, each subagent id that a record holds. */
export function replaceSubagentIds(record: StoredRecord, replace: (id: string) => string): void {
  const inner = unwrap(record);
  for (const holder of distinct([record, record.data, inner, inner.toolUseResult])) {
    const id = asString(holder.agentId);
    if (id !== undefined) holder.agentId = replace(id);
  }
  if (record.parentAgentId !== undefined) record.parentAgentId = replace(record.parentAgentId);
}

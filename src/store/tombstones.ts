// Makes the tombstones for a record, and finds those that reach it. Tombstones are only ever added,
// so a merge in git keeps them all.
import { existsSync } from 'node:fs';
import type { Agent } from '../agents/agent.ts';
import { holdsResult, keyOf, uuidOf, type StoredRecord } from '../model/records.ts';
import { append } from '../util/collections.ts';
import { digestOf } from '../util/files.ts';
import { hash, hashValue } from '../util/ids.ts';
import { sessionFiles, storedIds, type Tombstone } from './layout.ts';
import { readTombstones } from './read.ts';

export function tombstoneOf(agent: Agent, record: StoredRecord): Tombstone {
  // Boilerplate has the same uuid in unrelated sessions, which must keep theirs.
  if (record.uuid === undefined || agent.isBoilerplate(record)) return { key: keyOf(record) };
  return {
    key: record.uuid,
    copies: true,
    timestamp: record.timestamp,
    messageId: record.message?.id,
  };
}

/**
 * An SDK fork renews the uuid of a record that wraps a subagent's message, but not the message's.
 * A queued message has no uuid, so a restored session holds it under the one in its address.
 */
export function tombstonesOf(agent: Agent, record: StoredRecord): Tombstone[] {
  const isQueued = record.operation === 'enqueue' && record.content !== undefined;
  const inner = isQueued ? { ...record, uuid: uuidOf(record) } : record.data?.message;
  const records = inner?.uuid === undefined ? [record] : [record, inner];
  return records.map((one) => tombstoneOf(agent, one));
}

/** A fork copies its parent's title and pull requests. They have no ids, so a digest is the key. */
export function labelKey(agent: Agent, { customTitle, prUrl }: StoredRecord): string | undefined {
  const label = customTitle === undefined ? prUrl : agent.withoutForkSuffix(customTitle);
  return label ? `label/${hash(label, 8)}` : undefined;
}

/** An SDK fork's message has a new uuid, and is the same message as the one it was copied from. */
export function originTombstones({ uuid, forkedFrom }: StoredRecord): Tombstone[] {
  const key = forkedFrom?.messageUuid;
  return key === undefined || key === uuid ? [] : [{ key, copies: true }];
}

/** The tombstones, from any session, of the records that this one is a copy of. */
export function tombstonesReaching(record: StoredRecord, shared: SharedTombstones): Tombstone[] {
  const { uuid = '', timestamp, message, forkedFrom, data } = record;
  const isSame = (tombstone: Tombstone) =>
    tombstone.timestamp === undefined ||
    tombstone.timestamp === timestamp ||
    (message?.id !== undefined && tombstone.messageId === message.id);
  return [
    ...(shared.get(uuid)?.filter(isSame) ?? []),
    ...(shared.get(forkedFrom?.messageUuid ?? '') ?? []),
    ...(data?.message ? tombstonesReaching(data.message, shared) : []),
  ];
}

/** The tombstones for a whole session's own records. Inherited ones stay with the ancestors. */
export function ownPart(
  agent: Agent,
  main: StoredRecord[],
  after: string | undefined,
): Tombstone[] {
  const last = main.findIndex(({ uuid }) => after !== undefined && uuid === after);
  const own = after !== undefined && last === -1 ? [] : main.slice(last + 1);
  const part = own.find(({ uuid }) => uuid)?.uuid;
  const labels = main
    .flatMap((record) => labelKey(agent, record) ?? [])
    .map((key): Tombstone => ({ key, copies: true }));
  const records = own.filter(holdsContent).flatMap((record) => tombstonesOf(agent, record));
  return [...records, ...labels].flatMap((one) => (one.copies ? { ...one, part } : []));
}

/** The fields that a withdrawn record keeps, for lineage and turns. None holds anybody's words. */
const SKELETON = [
  ...[
    'type',
    'subtype',
    'key',
    'uuid',
    'parentUuid',
    'logicalParentUuid',
    'isSidechain',
    'opensReply',
    'agentId',
  ],
  ...['sessionId', 'requestSessionId', 'forkedFrom', 'sessionKind', 'timestamp', 'operation'],
  ...['continuedInSessionId', 'parentSessionId', 'parentLastUuid'],
];

export function holdsContent(record: StoredRecord): boolean {
  return Object.entries(record).some(
    ([name, value]) => value !== undefined && name !== 'withdrawn' && !SKELETON.includes(name),
  );
}

export function skeletonOf(record: StoredRecord): StoredRecord {
  const kept = Object.entries(record).filter(([name]) => SKELETON.includes(name));
  // A result is shown with its call and needs no notice, so it becomes a hidden record.
  const isResult = holdsResult(record);
  return {
    ...Object.fromEntries(kept),
    type: isResult ? 'progress' : record.type,
    withdrawn: true,
  };
}

/** The tombstones that reach other sessions, by uuid. */
export type SharedTombstones = Map<string, Tombstone[]>;

export function share(tombstones: Tombstone[], shared: SharedTombstones): SharedTombstones {
  for (const tombstone of tombstones)
    if (tombstone.copies && tombstone.key) append(shared, tombstone.key, tombstone);
  return shared;
}

/** Which sessions have tombstones, in a form that is cheap to send to a worker. */
export interface Withdrawals {
  sessions: string[];
  digest: string;
}

export function findWithdrawals(store: string): Withdrawals {
  const fileOf = (id: string) => sessionFiles(store, id).withdrawn;
  const sessions = storedIds(store, (id) => existsSync(fileOf(id)));
  return {
    sessions,
    digest: hashValue(sessions.map((id) => [id, digestOf(fileOf(id))])),
  };
}

let latest: { digest: string; shared: SharedTombstones } | undefined;

/** Cached, so that a worker reads the tombstones once for all of its sessions. */
export function sharedTombstones(
  store: string,
  { sessions, digest }: Withdrawals,
): SharedTombstones {
  if (latest?.digest !== digest) {
    const tombstones = sessions.flatMap((id) => readTombstones(store, id));
    latest = { digest, shared: share(tombstones, new Map()) };
  }
  return latest.shared;
}

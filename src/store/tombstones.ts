// Which lines of `withdrawn.jsonl` stand for a record, and which records a line reaches.
import { existsSync } from 'node:fs';
import type { Agent } from '../agents/agent.ts';
import { blocksOf, keyOf, type StoredRecord } from '../model/records.ts';
import { append } from '../util/collections.ts';
import { fingerprintOf } from '../util/files.ts';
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

/** An SDK fork renews the uuid of a record that wraps a subagent's message, but not the message's. */
export function tombstonesOf(agent: Agent, record: StoredRecord): Tombstone[] {
  const wrapped = record.data?.message;
  return [record, ...(wrapped?.uuid === undefined ? [] : [wrapped])].map((one) =>
    tombstoneOf(agent, one),
  );
}

/** A fork copies its parent's title and pull requests, which have no ids, so a digest stands for each. */
function labelKey(agent: Agent, { customTitle, prUrl }: StoredRecord): string | undefined {
  const label = customTitle === undefined ? prUrl : agent.withoutForkSuffix(customTitle);
  return label ? `label/${hash(label, 8)}` : undefined;
}

/** An SDK fork's message has a new uuid, and is the same message as the one it was copied from. */
export function originTombstones({ uuid, forkedFrom }: StoredRecord): Tombstone[] {
  const key = forkedFrom?.messageUuid;
  return key === undefined || key === uuid ? [] : [{ key, copies: true }];
}

/** The tombstones, made in any session, that a record is a copy of. */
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

/** `parts` are those of withdrawn sessions that the record's own session has copied from. */
export function isCopiedLabel(
  agent: Agent,
  record: StoredRecord,
  shared: SharedTombstones,
  parts: Set<string>,
): boolean {
  return (
    shared.get(labelKey(agent, record) ?? '')?.some(({ part = '' }) => parts.has(part)) ?? false
  );
}

/** What was inherited stays with the ancestors, so only the session's own part is marked. */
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
  return [
    ...own.filter(holdsContent).flatMap((record) => tombstonesOf(agent, record)),
    ...labels,
  ].flatMap((tombstone) => (tombstone.copies ? { ...tombstone, part } : []));
}

// What is left of a record that was withdrawn.

/** What lineage and the chain of turns need. None of it is anybody's words. */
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
  // A result has no place of its own on the page, so it becomes a bare link of the chain.
  const isResult = blocksOf(record).some(({ type }) => type === 'tool_result');
  return {
    ...Object.fromEntries(kept),
    type: isResult ? 'progress' : record.type,
    withdrawn: true,
  };
}

// What was taken back. The tombstones hold no text, and are only ever added to, so merges keep them all.

/** The tombstones that reach other sessions, by uuid. */
export type SharedTombstones = Map<string, Tombstone[]>;

export function share(tombstones: Tombstone[], shared: SharedTombstones): SharedTombstones {
  for (const tombstone of tombstones)
    if (tombstone.copies && tombstone.key) append(shared, tombstone.key, tombstone);
  return shared;
}

/** Which sessions have tombstones, in a form that is cheap to send to another thread. */
export interface Withdrawals {
  sessions: string[];
  fingerprint: string;
}

export function findWithdrawals(store: string): Withdrawals {
  const fileOf = (id: string) => sessionFiles(store, id).withdrawn;
  const sessions = storedIds(store).filter((id) => existsSync(fileOf(id)));
  return {
    sessions,
    fingerprint: hashValue(sessions.map((id) => [fileOf(id), fingerprintOf(fileOf(id))])),
  };
}

let latest: { fingerprint: string; shared: SharedTombstones } | undefined;

/** Read once for all the sessions that a thread works on. */
export function sharedTombstones(
  store: string,
  { sessions, fingerprint }: Withdrawals,
): SharedTombstones {
  if (latest?.fingerprint !== fingerprint) {
    latest = {
      fingerprint,
      shared: share(
        sessions.flatMap((id) => readTombstones(store, id)),
        new Map(),
      ),
    };
  }
  return latest.shared;
}

// What is left of a record that was withdrawn.
import { blocksOf, type StoredRecord } from '../model/records.ts';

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

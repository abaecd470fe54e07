// A new session's file. Its records are stamped as `/branch` stamps them, so that lineage and
// withdrawal treat it as they do any fork.
import { randomUUID } from 'node:crypto';
import { uuidOf } from '../../../model/records.ts';
import type { Restoration, RestoredSession, Step } from '../../agent.ts';
import { sessionFile } from '../folder.ts';
import { sinceCompaction } from './context.ts';
import { historyOf } from './history.ts';

export function restore(path: Step[], restoration: Restoration): RestoredSession | undefined {
  const { original, directory, move } = restoration;
  const entries = historyOf(sinceCompaction(path), restoration);
  if (entries.length === 0) return undefined;

  const id = randomUUID();
  const uuids = new Set<string>();
  let parentUuid: string | null = null;
  let timestamp = entries.find(({ source }) => source?.timestamp)?.source?.timestamp;
  const lines = entries.map(({ source, fields }) => {
    const former = source && uuidOf(source);
    // One record can become several, as when it holds a call and its result.
    const uuid = former === undefined || uuids.has(former) ? randomUUID() : former;
    timestamp = source?.timestamp ?? timestamp ?? new Date().toISOString();
    const record = {
      parentUuid,
      isSidechain: false,
      ...fields,
      uuid,
      timestamp,
      cwd: move(source?.cwd ?? '') ?? directory,
      sessionId: id,
      version: source?.version,
      gitBranch: source?.gitBranch,
      forkedFrom: { sessionId: original, messageUuid: source?.forkedFrom?.messageUuid ?? former },
    };
    uuids.add(uuid);
    parentUuid = uuid;
    return `${JSON.stringify(record)}\n`;
  });
  return {
    id,
    file: sessionFile(id, directory),
    text: lines.join(''),
    command: `claude --resume ${id}`,
    sources: new Set(entries.flatMap(({ source }) => source ?? [])),
  };
}

// Finds withdrawn text that is in the store again, as after a merge with a clone that still had it.
import { basename } from 'node:path';
import { agentOf } from '../../sources/agents.ts';
import type { SessionRecords, StoredRecord } from '../../model/records.ts';
import { readCopies, readMeta, readTombstones, threadFiles } from '../../store/read.ts';
import { sharedTombstones, type Withdrawals } from '../../store/tombstones.ts';
import { withdraw } from '../../store/withdraw.ts';

export interface WithdrawnText {
  /** From the store's folder. */
  file: string;
  line: number;
  kind: 'withdrawn';
}

export function findWithdrawnText(store: string, id: string, all: Withdrawals): WithdrawnText[] {
  const session: SessionRecords = { main: [], subagents: new Map() };
  const lines = new Map<StoredRecord, WithdrawnText>();
  for (const name of threadFiles(store, id)) {
    const copies = readCopies(`${store}/${id}/${name}`);
    for (const [record, line] of copies)
      lines.set(record, { file: `${id}/${name}`, line, kind: 'withdrawn' });
    if (name === 'main.jsonl') session.main = [...copies.keys()];
    else session.subagents.set(basename(name, '.jsonl'), [...copies.keys()]);
  }
  const agent = agentOf(readMeta(store, id).source);
  const withFile = [...lines.keys()].filter(agent.carriesFile);
  const gone = withdraw(agent, session, readTombstones(store, id), sharedTombstones(store, all));
  const found = new Set([...gone.records, ...withFile.filter((one) => !agent.carriesFile(one))]);
  return [...lines].flatMap(([record, place]) => (found.has(record) ? place : []));
}

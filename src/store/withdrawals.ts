// What was taken back. The marks hold no text, and are only ever added to, so merges keep them all.
import { existsSync } from 'node:fs';
import { append } from '../model/collections.ts';
import { stampOf } from '../model/files.ts';
import { hashValue } from '../model/hash.ts';
import { sessionFiles, storedIds, type Mark } from './layout.ts';
import { readMarks } from './read.ts';

/** The marks that reach other sessions, by uuid. */
export type SharedMarks = Map<string, Mark[]>;

export function share(marks: Mark[], shared: SharedMarks): SharedMarks {
  for (const mark of marks) if (mark.copies && mark.key) append(shared, mark.key, mark);
  return shared;
}

/** Which sessions have marks, in a form that is cheap to send to another thread. */
export interface Withdrawals {
  sessions: string[];
  stamp: string;
}

export function findWithdrawals(store: string): Withdrawals {
  const fileOf = (id: string) => sessionFiles(store, id).withdrawn;
  const sessions = storedIds(store).filter((id) => existsSync(fileOf(id)));
  return { sessions, stamp: hashValue(sessions.map((id) => [fileOf(id), stampOf(fileOf(id))])) };
}

let latest: { stamp: string; shared: SharedMarks } | undefined;

/** Read once for all the sessions that a thread works on. */
export function sharedMarks(store: string, { sessions, stamp }: Withdrawals): SharedMarks {
  if (latest?.stamp !== stamp) {
    latest = {
      stamp,
      shared: share(
        sessions.flatMap((id) => readMarks(store, id)),
        new Map(),
      ),
    };
  }
  return latest.shared;
}

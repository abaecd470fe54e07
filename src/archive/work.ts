// What came of a session, as its calls record it.
import { posix } from 'node:path';
import { changesMade, pathsOf, type Action, type PullRequest } from '../model/actions.ts';
import { linesChanged, type LineCounts } from '../model/hunks.ts';
import type { StoredRecord } from '../model/records.ts';
import type { MessageAddress } from '../model/routes.ts';
import type { Item } from '../model/transcript.ts';
import { commitsOf, pullRequestsOf, withoutAmended, type Commit } from '../transcript/git.ts';
import { append, compare, groupBy, memoised, sum } from '../util/collections.ts';
import { isWholePath, normalisePath } from '../util/paths.ts';

/** A call that read or changed a file. */
export interface FileAccess {
  tool: string;
  address: MessageAddress;
  time: string | undefined;
  /** Undefined for a read. */
  change: LineCounts | undefined;
}

export interface Work {
  files: { path: string; accesses: FileAccess[] }[];
  commits: (Commit & { address: MessageAddress; time: string | undefined })[];
  /** One that no call made, but that was linked to the session, has no address. */
  pullRequests: (PullRequest & { address?: MessageAddress; time?: string | undefined })[];
  tools: { name: string; calls: number; failures: number }[];
}

export interface ChangedFile extends LineCounts {
  path: string;
  /** The first call that changed it. */
  address: MessageAddress;
}

/** A path as it is known across sessions: whole, and with forward slashes. */
export function wholePath(directory: string | null, recorded: string): string {
  const path = normalisePath(recorded);
  return directory === null || isWholePath(path)
    ? posix.normalize(path)
    : posix.join(directory, path);
}

function filesAccessed(action: Action): { path: string; change: LineCounts | undefined }[] {
  const isRead = action.kind === 'read' || (action.kind === 'other' && action.resembles === 'read');
  if (isRead && action.status === 'ok')
    return pathsOf(action).map((path) => ({ path, change: undefined }));
  return changesMade(action).map((file) => ({ path: file.path, change: linesChanged(file) }));
}

export function workOf(
  items: Item[],
  addresses: Map<Item, MessageAddress>,
  records: StoredRecord[],
  directory: string | null,
): Work {
  const calls = items.flatMap((call) => {
    const address = addresses.get(call);
    return call.kind === 'call' && address ? { call, address } : [];
  });
  const runs = calls.flatMap(({ call: { action, time, result }, address }) =>
    action.kind === 'run' ? { action, address, time: result?.time ?? time } : [],
  );
  const pullRequests: Work['pullRequests'] = [
    ...runs.flatMap(({ action, ...where }) =>
      pullRequestsOf(action).map((pull) => ({ ...pull, ...where })),
    ),
    ...records.flatMap(({ prNumber: number, prUrl: url, timestamp: time }) =>
      number !== undefined && url ? { number, url, time } : [],
    ),
  ];
  const accesses = new Map<string, FileAccess[]>();
  for (const { call, address } of calls) {
    for (const { path, change } of filesAccessed(call.action))
      append(accesses, wholePath(directory, path), {
        tool: call.name,
        address,
        time: call.time,
        change,
      });
  }
  const named = calls.filter(({ call }) => call.name !== '');
  return {
    files: [...accesses]
      .map(([path, own]) => ({ path, accesses: own }))
      .sort((a, b) => compare(a.path, b.path)),
    commits: withoutAmended(
      runs.flatMap(({ action, ...where }) =>
        commitsOf(action).map((commit) => ({ ...commit, ...where })),
      ),
    ),
    pullRequests: [...groupBy(pullRequests, ({ url }) => url).values()].flatMap((same) =>
      same.slice(0, 1),
    ),
    tools: [...groupBy(named, ({ call }) => call.name)].map(([name, own]) => ({
      name,
      calls: own.length,
      failures: own.filter(({ call }) => call.action.status === 'failed').length,
    })),
  };
}

/** Adds up the changes to each file. Files keep the order of their first changes. */
export function totalsByFile(changes: ChangedFile[]): ChangedFile[] {
  return [...groupBy(changes, ({ path }) => path).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({
      ...first,
      added: sum(same, ({ added }) => added),
      removed: sum(same, ({ removed }) => removed),
    })),
  );
}

export const changedFiles = memoised(({ files }: Work): readonly ChangedFile[] =>
  totalsByFile(
    files.flatMap(({ path, accesses }) =>
      accesses.flatMap(({ change, address }) => (change ? { path, ...change, address } : [])),
    ),
  ),
);

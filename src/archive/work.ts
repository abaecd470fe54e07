// What came of a session, as its calls record it.
import { posix } from 'node:path';
import { changesMade, pathsOf, type Action, type PullRequest } from '../model/actions.ts';
import { linesChanged, type LineCounts } from '../model/hunks.ts';
import type { StoredRecord } from '../model/records.ts';
import type { MessageAddress } from '../model/routes.ts';
import type { Item, ToolCall } from '../model/transcript.ts';
import { commitsOf, pullRequestsOf } from '../transcript/git.ts';
import { compare, groupBy, sum } from '../util/collections.ts';
import { isWholePath, normalisePath } from '../util/paths.ts';

/** A call that read or changed a file. */
export interface FileAccess {
  tool: string;
  address: MessageAddress;
  /** Undefined for a read. */
  change: LineCounts | undefined;
}

export interface Work {
  files: { path: string; accesses: FileAccess[] }[];
  commits: { hash: string; subject: string; address: MessageAddress }[];
  pullRequests: PullRequest[];
  tools: { name: string; calls: number; failures: number }[];
}

export interface ChangedFile {
  path: string;
  added: number;
  removed: number;
  /** The first call that changed it. */
  address: MessageAddress;
}

interface PlacedCall {
  call: ToolCall;
  address: MessageAddress;
}

/** A path as it is known across sessions: whole, and with forward slashes. */
export function wholePath(directory: string | null, recorded: string): string {
  const path = normalisePath(recorded);
  return directory === null || isWholePath(path)
    ? posix.normalize(path)
    : posix.join(directory, path);
}

export function filesAccessed(action: Action): { path: string; change: LineCounts | undefined }[] {
  const isRead = action.kind === 'read' || (action.kind === 'other' && action.resembles === 'read');
  if (isRead && action.status === 'ok')
    return pathsOf(action).map((path) => ({ path, change: undefined }));
  return changesMade(action).map((file) => ({ path: file.path, change: linesChanged(file) }));
}

function filesOf(calls: PlacedCall[], directory: string | null): Work['files'] {
  const accessed = calls.flatMap(({ call: { name: tool, action }, address }) =>
    filesAccessed(action).map(({ path, change }) => ({
      path: wholePath(directory, path),
      access: { tool, address, change },
    })),
  );
  return [...groupBy(accessed, ({ path }) => path)]
    .map(([path, own]) => ({ path, accesses: own.map(({ access }) => access) }))
    .sort((a, b) => compare(a.path, b.path));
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
  const runs = calls.flatMap(({ call: { action }, address }) =>
    action.kind === 'run' ? { action, address } : [],
  );
  const pullRequests = [
    ...runs.flatMap(({ action }) => pullRequestsOf(action)),
    ...records.flatMap(({ prNumber: number, prUrl: url }) =>
      number !== undefined && url ? { number, url } : [],
    ),
  ];
  const named = calls.filter(({ call }) => call.name !== '');
  return {
    files: filesOf(calls, directory),
    commits: runs.flatMap(({ action, address }) =>
      commitsOf(action).map((commit) => ({ ...commit, address })),
    ),
    pullRequests: [...new Map(pullRequests.map((pull) => [pull.url, pull])).values()],
    tools: [...groupBy(named, ({ call }) => call.name)].map(([name, own]) => {
      return {
        name,
        calls: own.length,
        failures: own.filter(({ call }) => call.action.status === 'failed').length,
      };
    }),
  };
}

/** One entry a path, in the order of their first changes. */
export function totalsByFile(changes: ChangedFile[]): ChangedFile[] {
  return [...groupBy(changes, ({ path }) => path).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({
      ...first,
      added: sum(same, ({ added }) => added),
      removed: sum(same, ({ removed }) => removed),
    })),
  );
}

export function changedFiles({ files }: Work): ChangedFile[] {
  return totalsByFile(
    files.flatMap(({ path, accesses }) =>
      accesses.flatMap(({ change, address }) => (change ? { path, ...change, address } : [])),
    ),
  );
}

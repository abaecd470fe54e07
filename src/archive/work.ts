// What came of a session, and of each branch of it, as its calls record it.
import { posix } from 'node:path';
import { changesMade, pathsOf, type Action, type PullRequest } from '../model/actions.ts';
import { linesChanged, type LineCounts } from '../model/hunks.ts';
import type { StoredRecord } from '../model/records.ts';
import type { MessageAddress } from '../model/routes.ts';
import type { Item, Transcript } from '../model/transcript.ts';
import { describeEnding, endingOf } from '../transcript/ending.ts';
import { commitsOf, pullRequestsOf, withoutAmended, type Commit } from '../transcript/git.ts';
import { excerptOf } from '../transcript/title.ts';
import { liveItemsOf } from '../transcript/transcript.ts';
import { append, compare, groupBy, memoised, sum } from '../util/collections.ts';
import { isWholePath, normalisePath } from '../util/paths.ts';
import type { MessageRef } from './summary.ts';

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

interface ChangedFile extends LineCounts {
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
function totalsByFile(changes: ChangedFile[]): ChangedFile[] {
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

/** How a conversation ended. */
export interface EndingSummary {
  address: MessageAddress;
  /** Undefined when it ended with an answer. */
  verdict: string | undefined;
  /** The start of that answer, or of the last thing that was said before any other ending. */
  excerpt: string | undefined;
}

/** What a conversation did after some point in it, by which a family's page compares forks. */
export interface BranchSummary {
  /** The line of the main conversation after which the branch starts. */
  after: number;
  asked: MessageRef | null;
  ended: EndingSummary | null;
  /** Which of those two is missing because it was withdrawn. */
  withdrawn: { asked: boolean; ended: boolean };
  /** The most changed files. */
  files: ChangedFile[];
  otherFiles: number;
}

const FILES_NAMED = 6;

/** Each change to a file, with its line. A subagent's changes take the line of its starting call. */
function fileChangesOf(transcript: Transcript, addresses: Map<Item, MessageAddress>) {
  const starts = new Map<string | undefined, number>();
  for (const { agent, startedBy } of transcript.subagents) {
    if (startedBy) starts.set(agent, starts.get(startedBy.agent) ?? startedBy.call.line);
  }
  return [...addresses].flatMap(([item, address]) => {
    if (item.kind !== 'call') return [];
    const line = address.agent === undefined ? item.line : (starts.get(address.agent) ?? -1);
    return changesMade(item.action).map((change) => ({
      line,
      file: { path: normalisePath(change.path), ...linesChanged(change), address },
    }));
  });
}

function mostChangedFirst(a: ChangedFile, b: ChangedFile): number {
  return b.added + b.removed - a.added - a.removed || compare(a.path, b.path);
}

export function branchSummariser(
  transcript: Transcript,
  addresses: Map<Item, MessageAddress>,
  refTo: (item: Item | undefined) => MessageRef | null,
): (after: number) => BranchSummary {
  const live = liveItemsOf(transcript.main);
  const isWithdrawn = (item: Item) => item.kind === 'notice' && item.notice === 'withdrawn';
  const prompts = live.filter(
    (item) => item.kind === 'prompt' || (item.kind === 'notice' && item.mayBePrompt),
  );
  const lastWithdrawn = live.findLast(isWithdrawn)?.line ?? -Infinity;
  const ending = endingOf(live);
  const address = ending && addresses.get(ending.item);
  const said = ending?.status === 'answered' ? ending.item : ending?.lastWords;
  const ended = address && {
    address,
    verdict: describeEnding(ending),
    excerpt: said && excerptOf(said),
  };
  const changes = fileChangesOf(transcript, addresses);
  return (after) => {
    const later = changes.flatMap(({ line, file }) => (line > after ? file : []));
    const files = totalsByFile(later).sort(mostChangedFirst);
    const next = prompts.find(({ line }) => line > after);
    return {
      after,
      asked: next?.kind === 'prompt' ? refTo(next) : null,
      ended: ended && ending.item.line > after ? ended : null,
      withdrawn: { asked: next?.kind === 'notice', ended: !ending && lastWithdrawn > after },
      files: files.slice(0, FILES_NAMED),
      otherFiles: Math.max(0, files.length - FILES_NAMED),
    };
  };
}

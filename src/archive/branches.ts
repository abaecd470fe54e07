// What a session did after one of its messages, by which a family's branches are compared.
import { changesMade } from '../model/actions.ts';
import { linesChanged } from '../model/hunks.ts';
import type { MessageAddress } from '../model/routes.ts';
import type { Item, Transcript } from '../model/transcript.ts';
import { describeEnding, endingOf } from '../transcript/ending.ts';
import { excerptOf } from '../transcript/title.ts';
import { liveItemsOf } from '../transcript/transcript.ts';
import { compare } from '../util/collections.ts';
import { normalisePath } from '../util/paths.ts';
import type { MessageRef } from './summary.ts';
import { totalsByFile, type ChangedFile } from './work.ts';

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

// How a conversation went on from some point in it: what forks are compared by.
import { changesMade } from '../model/actions.ts';
import { linesChanged } from '../model/hunks.ts';
import type { MessageAddress } from '../model/routes.ts';
import type { Item, Transcript } from '../model/transcript.ts';
import { everyThread, itemsOf, liveItemsOf } from '../transcript/transcript.ts';
import { compare } from '../util/collections.ts';
import { normalisePath } from '../util/paths.ts';
import type { MessageRef } from './summary.ts';
import { totalsByFile, type ChangedFile } from './work.ts';

export interface BranchSummary {
  /** The line of the main conversation that it follows. */
  after: number;
  asked: MessageRef | null;
  ended: MessageRef | null;
  /** The most changed ones. */
  files: ChangedFile[];
  otherFiles: number;
}

const FILES_NAMED = 6;

/** Each change to a file, at its line. A subagent's stand at the call that started it. */
function fileChangesOf(transcript: Transcript, addresses: Map<Item, MessageAddress>) {
  const starts = new Map<string | undefined, number>();
  for (const { agent, startedBy } of transcript.subagents) {
    if (startedBy) starts.set(agent, starts.get(startedBy.agent) ?? startedBy.call.line);
  }
  return everyThread(transcript).flatMap((thread) =>
    itemsOf(thread).flatMap((item) => {
      const address = addresses.get(item);
      if (item.kind !== 'call' || !address) return [];
      const line = thread.agent === undefined ? item.line : (starts.get(thread.agent) ?? -1);
      return changesMade(item.action).map((change) => ({
        line,
        file: { path: normalisePath(change.path), ...linesChanged(change), address },
      }));
    }),
  );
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
  const prompts = live.filter(({ kind }) => kind === 'prompt');
  const closing = live.findLast(({ kind }) => kind === 'reply');
  const changes = fileChangesOf(transcript, addresses);
  return (after) => {
    const later = changes.flatMap(({ line, file }) => (line > after ? file : []));
    const files = totalsByFile(later).sort(mostChangedFirst);
    return {
      after,
      asked: refTo(prompts.find(({ line }) => line > after)),
      ended: closing && closing.line > after ? refTo(closing) : null,
      files: files.slice(0, FILES_NAMED),
      otherFiles: Math.max(0, files.length - FILES_NAMED),
    };
  };
}

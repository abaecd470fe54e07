// Why each call was made, as far as the conversation says: the prompt, and the words before the call.
import type { Item, Prompt, Reply, Transcript } from '../../model/transcript.ts';
import { isSmallTalk } from '../../transcript/title.ts';
import { everyThread } from '../../transcript/transcript.ts';

export interface Reason {
  /** The person's, also for a subagent's call. A bare "yes" gives way to the one before it. */
  prompt: Prompt | undefined;
  words: Reply | undefined;
}

export function reasonsOf(transcript: Transcript): Map<Item, Reason> {
  const reasons = new Map<Item, Reason>();
  const starts = new Map(
    transcript.subagents.map(({ agent, startedBy }) => [agent, startedBy?.call]),
  );
  for (const thread of everyThread(transcript)) {
    const start = thread.agent === undefined ? undefined : starts.get(thread.agent);
    const given = start && reasons.get(start);
    let live = given?.prompt;
    for (const { items, abandoned } of thread.turns) {
      let [prompt, words] = [live, given?.words];
      for (const item of items) {
        if (item.kind === 'prompt' && !given?.prompt && (!prompt || !isSmallTalk(item)))
          prompt = item;
        else if (item.kind === 'notice' && item.notice === 'withdrawn')
          [prompt, words] = [undefined, undefined];
        else if (item.kind === 'reply') words = item;
        else if (item.kind === 'call') reasons.set(item, { prompt, words });
      }
      if (!abandoned) live = prompt;
    }
  }
  return reasons;
}

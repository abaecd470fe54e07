// How a conversation ended: the outcome of the last thing that was asked.
import { changesMade } from '../model/actions.ts';
import type { Item, Reply } from '../model/transcript.ts';
import { shorten } from '../util/text.ts';
import { commitsOf } from './git.ts';
import { excerptOf } from './title.ts';

export type EndingStatus =
  'answered' | 'planned' | 'interrupted' | 'failed' | 'stopped' | 'unanswered';

export interface Ending {
  status: EndingStatus;
  /** What shows it: the closing reply, the plan, the error, the last call, or the unanswered prompt. */
  item: Item;
  /** The last reply to that prompt, where the turn went on after it. */
  lastWords?: Reply | undefined;
}

function isWork(item: Item): boolean {
  if (item.kind !== 'call') return false;
  const { action } = item;
  return changesMade(action).length > 0 || (action.kind === 'run' && commitsOf(action).length > 0);
}

/**
 * A turn's items, less the asides at its end. An aside is a reply, with no call, to a notification
 * that came after the turn had closed and that it was not waiting for. It waits for a subagent's
 * report, and for a task that it started after its last change or commit.
 */
function withoutAsides(items: Item[]): Item[] {
  const lastWork = items.findLastIndex(isWork);
  const awaited = new Set(items.slice(lastWork + 1));
  const reported = new Set<Item | undefined>();
  let end: number | undefined;
  let isClosed = false;
  items.forEach((item, at) => {
    if (item.kind === 'call' || item.kind === 'message') end = undefined;
    if (['reply', 'call', 'message'].includes(item.kind)) isClosed = item.kind === 'reply';
    if (item.kind !== 'notice' || item.notice !== 'notification') return;
    const isAwaited =
      !item.wasStopped &&
      !reported.has(item.call) &&
      (item.shownAt ?? (item.call && awaited.has(item.call)));
    if (item.shownAt) reported.add(item.call);
    if (isAwaited) [end, isClosed] = [undefined, false];
    else if (isClosed) end ??= at;
  });
  return items.slice(0, end);
}

function isOutcome(item: Item): boolean {
  if (item.kind === 'notice') return ['error', 'interruption', 'withdrawn'].includes(item.notice);
  return item.kind === 'reply' || item.kind === 'call';
}

function statusAfter(last: Item): EndingStatus {
  if (last.kind === 'notice') return last.notice === 'error' ? 'failed' : 'interrupted';
  if (last.kind !== 'call') return 'answered';
  const { status } = last.action;
  if (status === 'refused' || status === 'interrupted') return 'interrupted';
  return status === 'failed' ? 'failed' : 'stopped';
}

/** Undefined when nothing was said, or when the end was withdrawn. */
export function endingOf(live: Item[]): Ending | undefined {
  // Another agent's request may go unanswered too. A report, which has a note, asks for nothing.
  const request = live
    .slice(live.findLastIndex(isOutcome) + 1)
    .findLast(
      (item) => item.kind === 'prompt' || (item.kind === 'message' && item.note === undefined),
    );
  if (request) return { status: 'unanswered', item: request };
  const asked = live.findLastIndex(({ kind }) => kind === 'prompt');
  const outcomes = withoutAsides(live.slice(asked + 1)).filter(isOutcome);
  const last = outcomes.at(-1);
  if (!last || (last.kind === 'notice' && last.notice === 'withdrawn')) return undefined;

  // Handing a plan to a new session is recorded as an interruption.
  const said = outcomes.findLast(({ kind }) => kind !== 'notice');
  const plan = said?.kind === 'call' && said.action.kind === 'plan' ? said.action : undefined;
  if (said && plan?.text && (plan.isUndecided || plan.status === 'unanswered'))
    return { status: 'planned', item: said };
  const status = statusAfter(last);
  const lastWords =
    status === 'answered' ? undefined : outcomes.findLast((item) => item.kind === 'reply');
  return { status, item: last, lastWords };
}

/** A sentence for any ending but an answer, which speaks for itself. */
export function describeEnding({ status, item }: Ending): string | undefined {
  const excerpt = shorten(excerptOf(item), 140);
  if (status === 'answered') return undefined;
  if (status === 'planned') return `A plan: ${excerpt}`;
  if (status === 'unanswered') return `No answer to “${excerpt}”`;
  if (status === 'interrupted') return 'An interruption.';
  if (item.kind === 'notice') return `A failure: ${shorten(item.text, 140) || item.label}`;
  const call = item.kind === 'call' ? `${item.action.label} call` : 'call';
  return status === 'failed'
    ? `A failure: the last ${call} failed, and no reply followed.`
    : `No closing reply: the record stops at a ${call}.`.replace(/ a (?=[AEIO])/, ' an ');
}

// What an export holds: a conversation or a part of one, with its subagents. The writers are given
// nothing else, so what lies outside cannot reach a file.
import type { Item, Subagent, Thread } from '../model/transcript.ts';
import { promptTitle } from '../transcript/title.ts';
import { itemsOf } from '../transcript/transcript.ts';
import { StemmaError } from '../util/errors.ts';
import { didYouMean } from '../util/nearest.ts';
import { rangeFinder, type FoundMessage, type MessageRange } from './messages.ts';
import { homeOfSubagent, wholeConversation, type HistoryEntry, type OpenSession } from './open.ts';

/** The exchange that holds a message, or a range that runs to the thread's edge where it has no end. */
export type Part = { exchange: string } | Partial<MessageRange>;

export interface Choice {
  tools: boolean;
  thinking: boolean;
  part?: Part | undefined;
}

export interface ExtractedThread {
  agent: string | undefined;
  title: string;
  entries: HistoryEntry[];
}

export interface Extract extends Choice {
  /** The thread that was asked for, and then the subagents that it started. */
  threads: [ExtractedThread, ...ExtractedThread[]];
}

/** From one time up to another. An end that is missing is open. */
interface Period {
  start?: string | undefined;
  end?: string | undefined;
}

type Message = HistoryEntry & FoundMessage;

function subagentEntries(subagent: Subagent, session: string): HistoryEntry[] {
  return itemsOf(subagent).map((item) => ({ item, abandoned: undefined, session, departures: [] }));
}

function findSubagent(open: OpenSession, id: string) {
  const home = homeOfSubagent(open, id)?.session;
  const subagent = home && open.transcriptOf(home).subagents.find(({ agent }) => agent === id);
  return subagent ? { subagent, home } : undefined;
}

function opensExchange({ item }: HistoryEntry): boolean {
  return item.kind === 'prompt' ? !item.midTurn : item.kind === 'notice' && !!item.mayBePrompt;
}

/** The messages of a part, and the thread that they are in. */
function findPart(open: OpenSession, main: HistoryEntry[], part: Part) {
  const threads = [
    { agent: undefined, entries: main },
    ...withSubagents(open, main, {}, open.transcript.subagents),
  ];
  const all = threads.flatMap(({ agent, entries }) =>
    entries.map((entry): Message => ({ ...entry, agent, branch: entry.abandoned?.branch })),
  );
  const findRange = rangeFinder(all);
  const find = (from = '', to = from) => {
    const found = findRange({ from, to });
    if (!('fault' in found)) return found;
    throw new StemmaError(found.fault, {
      hint: didYouMean(
        found.near,
        'Give the part after #m- in the address of a message, and both ends from one thread.',
      ),
    });
  };
  const [named] = find('exchange' in part ? part.exchange : (part.from ?? part.to));
  const thread = all.filter(({ agent }) => agent === named?.agent);
  if (!('exchange' in part)) {
    const live = thread.filter(({ branch }) => branch === undefined || branch === named?.branch);
    const { from = live[0]?.item.anchor, to = live.at(-1)?.item.anchor } = part;
    return { thread, messages: find(from, to) };
  }
  const onBranch = thread.filter(({ branch }) => branch === named?.branch);
  const at = onBranch.findIndex((message) => message === named);
  const start = onBranch.findLastIndex((message, index) => index <= at && opensExchange(message));
  const end = onBranch.findIndex((message, index) => index > at && opensExchange(message));
  return { thread, messages: onBranch.slice(Math.max(start, 0), end === -1 ? undefined : end) };
}

/**
 * A subagent can be given further tasks, later or in another session. Its first task goes with the
 * call that started it, and each further one with the time at which it was given.
 */
function tasksWithin(
  entries: HistoryEntry[],
  hasFirst: boolean,
  isWithin: (time: string | undefined) => boolean,
): HistoryEntry[] {
  let tasks = 0;
  let isKept = hasFirst;
  let isWhole = true;
  return entries.flatMap((entry) => {
    const { item } = entry;
    if ((item.kind === 'prompt' || item.kind === 'message') && tasks++ > 0)
      isKept = isWithin(item.time);
    isWhole &&= isKept;
    if (!isKept) return [];
    return isWhole ? entry : { ...entry, item: withoutRetelling(item) };
  });
}

/** Whether a thread was at that time on an abandoned branch that the entries leave out. */
function isSkipped({ turns }: Thread, time: string, entries: HistoryEntry[]): boolean {
  const turn = turns.findLast(({ items: [first] }) => first?.time && first.time <= time);
  // A fork's copy may have a new uuid, but it keeps its time.
  const times = new Set(turn?.items.map((item) => item.time));
  return turn?.abandoned !== undefined && !entries.some(({ item }) => times.has(item.time));
}

/** The subagents that these entries' calls name, those that they name in turn, and any `others`. */
function withSubagents(
  open: OpenSession,
  entries: HistoryEntry[],
  period: Period,
  others: Subagent[],
): ExtractedThread[] {
  const calls = new Set<string>();
  const named = new Set<string>();
  const follow = (some: HistoryEntry[]) => {
    for (const { item } of some) {
      if (item.kind !== 'call') continue;
      calls.add(item.id ?? item.anchor);
      for (const id of item.subagents) named.add(id);
    }
  };
  follow(entries);
  for (const { agent } of others) named.add(agent);
  const leftAt = entries.findLast((entry) => isInherited(open, entry))?.item.time;
  const threads: ExtractedThread[] = [];
  // The set grows while it is read.
  for (const id of named) {
    const found = findSubagent(open, id);
    if (!found) continue;
    const { subagent, home } = found;
    const call = subagent.startedBy?.call;
    const hasFirst = !call || others.includes(subagent) || calls.has(call.id ?? call.anchor);
    const { start = '' } = period;
    const end = home === open.session.id ? period.end : (leftAt ?? period.end);
    const { main } = open.transcriptOf(home);
    const kept = tasksWithin(subagentEntries(subagent, home), hasFirst, (time) =>
      time === undefined
        ? hasFirst && !end
        : time >= start && (!end || time < end) && !isSkipped(main, time, entries),
    );
    if (kept.length === 0) continue;
    follow(kept);
    threads.push({ agent: id, title: hasFirst ? subagent.title : titleOf(kept), entries: kept });
  }
  return threads;
}

/** Whether an entry of the main conversation came from an earlier session. */
export function isInherited(open: OpenSession, { item, session }: HistoryEntry): boolean {
  return session !== open.session.id || item.line <= open.lastInheritedLine;
}

function titleOf(entries: HistoryEntry[]): string {
  for (const { item } of entries)
    if (item.kind === 'prompt' || item.kind === 'message') return promptTitle(item);
  return 'Part of a conversation';
}

/** A summary tells of all that came before it, so a part keeps only its label. */
function withoutRetelling(item: Item): Item {
  if (item.kind !== 'notice' || (item.notice !== 'summary' && !item.isRecap)) return item;
  return { ...item, label: `${item.label}, left out of this part`, text: '', preview: undefined };
}

function chosenPart(open: OpenSession, main: HistoryEntry[], part: Part) {
  const { thread, messages } = findPart(open, main, part);
  const [first, last] = [messages[0], messages.at(-1)];
  const after = thread.slice(thread.findIndex((message) => message === last) + 1);
  const isOnOneBranch = first?.branch === last?.branch;
  const entries = messages.map(({ item, abandoned, session }): HistoryEntry => ({
    item: first === last ? item : withoutRetelling(item),
    abandoned: isOnOneBranch ? undefined : abandoned,
    session,
    departures: [],
  }));
  const timeOf = (some: Message[]) => some.find(({ item }) => item.time)?.item.time;
  // Where a later message has no time, no further task can be shown to lie before it.
  const end = after.length > 0 ? (timeOf(after) ?? '0') : undefined;
  return {
    thread: { agent: first?.agent, title: titleOf(entries), entries },
    period: { start: timeOf(messages), end },
  };
}

export function isChosen({ kind }: Item, { tools, thinking }: Choice): boolean {
  return kind === 'thinking' ? thinking : kind !== 'call' || tools;
}

export function extractOf(open: OpenSession, choice: Choice): Extract {
  const { tools, thinking, part } = choice;
  const { id, title, lacksMain } = open.session;
  // A branch that an ancestor left is no part of this session's history.
  const main = wholeConversation(open).filter((entry) => !entry.abandoned || entry.session === id);
  const { thread, period } = part
    ? chosenPart(open, main, part)
    : { thread: { agent: undefined, title, entries: main }, period: {} };
  if (part && !thread.entries.some(({ item }) => isChosen(item, choice))) {
    throw new StemmaError('Nothing is left of that part.', {
      hint: 'Leave out --no-tools and --no-thinking, or choose other messages.',
    });
  }
  const others = part ? [] : open.transcript.subagents;
  const subagents = tools || lacksMain ? withSubagents(open, thread.entries, period, others) : [];
  return { tools, thinking, part, threads: [thread, ...subagents] };
}

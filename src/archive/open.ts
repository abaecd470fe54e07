// Loads a session's body, and relates it to the history that the session inherited.
import type { Parent } from '../model/catalogue.ts';
import type { Abandoned, Item, Thread, Transcript } from '../model/transcript.ts';
import { outputFinder, readSession } from '../store/read.ts';
import { layOut, type Layout } from '../transcript/pages.ts';
import { itemsOf, readTranscript } from '../transcript/transcript.ts';
import type { Ancestor, SessionContext } from './context.ts';
import type { Descent } from './lineage/resolve.ts';

/** A session with its body loaded. Only one or two are open at a time. */
export interface OpenSession extends SessionContext, Layout, Ownership {
  store: string;
  transcript: Transcript;
  /** An ancestor's transcript, read when it is first asked for. */
  transcriptOf: (id: string) => Transcript;
}

export function openSession(store: string, context: SessionContext): OpenSession {
  const { session, ancestors } = context;
  const findOutput = outputFinder(store, [session.id, ...ancestors.map(({ id }) => id)]);
  const loaded = new Map<string, Transcript>();
  const transcriptOf = (id: string) => {
    const transcript = loaded.get(id) ?? readTranscript(readSession(store, id), findOutput);
    loaded.set(id, transcript);
    return transcript;
  };
  const transcript = transcriptOf(session.id);
  creditAuthors(context, transcriptOf);
  return {
    ...context,
    ...layOut(session.id, transcript),
    ...ownershipOf(transcript, session.descent),
    store,
    transcript,
    transcriptOf,
  };
}

/** Names whoever typed an inherited prompt, where the session was taken over from someone else. */
function creditAuthors(
  { session, ancestors }: SessionContext,
  transcriptOf: OpenSession['transcriptOf'],
): void {
  if (ancestors.every(({ author }) => author === session.author)) return;
  const chain = [{ ...session, ...session.descent }, ...ancestors];
  // An ancestor adds nothing if its child has the same author and all of its history.
  const needed = chain.filter(({ author }, at) => {
    const child = chain[at - 1];
    return child?.author !== author || child.lacksEarlyHistory;
  });
  const firstAuthors = new Map<string, string>();
  for (const { id, author } of needed.toReversed()) {
    for (const item of itemsOf(transcriptOf(id).main)) {
      if (item.kind !== 'prompt') continue;
      // A copy may have a new uuid, but it keeps its time.
      const key = `${item.time ?? ''}/${item.text}`;
      const first = firstAuthors.get(key) ?? author;
      firstAuthors.set(key, first);
      if (first !== session.author) item.speaker ??= first;
    }
  }
}

/** The session whose folder has a subagent's records: this one, or the ancestor that started it. */
export function homeOfSubagent(
  { session, ancestors }: SessionContext,
  agent: string,
): { session: string; agent: string; title: string } | undefined {
  for (const { id, subagents } of [session, ...ancestors]) {
    const title = subagents.find((candidate) => candidate.id === agent)?.title;
    if (title !== undefined) return { session: id, agent, title };
  }
  return undefined;
}

/** What a session's file copied from earlier sessions. */
export type Inheritance = Pick<Descent, 'inheritedThrough' | 'borrowed'>;

interface Ownership {
  /** The copied history ends at this line of the main conversation. */
  lastInheritedLine: number;
  /** Whether an item is part of the copied history, and so is shown folded. */
  isInherited: (item: Item, thread: Thread) => boolean;
  /** Whether an item is counted and indexed in another session instead. */
  isBorrowed: (item: Item, thread: Thread) => boolean;
}

export function ownershipOf(transcript: Transcript, inheritance: Inheritance): Ownership {
  const { inheritedThrough, borrowed } = inheritance;
  const lastInheritedLine =
    inheritedThrough === null
      ? -1
      : transcript.records.findIndex(({ uuid }) => uuid === inheritedThrough);
  const uuids = new Set(borrowed);
  const starts = new Map(transcript.subagents.map(({ agent, startedBy }) => [agent, startedBy]));

  // Notices and other agents' messages have no owner of their own, so they go with the copied history around them.
  const inMain = (item: Item) =>
    uuids.has(item.uuid) ||
    ((item.kind === 'notice' || item.kind === 'message') &&
      uuids.size > 0 &&
      item.line <= lastInheritedLine);
  const isBorrowed = (item: Item, thread: Thread) => {
    if (thread.agent === undefined) return inMain(item);
    const start = starts.get(thread.agent);
    return start !== undefined && start.agent === undefined && inMain(start.call);
  };
  const isInherited = (item: Item, thread: Thread) =>
    thread.agent === undefined && item.line <= lastInheritedLine;
  return { lastInheritedLine, isInherited, isBorrowed };
}

export interface HistoryEntry {
  item: Item;
  abandoned: Abandoned | undefined;
  /** The session whose folder holds the item's images. */
  session: string;
  /** The forks made just after the item, among the open session and its ancestors. */
  departures: { id: string; title: string; parent: Parent }[];
}

interface Conversation {
  entries: HistoryEntry[];
  /** Where each record ends in `entries`, under every uuid that it is known to have had. */
  positions: Map<string | null | undefined, number>;
}

/** The SDK gives each copied record a new uuid, and notes the old one. */
function formerUuids({ records }: Transcript): Map<string, string> {
  return new Map(
    records.flatMap(({ uuid, forkedFrom }) =>
      uuid && forkedFrom?.messageUuid ? [[uuid, forkedFrom.messageUuid] as const] : [],
    ),
  );
}

/** The ancestors' history up to the last record that a session copied, then the session's own. */
function extendHistory(
  earlier: Conversation,
  session: string,
  transcript: Transcript,
): Conversation {
  const former = formerUuids(transcript);
  const own = transcript.main.turns.flatMap(({ items, abandoned }) =>
    items.map((item) => {
      const copied =
        earlier.positions.get(item.uuid) ?? earlier.positions.get(former.get(item.uuid));
      return { item, abandoned, copied };
    }),
  );
  const end = own.reduce((last, { copied = -1 }) => Math.max(last, copied), -1);
  // The branch that a fork started from is its live history, even if the ancestor left it later.
  const branch = earlier.entries[end]?.abandoned?.branch;
  const entries = earlier.entries
    .slice(0, end + 1)
    .map((entry) =>
      entry.abandoned?.branch === branch ? { ...entry, abandoned: undefined } : entry,
    );
  const positions = new Map([...earlier.positions].filter(([, at]) => at <= end));
  for (const { item, abandoned, copied } of own) {
    positions.set(item.uuid, copied ?? entries.length);
    if (copied === undefined) entries.push({ item, abandoned, session, departures: [] });
  }
  return { entries, positions };
}

/** `chain` is the open session, then its parent, and so on. */
function markDepartures(
  { entries, positions }: Conversation,
  chain: Omit<Ancestor, 'author' | 'subagents'>[],
  open: OpenSession,
): void {
  for (const { id, title, parent, inheritedThrough } of chain) {
    if (!parent || inheritedThrough === null) return;
    if (!positions.has(parent.forkPoint)) {
      const transcript = open.transcriptOf(id);
      // The history came through this session, so if none of it did, none came from those before.
      if (!transcript.records.some(({ uuid }) => positions.has(uuid))) return;
      for (const [uuid, former] of formerUuids(transcript)) {
        const at = positions.get(uuid);
        if (at !== undefined) positions.set(former, at);
      }
    }
    const isOwn = ({ item, session }: HistoryEntry) =>
      session === id && item.line > open.lastInheritedLine;
    const at =
      id === open.session.id
        ? entries.findLastIndex((entry) => !isOwn(entry))
        : (positions.get(inheritedThrough) ?? positions.get(parent.forkPoint));
    entries[at ?? -1]?.departures.unshift({ id, title, parent });
  }
}

/** A session's whole conversation from the root, also where its own file starts later. */
export function wholeConversation(open: OpenSession): HistoryEntry[] {
  const { id, title, descent } = open.session;
  const chain = [{ id, title, ...descent }, ...open.ancestors];
  const firstWhole = chain.findIndex((link) => !link.lacksEarlyHistory);
  const needed = firstWhole === -1 ? chain : chain.slice(0, firstWhole + 1);
  let history: Conversation = { entries: [], positions: new Map() };
  for (const link of needed.toReversed())
    history = extendHistory(history, link.id, open.transcriptOf(link.id));
  markDepartures(history, chain, open);
  return history.entries;
}

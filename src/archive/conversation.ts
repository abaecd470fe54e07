// A session's whole conversation from the root, also where its own file starts later.
import type { Parent } from '../model/catalogue.ts';
import type { Abandoned, Item, Transcript } from '../model/transcript.ts';
import type { Ancestor } from './context.ts';
import type { OpenSession } from './open.ts';

export interface HistoryEntry {
  item: Item;
  abandoned: Abandoned | undefined;
  /** The session whose folder holds its images. */
  session: string;
  /** The sessions, down to this one, that left their parent just after it. */
  departures: { id: string; title: string; parent: Parent }[];
}

type Link = Omit<Ancestor, 'subagents'>;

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

/** What was told, up to the last record that a session copied from it, and then the rest of that session. */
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
  const entries = earlier.entries.slice(0, end + 1);
  const positions = new Map([...earlier.positions].filter(([, at]) => at <= end));
  for (const { item, abandoned, copied } of own) {
    positions.set(item.uuid, copied ?? entries.length);
    if (copied === undefined) entries.push({ item, abandoned, session, departures: [] });
  }
  return { entries, positions };
}

/** `line` starts with the open session, and each in it copied from the next. */
function markDepartures(
  { entries, positions }: Conversation,
  line: Link[],
  open: OpenSession,
): void {
  for (const { id, title, parent, inheritedThrough } of line) {
    if (!parent || inheritedThrough === null) return;
    if (!positions.has(parent.forkPoint)) {
      for (const [uuid, former] of formerUuids(open.transcriptOf(id))) {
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

export function wholeConversation(open: OpenSession): HistoryEntry[] {
  const { id, title, descent } = open.session;
  const line = [{ id, title, ...descent }, ...open.ancestors];
  const firstWhole = line.findIndex((link) => !link.lacksEarlyHistory);
  const history = (
    firstWhole === -1 ? line : line.slice(0, firstWhole + 1)
  ).reduceRight<Conversation>(
    (earlier, link) => extendHistory(earlier, link.id, open.transcriptOf(link.id)),
    { entries: [], positions: new Map() },
  );
  markDepartures(history, line, open);
  return history.entries;
}

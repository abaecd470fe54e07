// A session's whole conversation from the root, also where its own file starts later.
import type { Parent } from '../model/catalogue.ts';
import type { Abandoned, Item, Transcript } from '../transcript/types.ts';
import type { Ancestor } from './context.ts';
import type { OpenSession } from './open.ts';

export interface Said {
  item: Item;
  abandoned: Abandoned | undefined;
  /** The session whose folder holds its images. */
  session: string;
  /** The sessions, down to this one, that left their parent just after it. */
  departures: { id: string; title: string; parent: Parent }[];
}

type Link = Omit<Ancestor, 'agents'>;

interface Telling {
  said: Said[];
  /** Where each record ends in `said`, under every uuid that it is known to have had. */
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
function carryOn(front: Telling, session: string, transcript: Transcript): Telling {
  const former = formerUuids(transcript);
  const own = transcript.main.turns.flatMap(({ items, abandoned }) =>
    items.map((item) => {
      const copied = front.positions.get(item.uuid) ?? front.positions.get(former.get(item.uuid));
      return { item, abandoned, copied };
    }),
  );
  const end = own.reduce((last, { copied = -1 }) => Math.max(last, copied), -1);
  const said = front.said.slice(0, end + 1);
  const positions = new Map([...front.positions].filter(([, at]) => at <= end));
  for (const { item, abandoned, copied } of own) {
    positions.set(item.uuid, copied ?? said.length);
    if (copied === undefined) said.push({ item, abandoned, session, departures: [] });
  }
  return { said, positions };
}

/** `line` starts with the open session, and each in it copied from the next. */
function markDepartures({ said, positions }: Telling, line: Link[], open: OpenSession): void {
  for (const { id, title, parent, inheritedThrough } of line) {
    if (!parent || inheritedThrough === null) return;
    if (!positions.has(parent.forkPoint)) {
      for (const [uuid, former] of formerUuids(open.transcriptOf(id))) {
        const at = positions.get(uuid);
        if (at !== undefined) positions.set(former, at);
      }
    }
    const isOwn = ({ item, session }: Said) => session === id && item.line > open.lastInheritedLine;
    const at =
      id === open.session.id
        ? said.findLastIndex((entry) => !isOwn(entry))
        : (positions.get(inheritedThrough) ?? positions.get(parent.forkPoint));
    said[at ?? -1]?.departures.unshift({ id, title, parent });
  }
}

export function wholeConversation(open: OpenSession): Said[] {
  const { id, title, descent } = open.session;
  const line = [{ id, title, ...descent }, ...open.ancestors];
  const firstWhole = line.findIndex((link) => !link.lacksFront);
  const telling = (firstWhole === -1 ? line : line.slice(0, firstWhole + 1)).reduceRight<Telling>(
    (front, link) => carryOn(front, link.id, open.transcriptOf(link.id)),
    { said: [], positions: new Map() },
  );
  markDepartures(telling, line, open);
  return telling.said;
}

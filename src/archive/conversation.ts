// A session's whole conversation from the root, also where its own file starts later.
import type { Abandoned, Item, Transcript } from '../transcript/types.ts';
import type { Ancestor } from './context.ts';
import type { OpenSession } from './open.ts';

export interface Said {
  item: Item;
  abandoned: Abandoned | undefined;
  /** The session whose folder holds its images. */
  session: string;
  /** The sessions, down to this one, that left their parent just after it. */
  departures: Pick<Ancestor, 'id' | 'title'>[];
}

function saidIn(session: string, { main }: Transcript): Said[] {
  return main.turns.flatMap(({ items, abandoned }) =>
    items.map((item) => ({ item, abandoned, session, departures: [] })),
  );
}

function withFront(parent: Said[], own: Said[]): Said[] {
  const ownUuids = new Set(own.map(({ item }) => item.uuid));
  const front = parent.slice(0, parent.findLastIndex(({ item }) => ownUuids.has(item.uuid)) + 1);
  const frontUuids = new Set(front.map(({ item }) => item.uuid));
  return [...front, ...own.filter(({ item }) => !frontUuids.has(item.uuid))];
}

export function wholeConversation(open: OpenSession): Said[] {
  const { id, title, descent } = open.session;
  const line = [{ id, title, ...descent }, ...open.ancestors];
  const oldestNeeded =
    line.findLastIndex((link, at) => at + 1 < line.length && link.lacksFront) + 1;
  const handedOver = line.findIndex((link) => link.inheritedThrough === null);
  const copied = handedOver === -1 ? line : line.slice(0, handedOver + 1);

  const said = copied
    .slice(0, oldestNeeded + 1)
    .reduceRight<Said[]>(
      (front, link) => withFront(front, saidIn(link.id, open.transcriptOf(link.id))),
      [],
    );

  const lastOfRecord = new Map(said.map((entry) => [entry.item.uuid, entry]));
  const firstOwn = said.findIndex(
    ({ item, session }) => session === id && item.line > open.lastInheritedLine,
  );
  const lastInherited = firstOwn === -1 ? said.at(-1) : said[firstOwn - 1];
  for (const link of copied.filter(({ inheritedThrough }) => inheritedThrough !== null).reverse()) {
    const inAncestor =
      lastOfRecord.get(link.inheritedThrough ?? '') ??
      lastOfRecord.get(link.parent?.forkPoint ?? '');
    (link.id === id ? lastInherited : inAncestor)?.departures.push(link);
  }
  return said;
}

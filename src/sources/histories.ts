// What the formats without ids share: a history is known by its file's name and by what it says.
import { basename } from 'node:path';
import { keyOf, type StoredRecord } from '../model/records.ts';
import { derivedUuid } from '../util/ids.ts';
import type { JsonObject } from '../util/json.ts';
import { objectsIn } from './documents.ts';
import type { ReadReport, SourceGroup, SourceSession } from './source.ts';

/** Each file's histories. Messages that are in no wrapper make up one, as its `messages`. */
export function* historiesIn(
  { files }: SourceGroup,
  report: ReadReport,
  isMessage: (object: JsonObject) => boolean,
): Generator<{ name: string; history: JsonObject }> {
  for (const path of files) {
    const name = basename(path);
    const messages: JsonObject[] = [];
    for (const object of objectsIn(path, report.warn)) {
      if (isMessage(object)) messages.push(object);
      else yield { name, history: object };
    }
    if (messages.length > 0) yield { name, history: { messages } };
  }
}

function saidIn({ type, speaker, message, content }: StoredRecord): string {
  return JSON.stringify([type, speaker, message?.content ?? content]);
}

/** Each uuid covers all that came before, so two histories share them only as far as they agree. */
export function chained(seed: string, records: StoredRecord[]): StoredRecord[] {
  let uuid = seed;
  return records.map((record) => {
    if (record.key !== undefined) return record;
    uuid = derivedUuid(uuid + saidIn(record));
    return { ...record, uuid };
  });
}

/** Gives a history, and its records, ids. They come from its source, so no redaction rule moves them. */
export function identified(session: SourceSession, name: string, ownId?: string): SourceSession {
  const opening = session.main.slice(0, session.main.findIndex(({ message }) => message) + 1);
  const id = derivedUuid(ownId ?? [name, ...opening.map(saidIn)].join('\n'));
  return {
    ...session,
    id,
    main: chained(id, session.main),
    idFrom: ownId === undefined ? 'opening' : 'source',
  };
}

/** Where a stored history has the same id and neither extends the other, this one moves aside. */
export function apartFromRivals(
  session: SourceSession,
  storedUnder: (id: string) => StoredRecord[],
): SourceSession {
  const rival = storedUnder(session.id);
  const stored = rival.filter(({ uuid }) => uuid);
  const uuids = session.main.flatMap(({ uuid }) => uuid ?? []);
  const parting = uuids.find((uuid, at) => uuid !== (stored[at]?.uuid ?? uuid));
  if (parting === undefined) return session;

  // Moving aside renews every uuid, which must not undo a withdrawal.
  if (session.idFrom === 'source' && stored.every(({ withdrawn }) => withdrawn)) return session;
  const withdrawn = new Map(
    rival.flatMap((record) => (record.withdrawn ? [[keyOf(record), record]] : [])),
  );
  const main = session.main.map((record) => {
    const emptied = withdrawn.get(keyOf(record));
    if (!emptied) return record;
    return record.key === undefined
      ? { ...record, forkedFrom: { messageUuid: record.uuid } }
      : emptied;
  });
  const id = derivedUuid(parting);
  return apartFromRivals({ ...session, id, main: chained(id, main) }, storedUnder);
}

import { blocksOf, messageUuid, threadsOf, type StoredRecord } from '../../model/records.ts';
import { carriesFile, fileCallsIn } from '../../store/file-copies.ts';
import type { Tombstone } from '../../store/layout.ts';
import { readTombstones, readSession } from '../../store/read.ts';
import { distinctive, inputsOf, textsOf } from '../../store/texts.ts';
import { share } from '../../store/tombstones.ts';
import { withdraw } from '../../store/withdraw.ts';
import { asObject } from '../../util/json.ts';

/** What a withdrawal takes, and what it leaves that may still tell of it. Messages are named `ID#UUID`. */
export interface Impact {
  /** How many records go from each session. */
  records: Map<string, number>;
  /** How many edits that stay lose their copy of a whole file, in each session. */
  fileCopies: Map<string, number>;
  /** Messages that repeat its words. */
  quoting: string[];
  /** Calls that read or changed the file that it did. */
  onSameFile: string[];
}

function proposesPlan(record: StoredRecord): boolean {
  return blocksOf(record).some(({ input }) => asObject(input).plan);
}

function quotersIn(records: StoredRecord[], texts: Set<string>): StoredRecord[] {
  return (texts.size === 0 ? [] : records).filter((record) => {
    const whole = JSON.stringify(record)
      .replace(/\\[nrt]/g, ' ')
      .replace(/\\(.)/g, '$1')
      .replace(/\s+/g, ' ');
    return [...texts].some((text) => whole.includes(text));
  });
}

/** Withdraws from copies in memory, again and again until no fork of a fork gives a new tombstone. */
export function impactOf(
  store: string,
  relatives: string[],
  id: string,
  tombstone: Tombstone,
): Impact {
  const tombstones = new Map(
    relatives.map((relative) => [relative, readTombstones(store, relative)]),
  );
  tombstones.get(id)?.push(tombstone);
  const shared = share([...tombstones.values()].flat(), new Map());
  const [texts, paths] = [new Set<string>(), new Set<string>()];

  for (;;) {
    const impact: Impact = {
      records: new Map(),
      fileCopies: new Map(),
      quoting: [],
      onSameFile: [],
    };
    let isSettled = true;
    for (const [relative, own] of tombstones) {
      const session = readSession(store, relative);
      const carriers = threadsOf(session).flat().filter(carriesFile);
      const gone = withdraw(session, own, shared);
      for (const found of gone.tombstones) own.push(found);
      share(gone.tombstones, shared);
      isSettled &&= gone.tombstones.length === 0;
      const stripped = carriers.filter((record) => !carriesFile(record)).length;
      if (stripped > 0) impact.fileCopies.set(relative, stripped);
      if (gone.records.length > 0) impact.records.set(relative, gone.records.length);

      // Of a whole session, only a plan is passed on word for word, to the session that carries it out.
      const telling = tombstone.session ? gone.records.filter(proposesPlan) : gone.records;
      for (const text of distinctive([...telling.flatMap(textsOf), ...telling.flatMap(inputsOf)]))
        texts.add(text);
      for (const path of tombstone.session ? [] : gone.paths) paths.add(path);
      const left = threadsOf(session).flat();
      const name = (record: StoredRecord) => `${relative}#${messageUuid(record)}`;
      for (const record of quotersIn(left, texts)) impact.quoting.push(name(record));
      for (const { path, call } of fileCallsIn(left))
        if (paths.has(path)) impact.onSameFile.push(name(call));
    }
    if (isSettled) return impact;
  }
}

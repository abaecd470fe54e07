import { groupBy } from '../../util/collections.ts';
import type { Archive, Session } from '../archive.ts';
import { ownArtefacts } from './summary.ts';

/** For each of a session's artefacts, by route, the same path in other sessions. */
export type Elsewhere = Record<string, { route: string; session: string; time: string | null }[]>;

/** Only the latest are named, or a file that every session edits would cost their square. */
const MOST_ELSEWHERE = 10;

const holders = new WeakMap<Archive, ReturnType<typeof holdersOf>>();

function holdersOf({ sessions }: Archive) {
  const all = [...sessions.values()].flatMap((session) =>
    ownArtefacts(session).map(({ file, route, time }) => ({
      file,
      route,
      session: session.title,
      time,
    })),
  );
  return groupBy(all, ({ file }) => file);
}

export function elsewhereOf(archive: Archive, session: Session): Elsewhere {
  const byFile = holders.get(archive) ?? holdersOf(archive);
  holders.set(archive, byFile);
  return Object.fromEntries(
    session.artefacts.map(({ file, route }) => [
      route,
      (byFile.get(file) ?? [])
        .slice(0, MOST_ELSEWHERE + 1)
        .filter((other) => other.route !== route)
        .slice(0, MOST_ELSEWHERE)
        .map(({ file: _, ...other }) => other),
    ]),
  );
}

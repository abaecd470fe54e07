import { StemmaError } from '../model/errors.ts';
import { nearest } from '../model/nearest.ts';
import { addressedSessions, type Archive, type Session } from './archive.ts';

const MOST_NAMED = 5;

/** What an id or its prefix names: exactly one of the ids, or else the ones that come nearest. */
export function matchId(
  typed: string,
  ids: string[],
): { id: string } | { ambiguous: boolean; near: string[] } {
  if (ids.includes(typed)) return { id: typed };
  const [only, ...others] = ids.filter(
    (id) => typed !== '' && id.toLowerCase().startsWith(typed.toLowerCase()),
  );
  if (only !== undefined)
    return others.length === 0
      ? { id: only }
      : { ambiguous: true, near: [only, ...others].slice(0, MOST_NAMED) };
  const byPrefix = new Map(ids.map((id) => [id.slice(0, typed.length), id]));
  return {
    ambiguous: false,
    near: nearest(typed, [...byPrefix.keys()]).flatMap((prefix) => byPrefix.get(prefix) ?? []),
  };
}

export function findSession(archive: Archive, typed: string): Session {
  const sessions = addressedSessions(archive);
  const match = matchId(typed, [...sessions.keys()]);
  const session = 'id' in match ? sessions.get(match.id) : undefined;
  if (session) return session;
  const { ambiguous = false, near = [] } = 'near' in match ? match : {};
  const candidates = near.map((id) => `\n  ${id}  ${sessions.get(id)?.title ?? ''}`).join('');
  throw new StemmaError(
    ambiguous
      ? `More than one session starts with "${typed}".`
      : `No session has the id "${typed}".`,
    {
      hint: candidates
        ? `Did you mean one of these?${candidates}`
        : "The `list` command gives every id. It is also the part after /sessions/ in a session's address.",
    },
  );
}

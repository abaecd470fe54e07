import { distinct } from '../util/collections.ts';
import { StemmaError } from '../util/errors.ts';
import { nearest } from '../util/nearest.ts';
import { addressedSessions, type Archive, type Session } from './archive.ts';

const MOST_NAMED = 5;

/** What an id or its prefix names: exactly one value, or else the ids that come nearest. */
export function matchId<T>(
  typed: string,
  known: Map<string, T>,
): { found: T } | { isAmbiguous: boolean; near: [id: string, value: T][] } {
  const exact = known.get(typed);
  if (exact !== undefined) return { found: exact };

  const starting = [...known].filter(
    ([id]) => typed !== '' && id.toLowerCase().startsWith(typed.toLowerCase()),
  );
  const [first, second] = starting;
  if (second) return { isAmbiguous: true, near: starting.slice(0, MOST_NAMED) };
  if (first) return { found: first[1] };

  const byPrefix = new Map([...known].map((entry) => [entry[0].slice(0, typed.length), entry]));
  const near = nearest(typed, [...byPrefix.keys()]).map((prefix) => byPrefix.get(prefix));
  return { isAmbiguous: false, near: distinct(near) };
}

export function findSession(archive: Archive, typed: string): Session {
  const match = matchId(typed, addressedSessions(archive));
  if ('found' in match) return match.found;

  const candidates = match.near.map(([id, { title }]) => `\n  ${id}  ${title}`).join('');
  const fault = match.isAmbiguous ? 'More than one session starts with' : 'No session has the id';
  throw new StemmaError(`${fault} "${typed}".`, {
    hint: candidates
      ? `Did you mean one of these?${candidates}`
      : "`stemma list` gives every id. It is also the part after /sessions/ in a session's address.",
  });
}

// Finds messages by the ids that people paste: a uuid, an anchor, or the start of either.
import { aliasesOf, type Item } from '../model/transcript.ts';
import { excerptOf } from '../transcript/title.ts';
import { shorten } from '../util/text.ts';
import { matchId } from './archive.ts';

/** Uuids or their prefixes. One message is a range that ends where it starts. */
export interface MessageRange {
  from: string;
  to: string;
}

/** Why a target was not found, and what may have been meant. */
export interface Unresolved {
  fault: string;
  near: string[];
}

export function lookUp<T>(
  noun: string,
  typed: string,
  known: Map<string, T>,
  describe: (value: T) => string,
): T | Unresolved {
  const match = matchId(typed, known);
  if ('found' in match) return match.found;
  return {
    fault: match.isAmbiguous ? `More than one ${noun} starts with "${typed}".` : `No such ${noun}.`,
    near: match.near.map(([id, value]) => `${id}  ${shorten(describe(value), 60)}`),
  };
}

export interface FoundMessage {
  item: Item;
  agent: string | undefined;
  /** The abandoned branch that it is on. */
  branch: string | undefined;
}

/** Gives the function that finds a range's messages, without the abandoned branches that it passes. */
export function rangeFinder<T extends FoundMessage>(
  all: T[],
): (range: MessageRange) => T[] | Unresolved {
  // Reversed, so that the first of several with one key is the one that stays.
  const keyed = (keyOf: (item: Item) => string) =>
    new Map(all.toReversed().map((found) => [keyOf(found.item), found]));
  const [byUuid, byAnchor] = [keyed(({ uuid }) => uuid), keyed(({ anchor }) => anchor)];
  for (const found of all) {
    for (const alias of aliasesOf(found.item)) if (!byUuid.has(alias)) byUuid.set(alias, found);
  }

  const find = (typed: string) => {
    const uuid = typed.replace(/^#?\^?(?:m-)?/, '');
    const exact = byAnchor.get(`m-${uuid}`);
    return exact ?? lookUp('message', uuid, byUuid, ({ item }) => excerptOf(item));
  };

  return ({ from, to }) => {
    const [first, last] = [find(from), find(to)];
    if ('fault' in first) return first;
    if ('fault' in last) return last;
    if (first.agent !== last.agent) {
      return { fault: 'The two ends of the range are in different threads.', near: [] };
    }
    const between = all
      .slice(all.indexOf(first), all.indexOf(last) + 1)
      .filter(({ branch }) => [undefined, first.branch, last.branch].includes(branch));
    if (between.length > 0) return between;
    return { fault: 'The range ends before it starts.', near: [`${to}..${from}`] };
  };
}

// A session's place is the directory that it is filed under. Mostly that is where it was launched.
import type { Config } from '../config/schema.ts';
import { hideHomeFolders } from '../redact/home.ts';
import { compare } from '../util/collections.ts';
import { holdsPath, isAtOrBelow, normalisePath } from '../util/paths.ts';
import type { Summary } from './summary.ts';

/** Windows ignores case, so each folder keeps the spelling that it was first seen in. */
function respell(path: string, spellings: Map<string, string>): string {
  return path.split('/').reduce((above, name) => {
    const folder = `${above}/${name}`;
    if (!spellings.has(folder.toLowerCase())) spellings.set(folder.toLowerCase(), folder);
    return spellings.get(folder.toLowerCase()) ?? folder;
  });
}

export function placesOf(
  summaries: Summary[],
  names: Config['directories'],
): Map<string, string | null> {
  const named = Object.entries(names)
    .flatMap(([name, paths]) =>
      paths.map((path) => ({ name, path: normalisePath(hideHomeFolders(path)) })),
    )
    .sort((a, b) => b.path.length - a.path.length);
  const spellings = new Map<string, string>();

  const placeOf = ({ directory, repository, isWindows }: Summary): string | null => {
    if (directory === null) return null;
    const path =
      repository !== null && !isAtOrBelow(repository, directory) ? repository : directory;
    const spelled = isWindows ? respell(path, spellings) : path;
    const alias = named.find((candidate) => holdsPath(candidate.path, path, isWindows));
    return alias ? alias.name + spelled.slice(alias.path.length) : spelled;
  };
  const oldestFirst = summaries.toSorted(
    (a, b) => compare(a.startedAt ?? '', b.startedAt ?? '') || compare(a.id, b.id),
  );
  return new Map(oldestFirst.map((summary) => [summary.id, placeOf(summary)]));
}

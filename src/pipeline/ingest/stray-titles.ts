// Old versions of Claude Code wrote a session's title into any file of the same project folder.
import { dirname, join } from 'node:path';
import type { StoredRecord } from '../../model/records.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { groupBy } from '../../util/collections.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import type { Workspace } from '../workspace.ts';
import type { GroupContents } from './store-group.ts';

interface ReadGroup {
  group: SourceGroup;
  contents: GroupContents | undefined;
}

interface Offers {
  /** The titles that may be about each session, and that it has not been offered yet. */
  byId: Map<string, StoredRecord[]>;
  /** Call once the offers have been taken up. */
  remember: () => void;
}

const titlesIn = (groups: ReadGroup[]) =>
  groups.flatMap(({ contents }) => contents?.strayTitles ?? []);

/** A title and its session may arrive in different runs, in either order. */
export function offerTitles(
  { cache, config }: Workspace,
  groups: ReadGroup[],
  stored: Iterable<string>,
  touched: Set<string>,
): Offers {
  const seen = new Cache<StoredRecord>(join(cache, 'titles'), config.redact);
  const current = new Map(titlesIn(groups).map((title) => [hashValue(title), title]));
  const isNew = (title: StoredRecord) => !seen.entries.has(hashValue(title));
  const earlier = [...seen.entries].flatMap(([key, title]) => (current.has(key) ? [] : title));

  // Where the folder of a session is unknown, as its source is not in this run, any title may fit.
  const fresh = [...current.values()].filter(isNew);
  const byId = new Map([...stored].map((id) => [id, fresh]));
  const folders = groupBy(groups, ({ group }) =>
    dirname(group.files.find((file) => file.endsWith(`${group.name}.jsonl`)) ?? ''),
  );
  for (const neighbours of folders.values()) {
    const titles = titlesIn(neighbours);
    const [all, unseen] = [[...earlier, ...titles], titles.filter(isNew)];
    for (const id of neighbours.flatMap(({ contents }) => contents?.sessions ?? []))
      byId.set(id, touched.has(id) ? all : unseen);
  }
  return {
    byId: new Map([...byId].filter(([, titles]) => titles.length > 0)),
    remember: () => seen.save(new Map([...seen.entries, ...current])),
  };
}

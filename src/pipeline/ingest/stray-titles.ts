// Old versions of Claude Code wrote a session's title into any file of the same project folder.
// A title and its session may arrive in different runs, in either order, so titles are cached.
import { dirname, join } from 'node:path';
import type { StoredRecord } from '../../model/records.ts';
import type { SourceGroup } from '../../sources/source.ts';
import type { Withdrawals } from '../../store/tombstones.ts';
import { groupBy } from '../../util/collections.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import type { Run } from '../run.ts';
import type { GroupContents, StoreChange } from './group.ts';

interface ReadGroup {
  group: SourceGroup;
  contents: GroupContents | undefined;
}

function strayTitlesIn(groups: ReadGroup[]): StoredRecord[] {
  return groups.flatMap(({ contents }) => contents?.strayTitles ?? []);
}

/** Offers new titles to their folder's sessions, and the earlier ones to those that changed. */
export async function deliverTitles(
  { workspace, workers }: Run,
  groups: ReadGroup[],
  sessions: { stored: string[]; changed: Set<string> },
  withdrawals: Withdrawals,
): Promise<StoreChange[]> {
  const seen = new Cache<StoredRecord>(join(workspace.cache, 'titles'), workspace.rules.key);
  const current = new Map(strayTitlesIn(groups).map((title) => [hashValue(title), title]));
  const isNew = (title: StoredRecord) => !seen.entries.has(hashValue(title));
  const earlier = [...seen.entries].flatMap(([key, title]) => (current.has(key) ? [] : title));

  // A session whose source is not in this run has no known folder, so any new title may fit it.
  const fresh = [...current.values()].filter(isNew);
  const candidates = new Map(sessions.stored.map((id) => [id, fresh]));
  const folders = groupBy(groups, ({ group }) =>
    dirname(group.files.find((file) => file.endsWith(`${group.name}.jsonl`)) ?? ''),
  );
  for (const neighbours of folders.values()) {
    const titles = strayTitlesIn(neighbours);
    const [all, unseen] = [[...earlier, ...titles], titles.filter(isNew)];
    for (const id of neighbours.flatMap(({ contents }) => contents?.sessions ?? []))
      candidates.set(id, sessions.changed.has(id) ? all : unseen);
  }
  const changes = await Promise.all(
    [...candidates]
      .filter(([, titles]) => titles.length > 0)
      .map(([id, titles]) => workers.run('adoptTitles', workspace, id, withdrawals, titles)),
  );
  seen.save(new Map([...seen.entries, ...current]));
  return changes;
}

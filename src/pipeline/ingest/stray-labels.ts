// Claude Code can write one session's title, tag or pull request into another session's file. The
// label and its session may arrive in different runs, in either order, so labels wait in a cache.
import { join } from 'node:path';
import { CLAUDE_CODE, type StoredRecord } from '../../model/records.ts';
import type { SourceGroup } from '../../sources/source.ts';
import type { Withdrawals } from '../../store/tombstones.ts';
import { groupBy } from '../../util/collections.ts';
import { hashValue, isUuid } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import type { Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import type { StoreChange } from './group.ts';

/** Finds the labels that may be a session's. Only its records tell what a renamed one is called. */
function labelFinder(labels: StoredRecord[]): (id: string) => StoredRecord[] {
  const bySession = groupBy(labels, ({ sessionId }) => sessionId);
  return (id) => (isUuid(id) ? (bySession.get(id) ?? []) : labels);
}

function waitingLabels({ cache, rules }: Workspace): Cache<StoredRecord> {
  return new Cache(join(cache, 'labels'), rules.key);
}

/** A tag can decide whether its session is stored, so under such a rule tags are looked for first. */
export async function findStrayTags(
  { workspace, workers }: Run,
  unread: SourceGroup[],
): Promise<{ tags: StoredRecord[]; areNew: boolean }> {
  const rules = [workspace.config, workspace.local].flatMap((one) => [one.include, one.exclude]);
  if (rules.every(({ tags }) => tags.length === 0)) return { tags: [], areNew: false };
  const groups = unread.filter(({ format }) => format === CLAUDE_CODE);
  const found = await Promise.all(groups.map((group) => workers.run('strayTagsIn', group)));
  const waiting = [...waitingLabels(workspace).entries.values()];
  const tags = [...waiting.filter(({ type }) => type === 'tag'), ...found.flat()];
  return { tags, areNew: found.flat().length > 0 };
}

/** Offers new labels to every stored session, and the waiting ones to the sessions that changed. */
export async function deliverLabels(
  { workspace, workers }: Run,
  found: StoredRecord[],
  sessions: { stored: string[]; changed: Set<string> },
  withdrawals: Withdrawals,
): Promise<StoreChange[]> {
  const waiting = waitingLabels(workspace);
  const fresh = found.filter((label) => !waiting.entries.has(hashValue(label)));
  for (const label of fresh) waiting.entries.set(hashValue(label), label);
  const [anyFor, freshFor] = [labelFinder([...waiting.entries.values()]), labelFinder(fresh)];
  const changes = await Promise.all(
    sessions.stored
      .map((id) => ({ id, labels: sessions.changed.has(id) ? anyFor(id) : freshFor(id) }))
      .filter(({ labels }) => labels.length > 0)
      .map(({ id, labels }) => workers.run('adoptLabels', workspace, id, withdrawals, labels)),
  );
  if (fresh.length > 0) waiting.save();
  return changes;
}

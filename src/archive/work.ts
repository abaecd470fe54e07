// What came of a session, as its calls record it.
import { compare } from '../model/collections.ts';
import { normalisePath } from '../model/paths.ts';
import type { StoredRecord } from '../model/records.ts';
import type { MessageAddress } from '../model/routes.ts';
import { commitsOf, fileChangeOf, pullRequestsOf } from '../transcript/outcomes.ts';
import type { Item } from '../transcript/types.ts';

export interface ChangedFile {
  path: string;
  added: number;
  removed: number;
  /** The first call that changed it. */
  address: MessageAddress;
}

export interface Work {
  files: ChangedFile[];
  commits: { hash: string; subject: string; address: MessageAddress }[];
  pullRequests: { number: number; url: string }[];
}

export function workOf(
  items: Item[],
  addresses: Map<Item, MessageAddress>,
  records: StoredRecord[],
): Work {
  const files = new Map<string, ChangedFile>();
  const work: Work = { files: [], commits: [], pullRequests: [] };
  for (const call of items) {
    const address = addresses.get(call);
    if (call.kind !== 'call' || !address) continue;
    const change = fileChangeOf(call);
    if (change) {
      const path = normalisePath(change.path);
      const file = files.get(path) ?? { path, added: 0, removed: 0, address };
      files.set(path, {
        ...file,
        added: file.added + change.added,
        removed: file.removed + change.removed,
      });
    }
    work.commits.push(...commitsOf(call).map((commit) => ({ ...commit, address })));
    work.pullRequests.push(...pullRequestsOf(call));
  }
  for (const { prNumber: number, prUrl: url } of records) {
    if (number !== undefined && url !== undefined) work.pullRequests.push({ number, url });
  }
  return {
    files: [...files.values()].sort((a, b) => compare(a.path, b.path)),
    commits: work.commits,
    pullRequests: [...new Map(work.pullRequests.map((pull) => [pull.url, pull])).values()],
  };
}

// What a person should hear of before the store is committed.
import { join } from 'node:path';
import { sessionFiles, storedIds } from '../../store/layout.ts';
import { readDirectory } from '../../store/read.ts';
import type { Outcome } from '../../store/write.ts';
import { compare, distinct } from '../../util/collections.ts';
import { filesBelow, fingerprintOf, sizeIn } from '../../util/files.ts';
import { formatBytes, plural } from '../../util/format.ts';
import { Repository } from '../git/repository.ts';
import type { Workspace } from '../workspace.ts';

/** The launch directories that only the added sessions have, if git tracks the store. */
export function newDirectories(workspace: Workspace, outcomes: Map<string, Outcome>): string[] {
  const { root, store } = workspace;
  const added = [...outcomes.keys()].filter((id) => outcomes.get(id) === 'added');
  if (added.length === 0 || !Repository.around(root)?.tracks(store)) return [];
  const fresh = new Set(distinct(added.map((id) => readDirectory(store, id))));
  for (const id of storedIds(store))
    if (fresh.size > 0 && outcomes.get(id) !== 'added')
      fresh.delete(readDirectory(store, id) ?? '');
  return [...fresh].sort(compare);
}

/** GitHub refuses a file over 100 MiB, and a session goes on growing. */
const LARGE_FILE = 80e6;

export function sizeWarnings(store: string, id: string): string[] {
  const { folder } = sessionFiles(store, id);
  return filesBelow(folder).flatMap((file) => {
    const size = sizeIn(fingerprintOf(join(folder, file)));
    return size < LARGE_FILE
      ? []
      : `content/transcripts/${id}/${file} is ${formatBytes(size)}, and GitHub refuses a file over 100 MB. Go on in a new session, drop this one in \`stemma review\`, or track the file with Git LFS.`;
  });
}

export function heldWarning(ids: string[]): string {
  const named = ids.slice(0, 3).join(', ') + (ids.length > 3 ? ' and more' : '');
  return `The config's redaction rules would take much out of ${plural(ids.length, 'stored session')} (${named}), and no source that was read can give it back. No output shows that text, but the store keeps it. Mend the rules if they are mistaken. To delete it for good, run \`stemma ingest --rewrite-store\`.`;
}

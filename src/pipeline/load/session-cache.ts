// What is worked out from one session's records, kept in files of its own under their digest.
import { join } from 'node:path';
import type { SessionFacts, Summary, SummaryRequest, Traces } from '../../archive/summary.ts';
import { clearDrafts } from '../../store/lock.ts';
import { DRAFT_SUFFIX, entriesOf, remove } from '../../util/files.ts';
import { CacheFile } from '../cache.ts';
import type { Workspace } from '../workspace.ts';

export type Folders = Pick<Workspace, 'store' | 'cache'>;

interface Kinds {
  /** The ties are 32-bit numbers, in base 64. */
  facts: SessionFacts & { ties: string };
  traces: Traces;
  /** The summary, now that the session's lineage is known. */
  summary: Summary;
}

export type CachedFacts = Kinds['facts'];

const folderOf = ({ cache }: Folders) => join(cache, 'sessions');

export class SessionCache {
  constructor(
    private readonly folders: Folders,
    private readonly id: string,
    private readonly digest: string,
  ) {}

  read<Kind extends keyof Kinds>(kind: Kind, request?: SummaryRequest): Kinds[Kind] | undefined {
    const bytes = this.file(kind, request).read();
    return bytes && (JSON.parse(String(bytes)) as Kinds[Kind]);
  }

  /** Returns the value as a later run will read it. */
  write<Kind extends keyof Kinds>(
    kind: Kind,
    value: Kinds[Kind],
    request?: SummaryRequest,
  ): Kinds[Kind] {
    const text = JSON.stringify(value);
    this.file(kind, request).write(Buffer.from(text));
    return JSON.parse(text) as Kinds[Kind];
  }

  private file(kind: keyof Kinds, request: SummaryRequest | undefined): CacheFile {
    return new CacheFile(join(folderOf(this.folders), `${this.id}~${kind}`), [
      this.digest,
      request,
    ]);
  }
}

export const circlesFile = ({ cache }: Folders) => join(cache, 'circles');

/** The first release kept every summary in these, and nothing writes over them any more. */
function forgetFormerFiles({ cache }: Folders): void {
  for (const name of ['facts', 'summaries', 'archive']) remove(join(cache, name));
}

export function forgetSessions(folders: Folders): void {
  remove(folderOf(folders));
  remove(circlesFile(folders));
  forgetFormerFiles(folders);
}

/** Deletes the files that are not among these, since they may quote what has left the store. */
export function keepOnly(folders: Folders, isKept: (id: string, kind: string) => boolean): void {
  const folder = folderOf(folders);
  forgetFormerFiles(folders);
  clearDrafts(folder);
  for (const { name } of entriesOf(folder)) {
    const [id = '', kind = ''] = name.split('~');
    if (!name.endsWith(DRAFT_SUFFIX) && !isKept(id, kind)) remove(join(folder, name));
  }
}

// The archive for a long-running reader, such as the MCP server, which must not change content/.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Archive } from '../../archive/archive.ts';
import { sessionFingerprint, storeFingerprints } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { findWithdrawals } from '../../store/tombstones.ts';
import { StemmaError } from '../../util/errors.ts';
import { copyFile, entriesOf, filesBelow, fingerprintOf, remove } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import { checkStore } from '../ingest/ingest.ts';
import {
  passagesFolder,
  scannedFingerprints,
  settledWithdrawals,
  shownFingerprints,
} from '../ingest/store-state.ts';
import type { Reporter, Run } from '../run.ts';
import { Workers } from '../workers/workers.ts';
import {
  openWorkspace,
  prepareScratch,
  refuseLinkedFolders,
  type Workspace,
} from '../workspace.ts';
import { loadArchive } from './load.ts';

const COPY_LOCK = '~copy';

type Fingerprints = Map<string, string>;
type Question<T> = (archive: Archive, run: Run) => T | Promise<T>;

/** The sessions already checked against today's redaction rules and withdrawals. */
function checkedIds(workspace: Workspace, fingerprints: Fingerprints): Set<string> {
  const { sessions, fingerprint } = findWithdrawals(workspace.store);
  if (sessions.length > 0 && !settledWithdrawals(workspace).entries.has(fingerprint))
    return new Set();
  const { entries } = scannedFingerprints(workspace);
  return new Set([...fingerprints.keys()].filter((id) => entries.get(id) === fingerprints.get(id)));
}

/** The store's copy is in the passages folder, so it is deleted whenever text leaves the store. */
function copyOf(workspace: Workspace): Workspace {
  const folder = join(passagesFolder(workspace), '.copy');
  return { ...workspace, store: join(folder, 'transcripts'), cache: join(folder, 'cache') };
}

function updateCopy(original: Workspace, fingerprints: Fingerprints, checked: Set<string>): void {
  const copy = copyOf(original);
  const copied = new Cache<string>(join(copy.cache, 'copied'), copy.config.redact);
  const scanned = scannedFingerprints(copy);
  const present = new Set(entriesOf(copy.store).map(({ name }) => name));
  for (const id of present) if (!fingerprints.has(id)) remove(join(copy.store, id));
  for (const [id, fingerprint] of fingerprints) {
    if (present.has(id) && copied.entries.get(id) === fingerprint) continue;
    remove(join(copy.store, id));
    for (const file of filesBelow(join(original.store, id))) {
      copyFile(join(original.store, id, file), join(copy.store, id, file));
    }
    if (checked.has(id)) scanned.entries.set(id, sessionFingerprint(copy.store, id));
  }
  scanned.save();
  copied.save(fingerprints);
}

export class LiveArchive {
  private loaded: { key: string; archive: Archive } | undefined;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly reporter: Reporter,
  ) {}

  /** Answers from the archive as it is now, one question at a time. */
  ask<T>(question: Question<T>): Promise<T> {
    const answer = this.latest.then(async () => {
      const workspace = await openWorkspace(this.root, this.reporter.warn);
      const run = { workspace, workers: new Workers(), reporter: this.reporter };
      return this.answer(run, question).finally(() => run.workers.close());
    });
    this.latest = answer.catch(() => undefined);
    return answer;
  }

  private async answer<T>(run: Run, question: Question<T>): Promise<T> {
    const { workspace } = run;
    const fingerprints = storeFingerprints(workspace.store);
    const checked = checkedIds(workspace, fingerprints);
    const copy = copyOf(workspace);
    refuseLinkedFolders(workspace);
    prepareScratch(workspace);
    if (checked.size === fingerprints.size) {
      if (existsSync(copy.store))
        await withLock(workspace.locks, COPY_LOCK, () => remove(dirname(copy.store)));
      return question(await this.load(run, shownFingerprints(workspace, fingerprints)), run);
    }
    // Bringing the store up to date would rewrite it, so that is done to a copy.
    const onCopy = { ...run, workspace: copy };
    return withLock(workspace.locks, COPY_LOCK, async () => {
      updateCopy(workspace, fingerprints, checked);
      return question(await this.load(onCopy, (await checkStore(onCopy)).fingerprints), onCopy);
    }).catch((error: unknown) => {
      if (error instanceof StemmaError)
        error.message = error.message.replace(copy.store, () => workspace.store);
      throw error;
    });
  }

  private async load(run: Run, fingerprints: Fingerprints): Promise<Archive> {
    const { config, curation } = run.workspace;
    const key = hashValue([[...fingerprints], config, fingerprintOf(curation)]);
    if (this.loaded?.key !== key)
      this.loaded = { key, archive: await loadArchive(run, fingerprints) };
    return this.loaded.archive;
  }
}

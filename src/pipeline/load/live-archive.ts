// The archive for a reader that stays for hours, and must leave content/ as it is.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Archive } from '../../archive/archive.ts';
import { StemmaError } from '../../model/errors.ts';
import { copyFile, entriesOf, filesBelow, remove, stampOf } from '../../model/files.ts';
import { hashValue } from '../../model/hash.ts';
import { sessionStamp, storeStamps } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { findWithdrawals } from '../../store/withdrawals.ts';
import { Cache } from '../cache.ts';
import { checkStore } from '../ingest/ingest.ts';
import {
  passagesFolder,
  scannedStamps,
  settledWithdrawals,
  shownStamps,
} from '../ingest/store-state.ts';
import { prepareScratch, refuseLinkedFolders } from '../own-folders.ts';
import type { Reporter, Run } from '../run.ts';
import { Workers } from '../threads/workers.ts';
import { openWorkspace, type Workspace } from '../workspace.ts';
import { loadArchive } from './load.ts';

const COPY_LOCK = '~copy';

type Stamps = Map<string, string>;
type Question<T> = (archive: Archive, run: Run) => T | Promise<T>;

/** The sessions that an earlier command left meeting today's rules and withdrawals. */
function checkedIds(workspace: Workspace, stamps: Stamps): Set<string> {
  const { sessions, stamp } = findWithdrawals(workspace.store);
  if (sessions.length > 0 && !settledWithdrawals(workspace).entries.has(stamp)) return new Set();
  const { entries } = scannedStamps(workspace);
  return new Set([...stamps.keys()].filter((id) => entries.get(id) === stamps.get(id)));
}

/** It lies among the passages, which are deleted whenever text is taken out of the store. */
function copyOf(workspace: Workspace): Workspace {
  const folder = join(passagesFolder(workspace), '.copy');
  return { ...workspace, store: join(folder, 'transcripts'), cache: join(folder, 'cache') };
}

function updateCopy(original: Workspace, stamps: Stamps, checked: Set<string>): void {
  const copy = copyOf(original);
  const copied = new Cache<string>(join(copy.cache, 'copied'), copy.config.redact);
  const scanned = scannedStamps(copy);
  const present = new Set(entriesOf(copy.store).map(({ name }) => name));
  for (const id of present) if (!stamps.has(id)) remove(join(copy.store, id));
  for (const [id, stamp] of stamps) {
    if (present.has(id) && copied.entries.get(id) === stamp) continue;
    remove(join(copy.store, id));
    for (const file of filesBelow(join(original.store, id))) {
      copyFile(join(original.store, id, file), join(copy.store, id, file));
    }
    if (checked.has(id)) scanned.entries.set(id, sessionStamp(copy.store, id));
  }
  scanned.save();
  copied.save(stamps);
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
      const workspace = await openWorkspace(this.root);
      const run = { workspace, workers: new Workers(), reporter: this.reporter };
      return this.answer(run, question).finally(() => run.workers.close());
    });
    this.latest = answer.catch(() => undefined);
    return answer;
  }

  private async answer<T>(run: Run, question: Question<T>): Promise<T> {
    const { workspace } = run;
    const stamps = storeStamps(workspace.store);
    const checked = checkedIds(workspace, stamps);
    const copy = copyOf(workspace);
    refuseLinkedFolders(workspace);
    prepareScratch(workspace);
    if (checked.size === stamps.size) {
      if (existsSync(copy.store))
        await withLock(workspace.locks, COPY_LOCK, () => remove(dirname(copy.store)));
      return question(await this.load(run, shownStamps(workspace, stamps)), run);
    }
    // Bringing the store up to date would rewrite it, so that is done to a copy.
    const onCopy = { ...run, workspace: copy };
    return withLock(workspace.locks, COPY_LOCK, async () => {
      updateCopy(workspace, stamps, checked);
      return question(await this.load(onCopy, (await checkStore(onCopy)).stamps), onCopy);
    }).catch((error: unknown) => {
      if (error instanceof StemmaError)
        error.message = error.message.replace(copy.store, () => workspace.store);
      throw error;
    });
  }

  private async load(run: Run, stamps: Stamps): Promise<Archive> {
    const { config, curation } = run.workspace;
    const key = hashValue([[...stamps], config, stampOf(curation)]);
    if (this.loaded?.key !== key) this.loaded = { key, archive: await loadArchive(run, stamps) };
    return this.loaded.archive;
  }
}

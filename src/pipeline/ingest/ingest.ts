import { dirname, join } from 'node:path';
import type { StoredRecord } from '../../model/records.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { storeFingerprints } from '../../store/layout.ts';
import { clearDrafts } from '../../store/lock.ts';
import { findWithdrawals, type Withdrawals } from '../../store/tombstones.ts';
import type { Outcome } from '../../store/write.ts';
import { count, groupBy, sum, type Counts } from '../../util/collections.ts';
import { fingerprintOf, remove, sizeIn } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import { inStage, type Run } from '../run.ts';
import { prepareScratch, refuseLinkedFolders } from '../workspace.ts';
import type { GroupContents, StoreChange } from './group.ts';
import { authorOf, findSources, nothingReadable, type FoundSources } from './sources.ts';
import {
  passagesFolder,
  propagateWithdrawals,
  scannedFingerprints,
  settledWithdrawals,
  shownFingerprints,
} from './store-state.ts';
import { deliverLabels, findStrayTags } from './stray-labels.ts';

export interface IngestOptions {
  /** The paths to read. If empty, the config's sources, or else Claude Code's own folder. */
  sources: string[];
  author?: string | undefined;
}

export interface IngestReport {
  outcomes: Map<string, Outcome>;
  excluded: number;
  skippedFiles: number;
  unknownTypes: Counts;
  /** Blocks, wrapper tags and origins that are stored, but new to Stemma. */
  unknownContent: Counts;
  redactions: Counts;
  /** Each stored session's fingerprint afterwards. Memory is included only if the config asks. */
  fingerprints: Map<string, string>;
}

interface TrackedGroup {
  name: string;
  group: SourceGroup;
  /** A hash of the paths, sizes and times of the group's files. */
  fingerprint: string;
  contents: GroupContents | undefined;
}

function strayTitlesIn(groups: TrackedGroup[]): StoredRecord[] {
  return groups.flatMap(({ contents }) => contents?.strayTitles ?? []);
}

class Ingestion {
  private readonly report: IngestReport;
  private readonly scanned: Cache<string>;
  private readonly sourceCache: Cache<GroupContents>;
  private readonly withdrawals: Withdrawals;
  private readonly touched = new Set<string>();

  constructor(private readonly run: Run) {
    const { cache, config, store } = run.workspace;
    this.scanned = scannedFingerprints(run.workspace);
    this.withdrawals = findWithdrawals(store);
    const { redact, include, exclude } = config;
    this.sourceCache = new Cache(join(cache, 'sources'), [redact, include, exclude]);
    this.report = {
      outcomes: new Map(),
      excluded: 0,
      skippedFiles: 0,
      unknownTypes: new Map(),
      unknownContent: new Map(),
      redactions: new Map(),
      fingerprints: storeFingerprints(store),
    };
  }

  async perform(sources: FoundSources, author: string | undefined): Promise<IngestReport> {
    const { run, report } = this;
    refuseLinkedFolders(run.workspace);
    prepareScratch(run.workspace);
    const unscanned = [...report.fingerprints.keys()].filter((id) => !this.isScanned(id));
    this.invalidateCaches(unscanned);
    const groups = [...sources.groups].map(([name, group]) => this.lookUp(name, group));
    // An unchanged file is not read again, but is still damaged, so its warnings are repeated.
    for (const { contents } of groups)
      for (const warning of contents?.warnings ?? []) run.reporter.warn(warning);

    await inStage(run, 'Checking stored sessions', unscanned, async (id) => {
      this.recordChange(
        await run.workers.run('rescanSession', run.workspace, id, this.withdrawals),
      );
    });
    // Cached passages may hold text that a new rule has just taken out of the store.
    if (report.outcomes.size > 0) remove(passagesFolder(run.workspace));
    await this.readChanged(groups, author);
    await this.adoptStrayTitles(groups);
    const labels = groups.flatMap(({ contents }) => contents?.strayLabels ?? []);
    const sessions = { stored: [...report.fingerprints.keys()], changed: this.touched };
    for (const change of await deliverLabels(run, labels, sessions, this.withdrawals))
      this.recordChange(change);
    this.finish(groups, await this.settleWithdrawals());

    const withSessions = new Set(
      groups
        .filter(({ contents }) => contents && contents.sessions.length + contents.excluded > 0)
        .map(({ name }) => name),
    );
    for (const [source, names] of sources.named) {
      if (!names.some((name) => withSessions.has(name))) throw nothingReadable(source);
    }
    return report;
  }

  private isScanned(id: string): boolean {
    const fingerprint = this.report.fingerprints.get(id);
    return fingerprint !== undefined && this.scanned.entries.get(id) === fingerprint;
  }

  /** Runs first, so that a run that reads no source, or is interrupted, leaves no stale cache. */
  private invalidateCaches(changed: string[]): void {
    const passages = passagesFolder(this.run.workspace);
    for (const folder of [this.run.workspace.cache, passages]) clearDrafts(folder);
    for (const id of changed) remove(join(passages, id));
    // Git may have taken records out of a session, which only its source can put back.
    const { entries } = this.sourceCache;
    for (const [fingerprint, { sessions }] of entries)
      if (!sessions.every((id) => this.isScanned(id))) entries.delete(fingerprint);
    this.sourceCache.save();
  }

  private lookUp(name: string, group: SourceGroup): TrackedGroup {
    const fingerprint = hashValue(group.files.map((file) => [file, fingerprintOf(file)]));
    return { name, group, fingerprint, contents: this.sourceCache.entries.get(fingerprint) };
  }

  private recordChange({ outcomes, redactions }: StoreChange): void {
    for (const [id, outcome, fingerprint] of outcomes) {
      this.touched.add(id);
      this.report.fingerprints.set(id, fingerprint);
      if (outcome === 'unchanged') continue;
      if (!this.report.outcomes.has(id)) this.report.outcomes.set(id, outcome);
    }
    if (outcomes.every(([, outcome]) => outcome === 'unchanged')) return;
    for (const [kind, amount] of redactions) count(this.report.redactions, kind, amount);
  }

  private async readChanged(
    groups: TrackedGroup[],
    givenAuthor: string | undefined,
  ): Promise<void> {
    const changed = groups.filter(({ contents }) => !contents);
    if (changed.length === 0) return;
    const { workspace, workers, reporter } = this.run;
    // A large file counts as many jobs. Workers also give their memory back when they end.
    const megabytes = sum(
      changed.flatMap(({ group }) => group.files),
      (file) => sizeIn(fingerprintOf(file)) / 1e6,
    );
    workers.expect(changed.length + megabytes);
    const author = await authorOf(workspace, givenAuthor);
    const { tags, areNew } = await findStrayTags(
      this.run,
      changed.map(({ group }) => group),
    );
    // A new tag may let in a session that was excluded.
    const due = groups.filter(({ contents }) => !contents || (areNew && contents.excluded > 0));
    await inStage(this.run, 'Reading sessions', due, async (entry) => {
      const { group } = entry;
      const result = await workers.run(
        'ingestGroup',
        workspace,
        group,
        author,
        this.withdrawals,
        tags,
      );
      entry.contents = result.contents;
      this.recordChange(result);
      for (const warning of result.warnings) reporter.warn(warning);
    });
  }

  /**
   * Old versions of Claude Code wrote a session's title into any file of the same project folder.
   * A title and its session may arrive in different runs, in either order, so titles are cached.
   */
  private async adoptStrayTitles(groups: TrackedGroup[]): Promise<void> {
    const { workspace, workers } = this.run;
    const seen = new Cache<StoredRecord>(join(workspace.cache, 'titles'), workspace.config.redact);
    const current = new Map(strayTitlesIn(groups).map((title) => [hashValue(title), title]));
    const isNew = (title: StoredRecord) => !seen.entries.has(hashValue(title));
    const earlier = [...seen.entries].flatMap(([key, title]) => (current.has(key) ? [] : title));

    // A session whose source is not in this run has no known folder, so any new title may fit it.
    const fresh = [...current.values()].filter(isNew);
    const candidates = new Map([...this.report.fingerprints.keys()].map((id) => [id, fresh]));
    const folders = groupBy(groups, ({ group }) =>
      dirname(group.files.find((file) => file.endsWith(`${group.name}.jsonl`)) ?? ''),
    );
    for (const neighbours of folders.values()) {
      const titles = strayTitlesIn(neighbours);
      const [all, unseen] = [[...earlier, ...titles], titles.filter(isNew)];
      for (const id of neighbours.flatMap(({ contents }) => contents?.sessions ?? []))
        candidates.set(id, this.touched.has(id) ? all : unseen);
    }
    const changes = [...candidates]
      .filter(([, titles]) => titles.length > 0)
      .map(([id, titles]) => workers.run('adoptTitles', workspace, id, this.withdrawals, titles));
    for (const change of await Promise.all(changes)) this.recordChange(change);
    seen.save(new Map([...seen.entries, ...current]));
  }

  /** Applies new withdrawals to every session, and returns whether there were any. */
  private async settleWithdrawals(): Promise<boolean> {
    const { run, withdrawals: used } = this;
    const current = this.touched.size > 0 ? findWithdrawals(run.workspace.store) : used;
    if (current.sessions.length === 0) return false;
    // Another run may have applied a newer withdrawal before this run wrote its sessions.
    const isSame = current.fingerprint === used.fingerprint;
    if (isSame && settledWithdrawals(run.workspace).entries.has(used.fingerprint)) return false;
    await propagateWithdrawals(run, (change) => this.recordChange(change));
    return true;
  }

  private finish(groups: TrackedGroup[], isSourceCacheStale: boolean): void {
    const { report } = this;
    report.fingerprints = new Map([...report.fingerprints].sort());
    this.scanned.save(report.fingerprints);
    report.fingerprints = shownFingerprints(this.run.workspace, report.fingerprints);

    const read = groups.flatMap(({ fingerprint, contents }) =>
      contents ? [[fingerprint, contents] as const] : [],
    );
    if (read.length > 0 && !isSourceCacheStale) this.sourceCache.save(new Map(read));
    for (const [, { sessions, excluded, skippedFiles, unknownTypes, unknownContent }] of read) {
      for (const id of sessions) if (!report.outcomes.has(id)) report.outcomes.set(id, 'unchanged');
      for (const [type, amount] of unknownTypes) count(report.unknownTypes, type, amount);
      for (const [name, amount] of unknownContent) count(report.unknownContent, name, amount);
      report.skippedFiles += skippedFiles;
      report.excluded += excluded;
    }
  }
}

export function ingest(run: Run, { sources, author }: IngestOptions): Promise<IngestReport> {
  const found = findSources(run, sources);
  return new Ingestion(run).perform(found, author);
}

/** Reads no source, but brings what is stored up to today's redaction rules. */
export function checkStore(run: Run): Promise<IngestReport> {
  return new Ingestion(run).perform({ groups: new Map(), named: new Map() }, undefined);
}

import { join } from 'node:path';
import { sharesIds } from '../../sources/formats.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { clearDrafts } from '../../store/lock.ts';
import { findWithdrawals, type Withdrawals } from '../../store/tombstones.ts';
import type { Outcome } from '../../store/write.ts';
import { count, sum, type Counts } from '../../util/collections.ts';
import { fingerprintOf, remove, sizeIn } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import { inStage, type Run } from '../run.ts';
import { prepareScratch, refuseLinkedFolders } from '../workspace.ts';
import type { RescanMode } from './amend.ts';
import type { GroupContents, StoreChange } from './group.ts';
import { heldWarning, newDirectories } from './notices.ts';
import { checkOwnSettings, withReviewedValues } from './own-rules.ts';
import { authorOf, findSources, nothingReadable, type FoundSources } from './sources.ts';
import {
  areSettled,
  forgetOtherWithdrawals,
  forgetText,
  markSettled,
  passagesFolder,
  propagateWithdrawals,
  scannedDigests,
  shownDigests,
  StoreDigests,
} from './store-state.ts';
import { deliverLabels, findStrayTags } from './stray-labels.ts';
import { deliverTitles } from './stray-titles.ts';

export interface IngestOptions {
  /** The paths to read. If empty, the config's sources, or else Claude Code's own folder. */
  sources: string[];
  author?: string | undefined;
  /** Applies the rules to stored sessions even where they destroy much text. */
  rewriteStore?: boolean | undefined;
}

export interface IngestReport {
  outcomes: Map<string, Outcome>;
  excluded: number;
  /** Some of the excluded may have been dropped in a review. */
  hasDropped: boolean;
  skippedFiles: number;
  unknownTypes: Counts;
  /** Blocks, wrapper tags and origins that are stored, but new to Stemma. */
  unknownContent: Counts;
  redactions: Counts;
  /** The sessions that keep text which today's rules would take, since it has no source. */
  held: Set<string>;
  /** The launch directories that a tracked store did not have before. */
  newDirectories: string[];
  /** Each stored session's digest afterwards. Memory is included only if the config asks. */
  digests: Map<string, string>;
}

interface TrackedGroup {
  name: string;
  group: SourceGroup;
  /** A hash of the paths, sizes and times of the group's files. */
  fingerprint: string;
  contents: GroupContents | undefined;
}

class Ingestion {
  private readonly report: IngestReport;
  private readonly stored: StoreDigests;
  private readonly scanned: Cache<string>;
  private readonly sourceCache: Cache<GroupContents>;
  private readonly withdrawals: Withdrawals;
  private readonly touched = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly mode: RescanMode,
  ) {
    const { cache, config, local, rules, dropped, store } = run.workspace;
    refuseLinkedFolders(run.workspace);
    prepareScratch(run.workspace);
    this.stored = new StoreDigests(run.workspace);
    this.scanned = scannedDigests(run.workspace);
    this.withdrawals = findWithdrawals(store);
    const choices = [config, local].map(({ include, exclude }) => [include, exclude]);
    this.sourceCache = new Cache(join(cache, 'sources'), [rules.key, choices, dropped]);
    this.report = {
      outcomes: new Map(),
      excluded: 0,
      hasDropped: dropped.length > 0,
      skippedFiles: 0,
      unknownTypes: new Map(),
      unknownContent: new Map(),
      redactions: new Map(),
      held: new Set(),
      newDirectories: [],
      digests: this.stored.byId,
    };
  }

  async perform(sources: FoundSources, author: string | undefined): Promise<IngestReport> {
    const { run, report } = this;
    const unscanned = this.begin();

    const groups = [...sources.groups].map(([name, group]) => this.lookUp(name, group));
    // An unchanged file is not read again, but is still damaged, so its warnings are repeated.
    for (const { contents } of groups)
      for (const warning of contents?.warnings ?? []) run.reporter.warn(warning);

    await this.rescan(unscanned);
    // Caches may hold text that a new rule has just taken out of the store.
    if (report.outcomes.size > 0) forgetText(run.workspace);
    await this.readChanged(groups, author);
    // A source that is still there has replaced what was held back.
    const read = new Set(groups.flatMap(({ contents }) => contents?.sessions ?? []));
    await this.rescan([...report.held].filter((id) => read.has(id)));
    if (report.held.size > 0) run.reporter.warn(heldWarning([...report.held].sort()));
    const labels = groups.flatMap(({ contents }) => contents?.strayLabels ?? []);
    const sessions = { stored: [...report.digests.keys()], changed: this.touched };
    for (const change of await deliverTitles(run, groups, sessions, this.withdrawals))
      this.recordChange(change);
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

  /** Whether any session would change. The others are noted, and need no check again. */
  async look(): Promise<boolean> {
    const { run, report, withdrawals } = this;
    const unscanned = this.begin();
    const isSettled = areSettled(run.workspace, withdrawals);
    await this.rescan(isSettled ? unscanned : [...report.digests.keys()]);
    this.scanned.save(new Map([...report.digests].filter(([id]) => !report.outcomes.has(id))));
    if (report.outcomes.size === 0 && !isSettled) markSettled(run.workspace, withdrawals);
    return report.outcomes.size > 0;
  }

  /** Returns the sessions that have not been checked against today's rules. */
  private begin(): string[] {
    forgetOtherWithdrawals(this.run.workspace, this.withdrawals);
    const unscanned = [...this.report.digests.keys()].filter((id) => !this.isScanned(id));
    this.invalidateCaches(unscanned);
    return unscanned;
  }

  private async rescan(ids: string[]): Promise<void> {
    const { run, report, withdrawals, mode } = this;
    await inStage(run, 'Checking stored sessions', ids, async (id) => {
      const change = await run.workers.run('rescanSession', run.workspace, id, withdrawals, mode);
      if (change.isHeld) report.held.add(id);
      else report.held.delete(id);
      this.recordChange(change);
    });
  }

  private isScanned(id: string): boolean {
    const digest = this.report.digests.get(id);
    return digest !== undefined && this.scanned.entries.get(id) === digest;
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
    const files = group.files.map((file) => [file, group.sharesFiles ?? fingerprintOf(file)]);
    const fingerprint = hashValue([name, group.version, files]);
    return { name, group, fingerprint, contents: this.sourceCache.entries.get(fingerprint) };
  }

  private recordChange({ outcomes, redactions }: StoreChange): void {
    for (const [id, outcome, state] of outcomes) {
      this.touched.add(id);
      this.stored.set(id, state);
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
    const { workers, reporter } = this.run;
    // A large file counts as many jobs. Workers also give their memory back when they end.
    const megabytes = sum(
      changed.flatMap(({ group }) => (group.sharesFiles ? [] : group.files)),
      (file) => sizeIn(fingerprintOf(file)) / 1e6,
    );
    workers.expect(changed.length + megabytes);
    const author = await authorOf(this.run.workspace, givenAuthor);
    const everyGroup = groups.map(({ group }) => group);
    const workspace = await withReviewedValues(this.run, everyGroup, author);
    const { tags, areNew } = await findStrayTags(
      this.run,
      changed.map(({ group }) => group),
    );
    // A new tag may let in a session that was excluded.
    const due = groups.filter(({ contents }) => !contents || (areNew && contents.excluded > 0));
    const read = async (entry: TrackedGroup) => {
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
    };
    // A group that shares ids must see the earlier ones in the store, or two conversations become one session.
    // Unlike with `oneAtATime`, a failure stops the rest, which would go on writing after the run had ended.
    let earlier = Promise.resolve();
    const readInTurn = (entry: TrackedGroup) => (earlier = earlier.then(() => read(entry)));
    await inStage(this.run, 'Reading sessions', due, (entry) =>
      sharesIds(entry.group) ? readInTurn(entry) : read(entry),
    );
  }

  /** Applies new withdrawals to every session, and returns whether there were any. */
  private async settleWithdrawals(): Promise<boolean> {
    const { run, withdrawals: used } = this;
    const current = this.touched.size > 0 ? findWithdrawals(run.workspace.store) : used;
    if (current.sessions.length === 0) return false;
    // Another run may have applied a newer withdrawal before this run wrote its sessions.
    const isSame = current.digest === used.digest;
    if (isSame && areSettled(run.workspace, used)) return false;
    await propagateWithdrawals(run, (change) => this.recordChange(change));
    return true;
  }

  private finish(groups: TrackedGroup[], isSourceCacheStale: boolean): void {
    const { report } = this;
    this.stored.save();
    report.digests = new Map([...report.digests].sort());
    this.scanned.save(new Map([...report.digests].filter(([id]) => !report.held.has(id))));
    report.newDirectories = newDirectories(this.run.workspace, report.outcomes);
    report.digests = shownDigests(this.run.workspace, report.digests);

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

export function ingest(run: Run, options: IngestOptions): Promise<IngestReport> {
  checkOwnSettings(run);
  const found = findSources(run, options.sources);
  return new Ingestion(run, options.rewriteStore ? 'rewrite' : 'keep').perform(
    found,
    options.author,
  );
}

/** Reads no source, but brings what is stored up to today's redaction rules. */
export function checkStore(run: Run, mode: 'keep' | 'rewrite' = 'keep'): Promise<IngestReport> {
  return new Ingestion(run, mode).perform({ groups: new Map(), named: new Map() }, undefined);
}

/** Whether `checkStore` has anything to take out of the store. This changes nothing in it. */
export function isStoreBehind(run: Run): Promise<boolean> {
  return new Ingestion(run, 'look').look();
}

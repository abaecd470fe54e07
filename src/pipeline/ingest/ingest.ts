import { join } from 'node:path';
import { count, sum, type Counts } from '../../model/collections.ts';
import { remove, sizeIn, stampOf } from '../../model/files.ts';
import { hashValue } from '../../model/hash.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { storeStamps } from '../../store/layout.ts';
import { clearDrafts } from '../../store/lock.ts';
import { findWithdrawals, type Withdrawals } from '../../store/withdrawals.ts';
import type { Outcome } from '../../store/write.ts';
import { Cache } from '../cache.ts';
import { prepareScratch, refuseLinkedFolders } from '../own-folders.ts';
import { inStage, type Run } from '../run.ts';
import { authorOf } from './author.ts';
import { findSources, nothingReadable, type FoundSources } from './sources.ts';
import { spreadWithdrawals } from './spread.ts';
import type { GroupContents, StoreChange } from './store-group.ts';
import { passagesFolder, scannedStamps, settledWithdrawals, shownStamps } from './store-state.ts';
import { offerTitles } from './stray-titles.ts';

export interface IngestOptions {
  /** With none, the config's, or else Claude Code's own folder. */
  sources: string[];
  author?: string | undefined;
}

export interface IngestReport {
  outcomes: Map<string, Outcome>;
  excluded: number;
  skippedFiles: number;
  unknownTypes: Counts;
  redactions: Counts;
  /** Every stored session's stamp, afterwards. Stored memory is here only if the config asks. */
  stamps: Map<string, string>;
}

interface Ledgered {
  name: string;
  group: SourceGroup;
  /** Of its files' paths, sizes and times. */
  stamp: string;
  contents: GroupContents | undefined;
}

class Ingestion {
  private readonly report: IngestReport;
  private readonly scanned: Cache<string>;
  private readonly ledger: Cache<GroupContents>;
  private readonly withdrawals: Withdrawals;
  private readonly touched = new Set<string>();

  constructor(private readonly run: Run) {
    const { cache, config, store } = run.workspace;
    this.scanned = scannedStamps(run.workspace);
    this.withdrawals = findWithdrawals(store);
    const { redact, include, exclude } = config;
    this.ledger = new Cache(join(cache, 'sources'), [redact, include, exclude]);
    this.report = {
      outcomes: new Map(),
      excluded: 0,
      skippedFiles: 0,
      unknownTypes: new Map(),
      redactions: new Map(),
      stamps: storeStamps(store),
    };
  }

  async perform(sources: FoundSources, author: string | undefined): Promise<IngestReport> {
    const { run, report } = this;
    refuseLinkedFolders(run.workspace);
    prepareScratch(run.workspace);
    const unscanned = [...report.stamps.keys()].filter((id) => !this.isScanned(id));
    this.forget(unscanned);
    const groups = [...sources.groups].map(([name, group]) => this.lookUp(name, group));
    // A file that need not be read again is as damaged as it was.
    for (const { contents } of groups)
      for (const warning of contents?.warnings ?? []) run.reporter.warn(warning);

    await inStage(run, 'Checking stored sessions', unscanned, async (id) => {
      this.note(await run.workers.run('rescanSession', run.workspace, id, this.withdrawals));
    });
    // What these hold may be what a new rule has just taken out of the store.
    if (report.outcomes.size > 0) remove(passagesFolder(run.workspace));
    await this.read(
      groups.filter(({ contents }) => !contents),
      author,
    );
    await this.routeTitles(groups);
    this.finish(groups, await this.settleWithdrawals());

    const fruitful = new Set(
      groups
        .filter(({ contents }) => contents && contents.sessions.length + contents.excluded > 0)
        .map(({ name }) => name),
    );
    for (const [source, names] of sources.named) {
      if (!names.some((name) => fruitful.has(name))) throw nothingReadable(source);
    }
    return report;
  }

  private isScanned(id: string): boolean {
    const stamp = this.report.stamps.get(id);
    return stamp !== undefined && this.scanned.entries.get(id) === stamp;
  }

  /** Done first, so that a run that reads no source, or is cut off, leaves nothing out of date. */
  private forget(changed: string[]): void {
    const passages = passagesFolder(this.run.workspace);
    for (const folder of [this.run.workspace.cache, passages]) clearDrafts(folder);
    for (const id of changed) remove(join(passages, id));
    // Git may have taken records out of a session, which only its source can put back.
    const { entries } = this.ledger;
    for (const [stamp, { sessions }] of entries)
      if (!sessions.every((id) => this.isScanned(id))) entries.delete(stamp);
    this.ledger.save();
  }

  private lookUp(name: string, group: SourceGroup): Ledgered {
    const stamp = hashValue(group.files.map((file) => [file, stampOf(file)]));
    return { name, group, stamp, contents: this.ledger.entries.get(stamp) };
  }

  private note({ outcomes, redactions }: StoreChange): void {
    for (const [id, outcome, stamp] of outcomes) {
      this.touched.add(id);
      this.report.stamps.set(id, stamp);
      if (outcome === 'unchanged') continue;
      if (!this.report.outcomes.has(id)) this.report.outcomes.set(id, outcome);
    }
    if (outcomes.every(([, outcome]) => outcome === 'unchanged')) return;
    for (const [kind, amount] of redactions) count(this.report.redactions, kind, amount);
  }

  private async read(changed: Ledgered[], givenAuthor: string | undefined): Promise<void> {
    if (changed.length === 0) return;
    const { workspace, workers, reporter } = this.run;
    // A large file is as much work as many, and a thread gives its memory back when it ends.
    const megabytes = sum(
      changed.flatMap(({ group }) => group.files),
      (file) => sizeIn(stampOf(file)) / 1e6,
    );
    workers.expect(changed.length + megabytes);
    const author = await authorOf(workspace, givenAuthor);
    await inStage(this.run, 'Reading sessions', changed, async (entry) => {
      const result = await workers.run(
        'ingestGroup',
        workspace,
        entry.group,
        author,
        this.withdrawals,
      );
      entry.contents = result.contents;
      this.note(result);
      for (const warning of result.warnings) reporter.warn(warning);
    });
  }

  private async routeTitles(groups: Ledgered[]): Promise<void> {
    const { workspace, workers } = this.run;
    const offers = offerTitles(workspace, groups, this.report.stamps.keys(), this.touched);
    const changes = await Promise.all(
      [...offers.byId].map(([id, titles]) =>
        workers.run('adoptTitles', workspace, id, this.withdrawals, titles),
      ),
    );
    for (const change of changes) this.note(change);
    offers.remember();
  }

  /** Says whether any withdrawal was new. */
  private async settleWithdrawals(): Promise<boolean> {
    const { run, withdrawals: used } = this;
    const current = this.touched.size > 0 ? findWithdrawals(run.workspace.store) : used;
    if (current.sessions.length === 0) return false;
    // Another run may have settled one that came too late for what this run wrote.
    if (current.stamp === used.stamp && settledWithdrawals(run.workspace).entries.has(used.stamp))
      return false;
    await spreadWithdrawals(run, (change) => this.note(change));
    return true;
  }

  private finish(groups: Ledgered[], isLedgerVoid: boolean): void {
    const { report } = this;
    report.stamps = new Map([...report.stamps].sort());
    this.scanned.save(report.stamps);
    report.stamps = shownStamps(this.run.workspace, report.stamps);

    const read = groups.flatMap(({ stamp, contents }) =>
      contents ? [[stamp, contents] as const] : [],
    );
    if (read.length > 0 && !isLedgerVoid) this.ledger.save(new Map(read));
    for (const [, { sessions, excluded, skippedFiles, unknownTypes }] of read) {
      for (const id of sessions) if (!report.outcomes.has(id)) report.outcomes.set(id, 'unchanged');
      for (const [type, amount] of unknownTypes) count(report.unknownTypes, type, amount);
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

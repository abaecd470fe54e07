import { join } from 'node:path';
import type { SourceGroup } from '../../sources/source.ts';
import { storeFingerprints } from '../../store/layout.ts';
import { clearDrafts } from '../../store/lock.ts';
import { findWithdrawals, type Withdrawals } from '../../store/tombstones.ts';
import type { Outcome } from '../../store/write.ts';
import { count, sum, type Counts } from '../../util/collections.ts';
import { remove, sizeIn, fingerprintOf } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import { prepareScratch, refuseLinkedFolders } from '../own-folders.ts';
import { inStage, type Run } from '../run.ts';
import { authorOf, findSources, nothingReadable, type FoundSources } from './sources.ts';
import type { GroupContents, StoreChange } from './store-group.ts';
import {
  passagesFolder,
  scannedFingerprints,
  settledWithdrawals,
  shownFingerprints,
  propagateWithdrawals,
} from './store-state.ts';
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
  /** Every stored session's fingerprint, afterwards. Stored memory is here only if the config asks. */
  fingerprints: Map<string, string>;
}

interface Ledgered {
  name: string;
  group: SourceGroup;
  /** Of its files' paths, sizes and times. */
  fingerprint: string;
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
    this.scanned = scannedFingerprints(run.workspace);
    this.withdrawals = findWithdrawals(store);
    const { redact, include, exclude } = config;
    this.ledger = new Cache(join(cache, 'sources'), [redact, include, exclude]);
    this.report = {
      outcomes: new Map(),
      excluded: 0,
      skippedFiles: 0,
      unknownTypes: new Map(),
      redactions: new Map(),
      fingerprints: storeFingerprints(store),
    };
  }

  async perform(sources: FoundSources, author: string | undefined): Promise<IngestReport> {
    const { run, report } = this;
    refuseLinkedFolders(run.workspace);
    prepareScratch(run.workspace);
    const unscanned = [...report.fingerprints.keys()].filter((id) => !this.isScanned(id));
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
    const fingerprint = this.report.fingerprints.get(id);
    return fingerprint !== undefined && this.scanned.entries.get(id) === fingerprint;
  }

  /** Done first, so that a run that reads no source, or is cut off, leaves nothing out of date. */
  private forget(changed: string[]): void {
    const passages = passagesFolder(this.run.workspace);
    for (const folder of [this.run.workspace.cache, passages]) clearDrafts(folder);
    for (const id of changed) remove(join(passages, id));
    // Git may have taken records out of a session, which only its source can put back.
    const { entries } = this.ledger;
    for (const [fingerprint, { sessions }] of entries)
      if (!sessions.every((id) => this.isScanned(id))) entries.delete(fingerprint);
    this.ledger.save();
  }

  private lookUp(name: string, group: SourceGroup): Ledgered {
    const fingerprint = hashValue(group.files.map((file) => [file, fingerprintOf(file)]));
    return { name, group, fingerprint, contents: this.ledger.entries.get(fingerprint) };
  }

  private note({ outcomes, redactions }: StoreChange): void {
    for (const [id, outcome, fingerprint] of outcomes) {
      this.touched.add(id);
      this.report.fingerprints.set(id, fingerprint);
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
      (file) => sizeIn(fingerprintOf(file)) / 1e6,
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
    const offers = offerTitles(workspace, groups, this.report.fingerprints.keys(), this.touched);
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
    if (
      current.fingerprint === used.fingerprint &&
      settledWithdrawals(run.workspace).entries.has(used.fingerprint)
    )
      return false;
    await propagateWithdrawals(run, (change) => this.note(change));
    return true;
  }

  private finish(groups: Ledgered[], isLedgerVoid: boolean): void {
    const { report } = this;
    report.fingerprints = new Map([...report.fingerprints].sort());
    this.scanned.save(report.fingerprints);
    report.fingerprints = shownFingerprints(this.run.workspace, report.fingerprints);

    const read = groups.flatMap(({ fingerprint, contents }) =>
      contents ? [[fingerprint, contents] as const] : [],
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

import { join } from 'node:path';
import { count, type Counts } from '../model/collections.ts';
import { stampOf } from '../model/files.ts';
import { hashValue } from '../model/hash.ts';
import { isMemoryId } from '../model/memory.ts';
import type { SourceGroup } from '../sources/source.ts';
import { sessionStamp, storeStamps } from '../store/layout.ts';
import type { Outcome } from '../store/write.ts';
import { authorOf } from './author.ts';
import { Cache } from './cache.ts';
import type { GroupContents, StoreChange } from './ingest-jobs.ts';
import { inStage, type Run } from './run.ts';
import { findSources, nothingReadable, type FoundSources } from './sources.ts';
import { offerTitles } from './stray-titles.ts';
import { prepareScratch } from './workspace.ts';

export interface IngestOptions {
  /** With none, the config's, or else Claude Code's own folder. */
  sources: string[];
  author?: string | undefined;
}

export interface IngestReport {
  outcomes: Map<string, Outcome>;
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
  /** The stamp that each session had when it was last known to meet the redaction rules. */
  private readonly scanned: Cache<string>;
  private readonly ledger: Cache<GroupContents>;
  private readonly touched = new Set<string>();

  constructor(private readonly run: Run) {
    const { cache, config, store } = run.workspace;
    this.scanned = new Cache(join(cache, 'scanned'), config.redact);
    this.ledger = new Cache(join(cache, 'sources'), config.redact);
    this.report = {
      outcomes: new Map(),
      skippedFiles: 0,
      unknownTypes: new Map(),
      redactions: new Map(),
      stamps: storeStamps(store),
    };
  }

  async perform(sources: FoundSources, author: string | undefined): Promise<IngestReport> {
    const { run, report } = this;
    prepareScratch(run.workspace);
    const unscanned = [...report.stamps.keys()].filter((id) => !this.isScanned(id));
    const groups = [...sources.groups].map(([name, group]) => this.lookUp(name, group));
    // A file that need not be read again is as damaged as it was.
    for (const { contents } of groups)
      for (const warning of contents?.warnings ?? []) run.reporter.warn(warning);

    await inStage(run, 'Checking stored sessions', unscanned, async (id) => {
      this.note(await run.workers.run('rescanSession', run.workspace, id));
    });
    await this.read(
      groups.filter(({ contents }) => !contents),
      author,
    );
    await this.routeTitles(groups);
    this.finish(groups);

    const fruitful = new Set(
      groups.filter(({ contents }) => contents?.sessions.length).map(({ name }) => name),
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

  private lookUp(name: string, group: SourceGroup): Ledgered {
    const stamp = hashValue(group.files.map((file) => [file, stampOf(file)]));
    const known = this.ledger.entries.get(stamp);
    return {
      name,
      group,
      stamp,
      contents: known?.sessions.every((id) => this.isScanned(id)) ? known : undefined,
    };
  }

  private note({ outcomes, redactions }: StoreChange): void {
    for (const [id, outcome] of outcomes) {
      this.touched.add(id);
      if (outcome === 'unchanged') continue;
      if (!this.report.outcomes.has(id)) this.report.outcomes.set(id, outcome);
    }
    if (outcomes.every(([, outcome]) => outcome === 'unchanged')) return;
    for (const [kind, amount] of redactions) count(this.report.redactions, kind, amount);
  }

  private async read(changed: Ledgered[], givenAuthor: string | undefined): Promise<void> {
    if (changed.length === 0) return;
    const { workspace, workers, reporter } = this.run;
    workers.expect(changed.length);
    const author = await authorOf(workspace, givenAuthor);
    await inStage(this.run, 'Reading sessions', changed, async (entry) => {
      const result = await workers.run('ingestGroup', workspace, entry.group, author);
      entry.contents = result.contents;
      this.note(result);
      for (const warning of result.warnings) reporter.warn(warning);
    });
  }

  private async routeTitles(groups: Ledgered[]): Promise<void> {
    if (groups.length === 0) return;
    const { workspace, workers } = this.run;
    const offers = offerTitles(workspace, groups, this.report.stamps.keys(), this.touched);
    const changes = await Promise.all(
      [...offers.byId].map(([id, titles]) => workers.run('adoptTitles', workspace, id, titles)),
    );
    for (const change of changes) this.note(change);
    offers.remember();
  }

  private finish(groups: Ledgered[]): void {
    const { report } = this;
    for (const id of this.touched)
      report.stamps.set(id, sessionStamp(this.run.workspace.store, id));
    report.stamps = new Map([...report.stamps].sort());
    this.scanned.save(report.stamps);
    if (!this.run.workspace.config.artefacts.memory)
      report.stamps = new Map([...report.stamps].filter(([id]) => !isMemoryId(id)));

    const read = groups.flatMap(({ stamp, contents }) =>
      contents ? [[stamp, contents] as const] : [],
    );
    if (read.length > 0) this.ledger.save(new Map(read));
    for (const [, { sessions, skippedFiles, unknownTypes }] of read) {
      for (const id of sessions) if (!report.outcomes.has(id)) report.outcomes.set(id, 'unchanged');
      for (const [type, amount] of unknownTypes) count(report.unknownTypes, type, amount);
      report.skippedFiles += skippedFiles;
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

import { setTimeout } from 'node:timers/promises';
import { fingerprintOfNotes } from '../../archive/notes/names.ts';
import { findWithdrawals } from '../../store/tombstones.ts';
import { errorMessage, explain, StemmaError } from '../../util/errors.ts';
import { fingerprintOf } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { oneAtATime } from '../../util/queue.ts';
import { generate } from '../build/generate.ts';
import { prepare, type Prepared, type SiteOptions } from '../build/prepare.ts';
import { Units } from '../build/units.ts';
import type { Destination } from '../build/write-output.ts';
import { NoteFaults } from '../notes/publish.ts';
import { withBuildLock, type Run } from '../run.ts';
import { openWorkspace } from '../workspace.ts';
import { DevFolder } from './dev-folder.ts';
import { LivePages } from './live-pages.ts';
import { serveLive } from './live-server.ts';
import { LOOPBACK } from './loopback.ts';

/** Polling, unlike watching, also sees a folder that is made later and a file that is replaced. */
const POLL_MILLISECONDS = 250;

/** Looking for withdrawals takes a call for each session, so it is done less often. */
const POLLS_PER_STORE_CHECK = 8;

export type Subject = 'notes' | 'curation' | 'sessions';

export interface DevOptions extends SiteOptions {
  port: number;
  /** Called after each regeneration, with what set it off, and the error's message if it failed. */
  onChange: (subject: Subject, fault: string | undefined) => void;
  /** Called if the server cannot go on. */
  onLoss: (error: StemmaError) => void;
}

/** Keeps the development server's pages in step with the notes, the curation and withdrawals. */
class DevSite {
  readonly pages: LivePages;
  private readonly folder: DevFolder;
  private units: Units;
  private notes = '';
  private curation = '';
  private withdrawals = '';
  /** The pages were deleted, and no attempt to write them again has succeeded yet. */
  private isEmpty = false;
  private readonly inTurn = oneAtATime();

  constructor(
    private prepared: Prepared,
    private readonly options: DevOptions,
  ) {
    this.folder = new DevFolder(prepared.run.workspace);
    this.units = this.newUnits();
    this.pages = new LivePages(this.folder.path, () =>
      this.folder.wasPurged() ? this.catchUp(false) : Promise.resolve(),
    );
  }

  get destination(): Destination {
    const { run, settings } = this.prepared;
    const site = { folder: this.folder.public };
    return { workspace: run.workspace, settings, work: this.folder.path, site, bundle: undefined };
  }

  start(): Promise<void> {
    const { run } = this.prepared;
    return this.locked(async () => {
      this.folder.claim();
      this.markSeen();
      try {
        await this.write(run);
      } catch (error) {
        if (!(error instanceof NoteFaults)) throw error;
        // Mending a note is what the server is for, so it starts with the rest.
        await this.write({ ...run, omitsNotes: 'faulty' });
        this.pages.showFault(error.message);
      }
    });
  }

  async follow(): Promise<void> {
    for (let polls = 1; !this.folder.wasDeleted(); polls += 1) {
      await this.catchUp(polls % POLLS_PER_STORE_CHECK === 0);
      await setTimeout(POLL_MILLISECONDS);
    }
    const message = `${this.folder.path} was deleted, and the server cannot work without it.`;
    this.options.onLoss(new StemmaError(message, { hint: 'Start the server again.' }));
  }

  /** One at a time, since both the poll and a request may notice a change. */
  private catchUp(checksStore: boolean): Promise<void> {
    return this.inTurn(async () => {
      if (this.folder.wasDeleted()) return;
      const { notes, curation, store } = this.prepared.run.workspace;
      let subject: Subject = 'notes';
      try {
        const isWithdrawn =
          this.folder.wasPurged() ||
          (checksStore && findWithdrawals(store).digest !== this.withdrawals);
        const fingerprint = fingerprintOfNotes(notes);
        const curated = fingerprintOf(curation);
        if (curated !== this.curation) subject = 'curation';
        else if (!isWithdrawn && fingerprint === this.notes) return;
        this.notes = fingerprint;
        this.curation = curated;
        if (isWithdrawn || this.isEmpty) subject = 'sessions';
        if (subject === 'curation' && (await this.hasNewExclusions())) subject = 'sessions';
        await this.pages.update(() =>
          this.locked(() =>
            subject === 'sessions' ? this.rewrite() : this.write(this.prepared.run),
          ),
        );
        this.options.onChange(subject, undefined);
      } catch (error) {
        const fault = errorMessage(explain(error) ?? error);
        this.pages.showFault(fault);
        this.options.onChange(subject, fault);
      }
    });
  }

  /** A curated tag can exclude a session, or let it back in. */
  private async hasNewExclusions(): Promise<boolean> {
    const { root, config } = this.prepared.run.workspace;
    if (config.exclude.tags.length === 0) return false;
    return hashValue((await openWorkspace(root)).config.exclude) !== hashValue(config.exclude);
  }

  /** Any page may quote what was withdrawn, so all go first, whether or not new ones can be made. */
  private async rewrite(): Promise<void> {
    const { run } = this.prepared;
    this.folder.purge();
    this.isEmpty = true;
    this.units = this.newUnits();
    try {
      const workspace = await openWorkspace(run.workspace.root, run.reporter.warn);
      this.prepared = await prepare({ ...run, workspace }, { ...this.options, ingest: false });
    } finally {
      this.markSeen();
    }
    // There are no last good pages to fall back on.
    await this.write({ ...this.prepared.run, omitsNotes: 'faulty' });
    this.isEmpty = false;
  }

  private async write(run: Run): Promise<void> {
    await generate(run, this.destination, this.units, this.prepared.digests);
    this.folder.keepOnly(this.units.all('routes'), this.units.all('files'));
    this.units.startAgain();
  }

  private markSeen(): void {
    const { notes, curation, store } = this.prepared.run.workspace;
    this.folder.markFilled();
    this.curation = fingerprintOf(curation);
    this.notes = fingerprintOfNotes(notes);
    this.withdrawals = findWithdrawals(store).digest;
  }

  /** No build has 'dev' as its inputs, so none of a build's units is reused. */
  private newUnits(): Units {
    return new Units(this.prepared.run.workspace, { folder: this.folder.public }, 'dev');
  }

  private locked(work: () => Promise<void>): Promise<void> {
    const { workspace, workers } = this.prepared.run;
    return withBuildLock(workspace, work).finally(() => workers.close());
  }
}

/** Serves the site from Astro's development server, and gives its address. */
export async function develop(run: Run, options: DevOptions): Promise<string> {
  const site = new DevSite(await prepare(run, options), options);
  await site.start();
  const port = await serveLive(site.destination, options.port, site.pages.integration);
  void site.follow();
  return `http://${LOOPBACK}:${port}${site.destination.settings.base}`;
}

import { basename, dirname, join, relative } from 'node:path';
import { addressedSessions, type Archive } from '../../archive/archive.ts';
import { asAncestor, contextOf } from '../../archive/context.ts';
import { filesOfNotes } from '../../archive/notes/names.ts';
import { indexOutputs } from '../../emit/pages/indexes.ts';
import { noteListOutputs } from '../../emit/pages/note.ts';
import type { Output } from '../../emit/pages/types.ts';
import { fileOf, routes } from '../../model/routes.ts';
import { buildSearchIndex, PROGRAM_FILE } from '../../search/pagefind/indexer.ts';
import { megabytesOf, shardsOf, type Shard } from '../../search/pagefind/shards.ts';
import { haveChanged } from '../../store/layout.ts';
import { chunks, distinct, sum } from '../../util/collections.ts';
import { filesBelow } from '../../util/files.ts';
import { hash, hashValue } from '../../util/ids.ts';
import { packageRoot } from '../../util/package.ts';
import { loadArchive } from '../load/load.ts';
import { checkNotesFolder } from '../notes/folder.ts';
import type { PublishedNotes } from '../notes/publish.ts';
import { inStage, type Run } from '../run.ts';
import { tuneForArchive } from '../workers/tuning.ts';
import { claimGeneratedFolders } from '../workspace.ts';
import { assetsOf } from './render.ts';
import { copyToSite, writeSiteFile } from './site-writer.ts';
import { searchFolder, type Units } from './units.ts';
import { writeMdxNotes, writeOutput, type Destination } from './write-output.ts';
import type { WrittenSession } from './write-session.ts';

/** Most lists are small, and a job has a cost of its own. */
const OUTPUTS_PER_JOB = 16;
const PAGES_PER_JOB = 4;

/** Pagefind keeps one core busy, so the pages of the largest sessions wait to be rendered beside it. */
const DEFERRED_SESSIONS = 100;

/** With more indexed text in a shard than this, Pagefind needs the memory of all other work. */
const MAX_MEGABYTES_BESIDE_WORKERS = 5;

interface PlacedShard extends Shard {
  key: string;
  /** Where it is in the site. */
  folder: string;
}

interface StaleOutput {
  key: string;
  output: Output;
}

/** For each fork, a hash of all that its pages take from its ancestors. Each builds on its parent's. */
function ancestryKeys(archive: Archive, digests: Map<string, string>): Map<string, string> {
  const sessions = addressedSessions(archive);
  const keys = new Map<string, string>();
  for (const { id, parent: edge } of archive.families.flatMap(({ members }) => members)) {
    const parent = sessions.get(edge?.id ?? '');
    if (parent)
      keys.set(id, hashValue([keys.get(parent.id), asAncestor(parent), digests.get(parent.id)]));
  }
  return keys;
}

/** One pass that brings every unit of a site up to date. */
class Generation {
  /** Every page shows the settings, so they are part of its key. */
  private readonly settings: string;

  constructor(
    private readonly run: Run,
    private readonly destination: Destination,
    private readonly units: Units,
  ) {
    this.settings = hashValue(destination.settings);
  }

  async perform(digests: Map<string, string>): Promise<void> {
    const { workspace, reporter, workers } = this.run;
    claimGeneratedFolders(workspace);
    tuneForArchive(digests.size);
    const archive = await loadArchive(this.run, digests);
    const notes = await this.loadNotes(archive);
    const sessions = await this.writeSessions(archive, notes, digests);
    await this.writeNotes(notes);
    const { site, bundle } = this.destination;
    const assets = bundle ? assetsOf(bundle) : join(packageRoot, 'public');
    await this.writeUnit('assets', () => copyToSite(site, assets));

    // All that can be searched is written, so Pagefind can work while the rest is rendered.
    reporter.stage('Indexing');
    const shards = this.searchShards();
    const stale = shards.filter(({ key }) => !this.units.reuse(key));
    const tasks = [
      () => this.renderDeferred(sessions),
      () => this.writeSearchIndex(stale),
      () => this.writeLists(archive, notes, shards.length),
    ];
    if (stale.some(({ files }) => megabytesOf(files) > MAX_MEGABYTES_BESIDE_WORKERS)) {
      for (const task of tasks) {
        await task();
        await workers.close();
      }
    } else {
      const started = tasks.map((task) => task());
      // If one task fails, the others must end before the half-built site is deleted.
      await Promise.allSettled(started);
      await Promise.all(started);
    }
    this.units.sweep();
    notes.checkLinks?.(this.units.all('routes'), this.units.all('files'));
  }

  /** A unit that has only files in the site. `write` runs unless the last site's can be reused. */
  private async writeUnit(key: string, write: () => string[] | Promise<string[]>): Promise<void> {
    if (this.units.reuse(key)) return;
    this.units.add(key, { routes: [], files: await write(), local: [] });
  }

  private async renderDeferred(sessions: WrittenSession[]): Promise<void> {
    const jobs = sessions.flatMap(({ written, deferred }) =>
      chunks(deferred, PAGES_PER_JOB).map(async (pages) => {
        written.files.push(...(await this.run.workers.run('writePages', this.destination, pages)));
      }),
    );
    await Promise.all(jobs);
  }

  private async writeLists(
    archive: Archive,
    { listed }: PublishedNotes,
    shards: number,
  ): Promise<void> {
    const { run, destination, units } = this;
    const outputs = [
      ...indexOutputs(archive, destination.settings, run.workspace.config, listed, shards),
      ...noteListOutputs(listed),
    ];
    await Promise.all(
      chunks(this.stale(outputs), OUTPUTS_PER_JOB).map(async (batch) => {
        const written = await run.workers.run(
          'writeOutputs',
          destination,
          batch.map(({ output }) => output),
        );
        written.forEach((unit, index) => units.add(batch[index]?.key ?? '', unit));
      }),
    );
  }

  private async loadNotes(archive: Archive): Promise<PublishedNotes> {
    checkNotesFolder(this.run);
    const { base } = this.destination.settings;
    const names = this.run.omitsNotes === 'all' ? [] : filesOfNotes(this.run.workspace.notes);
    if (names.length > 0)
      return (await import('../notes/publish.ts')).publishNotes(this.run, archive, names, base);
    return { listed: [], outputs: [], pictures: new Map(), backlinks: new Map() };
  }

  /** Reuses the outputs that are unchanged, and returns the rest. */
  private stale(outputs: Output[]): StaleOutput[] {
    return outputs.flatMap((output) => {
      const texts = [output.files, output.content].map((some) =>
        Array.from(some ?? [], ([path, text]) => [path, hash(text)]),
      );
      const key = hashValue([this.settings, output.pages, output.search, texts]);
      return this.units.reuse(key) ? [] : { key, output };
    });
  }

  private async writeSessions(
    archive: Archive,
    notes: PublishedNotes,
    digests: Map<string, string>,
  ): Promise<WrittenSession[]> {
    const { run, destination, units } = this;
    const ancestry = ancestryKeys(archive, digests);
    const stale = [...addressedSessions(archive).values()].flatMap((session) => {
      const context = contextOf(archive, session, notes.backlinks.get(session.id));
      // These are large, and follow from the records and the rest of the context.
      const { work, activity, promptLine, ownBranch, ...header } = context.session;
      const key = hashValue([
        this.settings,
        { ...context, session: header, ancestors: ancestry.get(session.id) },
        digests.get(session.id),
      ]);
      return units.reuse(key) ? [] : { key, context };
    });
    // The largest first, so that no worker is left working alone at the end.
    stale.sort((a, b) => b.context.session.toolCalls - a.context.session.toolCalls);
    run.workers.expect(sum(stale, ({ context }) => context.session.pages));
    const large = new Set(stale.slice(0, DEFERRED_SESSIONS));
    const written = await inStage(run, 'Writing pages', stale, async (entry) => {
      const { key, context } = entry;
      const session = await run.workers.run('writeSession', destination, context, large.has(entry));
      units.add(key, session.written);
      return session;
    });
    const read = new Set<string>();
    for (const { context } of stale)
      for (const { id } of [context.session, ...context.ancestors]) read.add(id);
    if (haveChanged(run.workspace.store, read, digests))
      units.distrust(stale.map(({ key }) => key));
    return written;
  }

  private async writeNotes({ pictures, outputs }: PublishedNotes): Promise<void> {
    const { destination, units } = this;
    // A picture's route holds a hash of its bytes, so it serves as the key.
    for (const [route, bytes] of pictures)
      await this.writeUnit(route, () => [writeSiteFile(destination.site, fileOf(route), bytes)]);
    const stale = this.stale(outputs);
    const { bundle, assets } = await this.bundleNotes(stale);
    for (const { key, output } of stale) {
      const written = await writeOutput({ ...destination, bundle }, output);
      units.add(key, { ...written, files: [...written.files, ...assets] });
    }
  }

  /** An `.mdx` note is code, so those that changed need a new bundle of the site to render them. */
  private async bundleNotes(
    stale: StaleOutput[],
  ): Promise<{ bundle: string | undefined; assets: string[] }> {
    const { site, work, bundle, settings } = this.destination;
    // Node caches a module by its path, so each bundle gets a folder of its own.
    const folder = bundle ? join(work, hashValue(stale.map(({ key }) => key))) : work;
    const withMdx = stale.filter(({ output }) => writeMdxNotes(folder, output));
    if (!bundle || withMdx.length === 0) return { bundle, assets: [] };
    const own = await (await import('./astro.ts')).bundleSite(folder, settings.base);
    // The installed packages may be newer than those Stemma was packed with, and yield other assets.
    const shipped = new Set(filesBelow(assetsOf(bundle)));
    const added = filesBelow(assetsOf(own)).filter((file) => !shipped.has(file));
    return { bundle: own, assets: copyToSite(site, assetsOf(own), added) };
  }

  private searchShards(): PlacedShard[] {
    const { workspace } = this.destination;
    const cache = relative(workspace.root, searchFolder(workspace));
    const local = distinct(this.units.all('local')).filter((path) => dirname(path) === cache);
    const records = local.map((path) => join(workspace.root, path));
    return shardsOf(records, workspace.config.search.splitAboveMegabytes).map((shard, at) => {
      const folder = routes.searchIndex(at).slice(1);
      const names = shard.files.map((file) => basename(file));
      return { ...shard, folder, key: hashValue([folder, names, shard.maxFragments]) };
    });
  }

  private async writeSearchIndex(shards: PlacedShard[]): Promise<void> {
    const { site } = this.destination;
    for (const { key, folder, ...shard } of shards) {
      const isFirst = folder === routes.searchIndex().slice(1);
      const files = (await buildSearchIndex(shard))
        .filter(({ path }) => isFirst || !PROGRAM_FILE.test(path))
        .map(({ path, content }) => writeSiteFile(site, folder + path, content));
      this.units.add(key, { routes: [], files, local: [] });
    }
  }
}

export function generate(
  run: Run,
  destination: Destination,
  units: Units,
  digests: Map<string, string>,
): Promise<void> {
  return new Generation(run, destination, units).perform(digests);
}

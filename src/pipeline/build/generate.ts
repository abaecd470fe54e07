import { dirname, join } from 'node:path';
import { addressedSessions, type Archive } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { filesOfNotes } from '../../archive/notes/names.ts';
import { indexOutputs } from '../../emit/pages/indexes.ts';
import { noteListOutputs } from '../../emit/pages/note.ts';
import type { Output, Page } from '../../emit/pages/types.ts';
import { fileOf, routes } from '../../model/routes.ts';
import { megabytesOf, shardsOf, writeSearchIndex } from '../../search/pagefind/indexer.ts';
import { chunks, distinct, sum } from '../../util/collections.ts';
import { writeFile } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { loadArchive } from '../load/load.ts';
import type { PublishedNotes } from '../notes/publish.ts';
import { inStage, type Run } from '../run.ts';
import { claimGeneratedFolders } from '../workspace.ts';
import { bundleIn } from './renderer.ts';
import { searchFolder, type Units } from './units.ts';
import { writeMdxNotes, writeOutput, type Destination } from './write-output.ts';

/** Most lists are small, and a job has a cost of its own. */
const OUTPUTS_A_JOB = 16;
const PAGES_A_JOB = 4;

/** Pagefind keeps one core busy, so the pages of the largest sessions wait to be rendered beside it. */
const DEFERRED_SESSIONS = 100;

/** In megabytes of indexed text. */
const MOST_BESIDE_WORKERS = 5;

/** One pass that brings every unit of a site up to date. */
class Generation {
  constructor(
    private readonly run: Run,
    private readonly destination: Destination,
    private readonly units: Units,
  ) {}

  async perform(fingerprints: Map<string, string>): Promise<void> {
    const { workspace, reporter, workers } = this.run;
    claimGeneratedFolders(workspace);
    const archive = await loadArchive(this.run, fingerprints);
    const notes = await this.loadNotes(archive);
    const unrendered = await this.writeSessions(archive, notes, fingerprints);
    await this.writeNotes(notes);

    // All that can be searched is written, so Pagefind can work while the rest is rendered.
    reporter.stage('Indexing');
    const shards = this.searchShards();
    const rendering = this.render(unrendered);
    if (megabytesOf(shards.flat()) > MOST_BESIDE_WORKERS) {
      await rendering;
      // Pagefind needs the memory that they hold.
      await workers.close();
    }
    const tasks = [
      rendering,
      this.writeSearchIndex(shards),
      this.writeLists(archive, notes, shards.length),
    ];
    // None may still be writing when another's failure is cleared up.
    await Promise.allSettled(tasks);
    await Promise.all(tasks);
    this.units.sweep();
  }

  private async render(pages: Page[]): Promise<void> {
    await Promise.all(
      chunks(pages, PAGES_A_JOB).map((some) =>
        this.run.workers.run('writePages', this.destination, some),
      ),
    );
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
      chunks(this.stale(outputs), OUTPUTS_A_JOB).map(async (batch) => {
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
    const names = filesOfNotes(this.run.workspace.notes);
    if (names.length > 0)
      return (await import('../notes/publish.ts')).publishNotes(this.run, archive, names);
    return { listed: [], outputs: [], pictures: new Map(), backlinks: new Map() };
  }

  private stale(outputs: Output[]): { key: string; output: Output }[] {
    return outputs.flatMap((output) => {
      const key = hashValue([
        output.pages,
        output.search,
        [...(output.files ?? [])],
        [...(output.content ?? [])],
      ]);
      return this.units.reuse(key, this.destination.site) ? [] : { key, output };
    });
  }

  /** Gives the pages that are still to be rendered. */
  private async writeSessions(
    archive: Archive,
    notes: PublishedNotes,
    fingerprints: Map<string, string>,
  ): Promise<Page[]> {
    const { run, destination, units } = this;
    const stale = [...addressedSessions(archive).values()].flatMap((session) => {
      const context = contextOf(archive, session, notes.backlinks.get(session.id));
      const key = hashValue([
        context,
        [session, ...context.ancestors].map(({ id }) => fingerprints.get(id)),
      ]);
      return units.reuse(key, destination.site) ? [] : { key, context };
    });
    // The largest first, so that no thread is left working alone at the end.
    stale.sort((a, b) => b.context.session.toolCalls - a.context.session.toolCalls);
    run.workers.expect(sum(stale, ({ context }) => context.session.pages));
    const deferred = new Set(stale.slice(0, DEFERRED_SESSIONS));
    const unrendered = await inStage(run, 'Writing pages', stale, async (entry) => {
      const { written, later } = await run.workers.run(
        'writeSession',
        destination,
        entry.context,
        deferred.has(entry),
      );
      units.add(entry.key, written);
      return later;
    });
    return unrendered.flat();
  }

  private async writeNotes({ pictures, outputs }: PublishedNotes): Promise<void> {
    const { units } = this;
    const { site, work, renderer, settings } = this.destination;
    for (const [route, bytes] of pictures) {
      // A picture's route is made from its bytes.
      if (units.reuse(route, site)) continue;
      writeFile(join(site, fileOf(route)), bytes);
      units.add(route, { routes: [], files: [fileOf(route)], local: [] });
    }
    // An `.mdx` note is code, so those that changed are bundled with the site, for this once.
    const stale = this.stale(outputs);
    const folder =
      renderer === undefined ? work : join(work, hashValue(stale.map(({ key }) => key)));
    const hasMdx = stale.filter(({ output }) => writeMdxNotes(folder, output)).length > 0;
    const destination = {
      ...this.destination,
      renderer: renderer && hasMdx ? await bundleIn(folder, settings.base) : renderer,
    };
    for (const { key, output } of stale) units.add(key, await writeOutput(destination, output));
  }

  private searchShards(): string[][] {
    const { workspace } = this.destination;
    const local = distinct(this.units.all('local')).map((path) => join(workspace.root, path));
    const records = local.filter((path) => dirname(path) === searchFolder(workspace));
    return shardsOf(records, workspace.config.search.splitAboveMegabytes);
  }

  private async writeSearchIndex(shards: string[][]): Promise<void> {
    const { site } = this.destination;
    for (const [shard, records] of shards.entries()) {
      const key = hashValue(['search', shard, shards.length, records]);
      if (this.units.reuse(key, site)) continue;
      const folder = routes.searchIndex(shard).slice(1);
      const files = await writeSearchIndex(records, join(site, folder), shards.length);
      this.units.add(key, { routes: [], files: files.map((file) => folder + file), local: [] });
    }
  }
}

export function generate(
  run: Run,
  destination: Destination,
  units: Units,
  fingerprints: Map<string, string>,
): Promise<void> {
  return new Generation(run, destination, units).perform(fingerprints);
}

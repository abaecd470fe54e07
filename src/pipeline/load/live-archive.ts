// The archive for a long-running reader, such as the MCP server.
import type { Archive } from '../../archive/archive.ts';
import { fingerprintOf } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { oneAtATime } from '../../util/queue.ts';
import type { Reporter, Run } from '../run.ts';
import { Workers } from '../workers/workers.ts';
import { openWorkspace } from '../workspace.ts';
import { loadArchive } from './load.ts';
import { withShownStore, type ShownStore } from './shown-store.ts';

type Question<T> = (archive: Archive, run: Run) => T | Promise<T>;

export class LiveArchive {
  private loaded: { key: string; archive: Archive } | undefined;
  private readonly inTurn = oneAtATime();

  constructor(
    private readonly root: string,
    private readonly reporter: Reporter,
  ) {}

  /** Answers from the archive as it is now, one question at a time. */
  ask<T>(question: Question<T>): Promise<T> {
    return this.inTurn(async () => {
      const workspace = await openWorkspace(this.root, this.reporter.warn);
      const run = { workspace, workers: new Workers(), reporter: this.reporter };
      return withShownStore(run, async (shown) =>
        question(await this.load(shown), shown.run),
      ).finally(() => run.workers.close());
    });
  }

  private async load({ run, digests }: ShownStore): Promise<Archive> {
    const { config, curation, rules } = run.workspace;
    const key = hashValue([[...digests], config, rules.key, fingerprintOf(curation)]);
    if (this.loaded?.key !== key) this.loaded = { key, archive: await loadArchive(run, digests) };
    return this.loaded.archive;
  }
}
